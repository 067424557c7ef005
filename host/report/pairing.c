#include "host/report/pairing.h"

/* Where the results of one case, placement and relation meet. It holds the pair of one CPU after another. */
struct slot {
    struct pair pair;
    bool is_in_use;
    struct slot *group;        /* only in a coarse pairing */
    const struct record *fold; /* of a group: the latest record that counted all of it on a CPU */
};

struct pairing {
    bool is_coarse, is_logged;
    GPtrArray *by_cpu[SIDES]; /* for each number, a GPtrArray of records, or NULL */
    GHashTable *by_key, *by_shared_result;
    GPtrArray *slots_in_use;
};

bool either_is_logged(const struct saved_report *const reports[SIDES])
{
    return reports[BEFORE]->setup.description || reports[AFTER]->setup.description;
}

void append_comparable(GString *key, const char *text, bool is_logged)
{
    if (!is_logged)
        g_string_append(key, text);
    while (is_logged && *text) {
        char character = next_printable(&text);
        if (character != ' ')
            g_string_append_c(key, character);
    }
    g_string_append_c(key, '\n');
}

/* A line of a text log tells how many results it stands for, but not their counters or relations. */
static bool is_only_counted(const struct record *record)
{
    const struct result *result = record->shared;
    return record->times > 1 || (result->verdict == VERDICT_PASS && !*result->counters && !*result->relation);
}

static void free_records(void *records)
{
    if (records)
        g_ptr_array_unref(records);
}

/* Later rounds of a soak repeat the first, so only what went wrong in them is news. */
static GPtrArray *sort_by_cpu(const struct saved_report *report, bool *is_coarse)
{
    GPtrArray *by_cpu = g_ptr_array_new_with_free_func(free_records);
    bool is_repeat = false;
    for (size_t i = 0; i < report->records->len; i++) {
        struct record *record = report->records->pdata[i];
        is_repeat = is_repeat || record->kind == RECORD_ROUND;
        if (!saved_result_at(report, i) || (is_repeat && record->shared->verdict != VERDICT_FAIL))
            continue;
        *is_coarse = *is_coarse || is_only_counted(record);
        if (record->cpu >= by_cpu->len)
            g_ptr_array_set_size(by_cpu, (gint)record->cpu + 1);
        if (!by_cpu->pdata[record->cpu])
            by_cpu->pdata[record->cpu] = g_ptr_array_new();
        g_ptr_array_add(by_cpu->pdata[record->cpu], record);
    }
    return by_cpu;
}

static struct slot *slot_for(struct pairing *pairing, const char *name, const char *counters, const char *relation)
{
    g_autoptr(GString) key = g_string_new(NULL);
    append_comparable(key, name, pairing->is_logged);
    append_comparable(key, counters, pairing->is_logged);
    append_comparable(key, relation, pairing->is_logged);
    struct slot *slot = g_hash_table_lookup(pairing->by_key, key->str);
    if (!slot)
        g_hash_table_insert(pairing->by_key, g_strdup(key->str), slot = g_new0(struct slot, 1));
    return slot;
}

static struct slot *coarse_slot_for(struct pairing *pairing, const char *name)
{
    g_autofree char *lower = g_ascii_strdown(name, -1), *group = name_of_group(lower);
    struct slot *slot = slot_for(pairing, lower, "", "");
    if (!slot->group)
        slot->group = slot_for(pairing, group, "", "");
    return slot;
}

static struct slot *slot_of(struct pairing *pairing, const struct result *result)
{
    struct slot *slot = g_hash_table_lookup(pairing->by_shared_result, result);
    if (slot)
        return slot;
    slot = pairing->is_coarse
               ? coarse_slot_for(pairing, result->name)
               : slot_for(pairing, result->name, result->counters, result->needs_relation ? result->relation : "");
    g_hash_table_insert(pairing->by_shared_result, (void *)result, slot);
    return slot;
}

/* A failure of require= is named as its pattern, which may look like a group, but it has a reason. */
static void note_fold(struct pairing *pairing, const struct record *record, G_GNUC_UNUSED enum side side)
{
    struct slot *slot = slot_of(pairing, record->shared);
    if (slot->group == slot && !*record->shared->reason)
        slot->fold = record;
}

static void add_result(struct pairing *pairing, const struct record *record, enum side side)
{
    const struct result *result = record->shared;
    struct slot *slot = slot_of(pairing, result);
    const char *name = result->name;
    if (slot->group && slot->group->fold && slot->group->fold->cpu == record->cpu) {
        slot = slot->group;
        name = slot->fold->shared->name;
    }
    struct pair *pair = &slot->pair;
    if (!slot->is_in_use) {
        *pair = (struct pair){.name = name, .cpu = record->cpu};
        slot->is_in_use = true;
        g_ptr_array_add(pairing->slots_in_use, slot);
    }
    pair->tallies[side].of[result->verdict] += record->times;
    const struct result *kept = pair->records[side] ? pair->records[side]->shared : NULL;
    if (!kept || (tally_verdict(&pair->tallies[side]) == result->verdict &&
                  (kept->verdict != result->verdict || (!*kept->reason && *result->reason))))
        pair->records[side] = record;
}

static void each_record_on(struct pairing *pairing, unsigned cpu,
                           void (*visit)(struct pairing *, const struct record *, enum side))
{
    for (enum side side = 0; side < SIDES; side++) {
        const GPtrArray *records = cpu < pairing->by_cpu[side]->len ? pairing->by_cpu[side]->pdata[cpu] : NULL;
        for (size_t i = 0; records && i < records->len; i++)
            visit(pairing, records->pdata[i], side);
    }
}

GPtrArray *pair_results(const struct saved_report *const reports[SIDES], bool (*is_wanted)(const struct pair *pair))
{
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GHashTable) by_shared_result = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) in_use = g_ptr_array_new();
    bool is_coarse = false;
    g_autoptr(GPtrArray) before = sort_by_cpu(reports[BEFORE], &is_coarse);
    g_autoptr(GPtrArray) after = sort_by_cpu(reports[AFTER], &is_coarse);
    struct pairing pairing = {is_coarse, either_is_logged(reports), {before, after}, by_key, by_shared_result, in_use};

    GPtrArray *pairs = g_ptr_array_new_with_free_func(g_free);
    for (unsigned cpu = 0; cpu < MAX(before->len, after->len); cpu++) {
        if (is_coarse)
            each_record_on(&pairing, cpu, note_fold);
        each_record_on(&pairing, cpu, add_result);
        for (size_t i = 0; i < in_use->len; i++) {
            struct slot *slot = in_use->pdata[i];
            slot->is_in_use = false;
            if (is_wanted(&slot->pair))
                g_ptr_array_add(pairs, g_memdup2(&slot->pair, sizeof slot->pair));
        }
        g_ptr_array_set_size(in_use, 0);
    }
    return pairs;
}
