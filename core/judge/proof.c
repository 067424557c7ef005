#include "core/judge/proof.h"

#include "arch/model/placement.h"

enum {
    LEAST_EXACT = 1000,      /* for a relation without a tolerance */
    COUNTS_IN_TOLERANCE = 5, /* so that no verdict hangs on a count or two */
    LEAST_ALIVE = 100,       /* for a control to show that the window was open */
    LEAST_IN_BOUND = 16,
};

static double larger_side(const struct observation *seen)
{
    double left = __builtin_fabs(seen->left), right = __builtin_fabs(seen->right);
    return left > right ? left : right;
}

double relative_miss(const struct observation *seen)
{
    return seen->miss == 0 ? 0 : seen->miss / larger_side(seen);
}

static bool doubt_because(struct doubt *doubt, bool longer_would_help, const char *subject, const char *predicate)
{
    doubt->longer_would_help = longer_would_help;
    text_format(doubt->reason, sizeof doubt->reason, "%s %s", subject, predicate);
    return true;
}

/* A hypervisor lets through the events that it chooses, and the others read zero. */
static bool maybe_filtered(const struct evidence *evidence, const struct sample *sample, struct doubt *doubt)
{
    if (cpu_has(evidence->cpu, FACT_BARE_METAL))
        return false;
    FOR_EACH_BIT (event, counted_events(evidence)) {
        if (term_in_run(evidence, &sample->long_run, event) == 0 && !event_is_architectural(&evidence->events[event]))
            return doubt_because(doubt, false, evidence->test->events[event].name,
                                 "counted nothing, and a hypervisor may filter this event");
    }
    return false;
}

static bool has_operation(const struct relation *relation, enum operation operation)
{
    return expression_has(&relation->left, operation) || expression_has(&relation->right, operation);
}

static bool divides(const struct relation *relation)
{
    return has_operation(relation, OPERATION_DIVIDE) || has_operation(relation, OPERATION_RATIO);
}

/* `a - b == 0` and `a / b <= 1` compare counts as `a == b` does, and need the same evidence. */
static bool compares_within_one_side(const struct evidence *evidence)
{
    const struct relation *relation = evidence->relation;
    int quantities = count_bits(counted_events(evidence)) + relation->names_workload + relation->names_tsc;
    return relation->has_constant_side && !relation->names_metric && quantities >= 2 &&
           (has_operation(relation, OPERATION_SUBTRACT) || divides(relation));
}

/* `a + b == 0` is about silence. */
static bool compares_counts(const struct evidence *evidence)
{
    return !evidence->relation->has_constant_side || compares_within_one_side(evidence);
}

/* Such a relation is about flags, registers or silence, and its own size says nothing. */
static bool rests_on_control(const struct evidence *evidence)
{
    return !compares_counts(evidence) || evidence->relation->terms != counted_events(evidence);
}

/* Where the sides are no counts, the events give the size. A metric or an exact ratio is as good as its least count. */
static double size_of(const struct evidence *evidence, const struct sample *sample, const struct observation *seen)
{
    const struct relation *relation = evidence->relation;
    if (!compares_within_one_side(evidence) && (!relation->names_metric || larger_side(seen) == 0))
        return larger_side(seen);
    double least = 0, most = 0;
    FOR_EACH_BIT (event, counted_events(evidence)) {
        double count = term_in_sample(evidence, sample, event);
        least = count > 0 && (least == 0 || count < least) ? count : least;
        most = count > most ? count : most;
    }
    if (most == 0 && !relation->names_metric && (relation->names_workload || relation->names_tsc))
        return (double)(sample->long_run.length - sample->short_run.length);
    return relation->names_metric || (divides(relation) && relation->comparison == COMPARE_EQUAL) ? least : most;
}

static bool too_small(const struct evidence *evidence, const struct sample *sample, const struct observation *seen,
                      struct doubt *doubt)
{
    double tolerance = evidence->relation->tolerance, size = size_of(evidence, sample, seen);
    double least = tolerance > 0 ? COUNTS_IN_TOLERANCE / tolerance : LEAST_EXACT;
    least = least < LEAST_ALIVE ? LEAST_ALIVE : least;
    if (size >= least)
        return false;
    doubt->longer_would_help = size * LONGEST_STRETCH >= least * evidence->stretch;
    text_format(doubt->reason, sizeof doubt->reason, "too few events: %.0f, where it takes %.0f", size, least);
    return true;
}

static bool has_control(const struct evidence *evidence, const struct sample *sample)
{
    FOR_EACH_BIT (event, evidence->placed)
        if (term_in_run(evidence, &sample->long_run, event) >= LEAST_ALIVE)
            return true;
    return false;
}

static bool has_idle_event(const struct evidence *evidence, const struct sample *sample, struct doubt *doubt)
{
    FOR_EACH_BIT (event, counted_events(evidence)) {
        const struct case_event *described = &evidence->test->events[event];
        double count = term_in_sample(evidence, sample, event);
        if (described->may_be_zero)
            continue;
        if (count == 0)
            return doubt_because(doubt, false, described->name, "counted nothing");
        bool is_equality = evidence->relation->comparison == COMPARE_EQUAL;
        if (is_equality ? holds_without(evidence, sample, event) : count < LEAST_IN_BOUND)
            return doubt_because(doubt, !is_equality && count > 1, described->name,
                                 "counted too little for a fault in it to show");
    }
    return false;
}

bool doubt_pass(const struct evidence *evidence, const struct sample *sample, const struct observation *seen,
                struct doubt *doubt)
{
    if (maybe_filtered(evidence, sample, doubt))
        return true;
    if (compares_counts(evidence) && has_idle_event(evidence, sample, doubt))
        return true;
    if (!rests_on_control(evidence))
        return too_small(evidence, sample, seen, doubt);
    return !has_control(evidence, sample) &&
           doubt_because(doubt, false, "no event of the case", "counted enough to show that the counters ran");
}

bool doubt_failure(const struct evidence *evidence, const struct sample *sample, const struct observation *seen,
                   struct doubt *doubt)
{
    if (seen->lifeless >= 0)
        return false;
    if (maybe_filtered(evidence, sample, doubt))
        return true;
    bool one_side_is_dead = (seen->left == 0 || seen->right == 0) && larger_side(seen) >= LEAST_ALIVE;
    return !rests_on_control(evidence) && !one_side_is_dead && too_small(evidence, sample, seen, doubt);
}
