#include "core/judge/observation.h"

#include "arch/model/placement.h"

/* Twice the retirement width of the widest x86 core, to allow for fused instructions. */
enum { MOST_INSTRUCTIONS_PER_CYCLE = 32 };

uint32_t counted_events(const struct evidence *evidence)
{
    return (uint32_t)(evidence->relation->terms & low_bits((unsigned)evidence->test->event_count));
}

double term_in_run(const struct evidence *evidence, const struct run *run, unsigned term)
{
    return run->columns[is_count(evidence, term) ? evidence->setting_of[term] : WINDOW_SETTINGS + term];
}

static double difference(const struct evidence *evidence, const struct run *run, const struct run *less, unsigned term)
{
    bool subtract = less->length && is_count(evidence, term);
    return term_in_run(evidence, run, term) - (subtract ? term_in_run(evidence, less, term) : 0);
}

double term_in_sample(const struct evidence *evidence, const struct sample *sample, unsigned term)
{
    return difference(evidence, &sample->long_run, &sample->short_run, term);
}

static struct observation compare(const struct relation *relation, double left, double right)
{
    struct observation seen = {.left = left, .right = right, .lifeless = -1};
    seen.undefined = __builtin_isnan(left - right);
    double slack = relation->tolerance * __builtin_fabs(right);
    double above = left - (right + slack), below = left - (right - slack);
    enum comparison comparison = relation->comparison;
    if (comparison == COMPARE_AT_MOST || comparison == COMPARE_BELOW) {
        seen.holds = above < 0 || (above == 0 && comparison == COMPARE_AT_MOST);
        seen.miss = seen.holds ? 0 : above;
    } else if (comparison == COMPARE_AT_LEAST || comparison == COMPARE_ABOVE) {
        seen.holds = below > 0 || (below == 0 && comparison == COMPARE_AT_LEAST);
        seen.miss = seen.holds ? 0 : below;
    } else {
        seen.holds = above <= 0 && below >= 0;
        seen.miss = seen.holds ? 0 : above > 0 ? above : below;
    }
    return seen;
}

/* Evaluates the relation on a run less another, with one term taken as zero unless that is -1. */
static struct observation evaluate(const struct evidence *evidence, const struct run *run, const struct run *less,
                                   int zeroed)
{
    const struct relation *relation = evidence->relation;
    double variables[VARIABLE_COUNT];
    FOR_EACH_BIT (term, relation->terms)
        variables[term] = (int)term == zeroed ? 0 : difference(evidence, run, less, term);
    FOR_EACH_BIT (fact, relation->facts)
        variables[VARIABLE_MACHINE + fact] = evidence->cpu->facts[fact];
    double iterations = (double)(run->length - less->length);
    for (size_t count = 0; count < KNOWN_COUNT; count++)
        variables[VARIABLE_WORKLOAD + count] = iterations * evidence->test->workload->counts[count];
    variables[VARIABLE_TSC] = (double)run->tsc - (double)less->tsc;
    return compare(relation, expression_evaluate(&relation->left, variables),
                   expression_evaluate(&relation->right, variables));
}

double least_per_iteration(const struct evidence *evidence, unsigned event)
{
    const struct event *counted = &evidence->events[event];
    const uint32_t *known = evidence->test->workload->counts;
    if (evidence->test->procedure || !counted->user || !counted->kernel)
        return 0;
    switch (event_quantity(counted)) {
    case QUANTITY_CYCLES:
        return (double)known[KNOWN_INSTRUCTIONS] / MOST_INSTRUCTIONS_PER_CYCLE;
    case QUANTITY_INSTRUCTIONS:
        return known[KNOWN_INSTRUCTIONS];
    case QUANTITY_BRANCHES:
        return known[KNOWN_BRANCHES];
    default:
        return 0;
    }
}

/* The third witness. A whole run includes its start and stop, so a healthy counter is never below the known count. */
static int lifeless_event(const struct evidence *evidence, const struct run *run)
{
    FOR_EACH_BIT (event, counted_events(evidence)) {
        if (term_in_run(evidence, run, event) < least_per_iteration(evidence, event) * (double)run->length / 2)
            return (int)event;
    }
    return -1;
}

struct observation observe(const struct evidence *evidence, const struct sample *sample)
{
    const struct relation *relation = evidence->relation;
    struct observation seen = evaluate(evidence, &sample->long_run, &sample->short_run, -1);
    /* A bound that holds in each of two runs need not hold for their difference: it is broken only if a run is. */
    bool is_known_exactly = relation->names_workload && all_counts_are_exact(evidence);
    if (!seen.holds && relation->comparison != COMPARE_EQUAL && !is_known_exactly) {
        static const struct run no_run;
        struct observation whole = evaluate(evidence, &sample->long_run, &no_run, -1);
        seen = whole.holds ? whole : seen;
    }
    seen.lifeless = lifeless_event(evidence, &sample->long_run);
    seen.holds &= seen.lifeless < 0;
    seen.undefined &= seen.lifeless < 0;
    return seen;
}

bool holds_without(const struct evidence *evidence, const struct sample *sample, unsigned event)
{
    return evaluate(evidence, &sample->long_run, &sample->short_run, (int)event).holds;
}

bool is_exact_count(const struct evidence *evidence, unsigned event)
{
    enum quantity quantity = event_quantity(&evidence->events[event]);
    return quantity == QUANTITY_INSTRUCTIONS || quantity == QUANTITY_BRANCHES;
}

bool all_counts_are_exact(const struct evidence *evidence)
{
    FOR_EACH_BIT (event, counted_events(evidence))
        if (!is_exact_count(evidence, event))
            return false;
    return true;
}
