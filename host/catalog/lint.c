#include "host/catalog/lint.h"

#include "host/catalog/layout.h"

enum { EXT_SEL = 21, NAMES_SHOWN = 6 };

/* Many tables for one CPU in each of two sources would otherwise take the square of their number. */
enum { MOST_COMPARISONS = 8 };

#define LOST_EXT_SEL DIALECT_LINUX, EXT_SEL, "the source lost its ExtSel bit, 21"

/* Events that lack a bit which they need. A source that has been put right no longer matches. */
static const struct known_defect {
    const char *models, *events;
    enum dialect dialect;
    unsigned bit;
    const char *cause;
} known_defects[] = {
    {"jaketown",
     "UNC_P_*_TRANSITION_CYCLES UNC_P_FREQ_MIN_IO_P_CYCLES UNC_P_FREQ_MIN_PERF_P_CYCLES UNC_P_FREQ_TRANS_CYCLES",
     LOST_EXT_SEL},
    {"ivytown", "UNC_P_DELAYED_C_STATE_ABORT_CORE* UNC_P_PKG_C_EXIT_LATENCY* UNC_P_PKG_C_STATE_RESIDENCY_*",
     LOST_EXT_SEL},
};

static bool is_countable(const struct listed_event *entry)
{
    return !entry->unit || layout_is_pcu(entry->unit);
}

PRINTF_LIKE(3, 4) static void report(struct lint *lint, const struct model *model, const char *format, ...)
{
    lint->findings++;
    if (!lint->output)
        return;
    g_autofree char *label = model_label(model);
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    fprintf(lint->output, "%s (%s): %s\n", label, model_source_name(model), text);
}

/* The cause must last as long as the model. */
static void mark(struct listed_event *entry, const char *cause)
{
    if (!entry->defect && is_countable(entry))
        entry->defect = cause;
}

static void find_known_defects(struct lint *lint, struct model *model)
{
    for (const struct known_defect *known = known_defects; known < known_defects + COUNT_OF(known_defects); known++) {
        if (known->dialect != model->dialect || !glob_list_matches(known->models, model->name))
            continue;
        for (guint i = 0; i < model->events->len; i++) {
            struct listed_event *entry = model_event(model, i);
            if (!has_bit(entry->encodings[0].config, known->bit) && glob_list_matches(known->events, entry->name)) {
                mark(entry, known->cause);
                report(lint, model, "%s: %s", entry->name, known->cause);
            }
        }
    }
}

static uint64_t fixed_counter(const struct listed_event *entry)
{
    return entry->flags & ENTRY_FIXED ? entry->counters : 0;
}

static int compare_numbers(uint64_t left, uint64_t right)
{
    return (left > right) - (left < right);
}

static int compare_bits(const struct listed_event *left, const struct listed_event *right)
{
    int order = compare_numbers(left->encodings[0].config, right->encodings[0].config);
    order = order ? order : compare_numbers(left->extra, right->extra);
    return order ? order : compare_numbers(fixed_counter(left), fixed_counter(right));
}

static int compare_encodings(const struct listed_event *left, const struct listed_event *right)
{
    int order = compare_bits(left, right);
    order = order ? order : compare_numbers(left->encodings[0].msr, right->encodings[0].msr);
    order = order ? order : g_strcmp0(left->unit, right->unit);
    return order ? order : g_strcmp0(left->filter, right->filter);
}

static bool has_control_register(const struct listed_event *entry)
{
    return !entry->unit || !(entry->flags & (ENTRY_FIXED | ENTRY_FREE_RUNNING));
}

static bool mentions(const struct listed_event *entry, const char *words)
{
    return (entry->description && strcasestr(entry->description, words)) ||
           (entry->details && strcasestr(entry->details, words));
}

/* X_PS and X_PEBS are X, sampled precisely, as PREC_DIST is the count of instructions. */
static bool is_precise_form(const char *name, const char *of)
{
    return glob_matches(span_of("*.PREC_DIST"), name) ||
           (strncasecmp(name, of, strlen(of)) == 0 && glob_list_matches("_PS _PEBS", name + strlen(of)));
}

/* Whether the source itself says that this is another name for one of the group. */
static bool is_synonym(const struct listed_event *entry, struct listed_event *const *group, size_t count)
{
    if (entry->flags & ENTRY_DEPRECATED || mentions(entry, "alias to") || mentions(entry, "is deprecated"))
        return true;
    for (size_t i = 0; i < MIN(count, NAMES_SHOWN); i++)
        if (is_precise_form(entry->name, group[i]->name))
            return true;
    return false;
}

/* A family of events that was renamed: OLD.X beside NEW.X. */
static bool looks_renamed(const struct listed_event *left, const struct listed_event *right)
{
    const char *left_rest = strchr(left->name, '.'), *right_rest = strchr(right->name, '.');
    return left_rest && right_rest && strcasecmp(left_rest, right_rest) == 0;
}

static void describe_bits(GString *text, const struct listed_event *entry)
{
    if (fixed_counter(entry))
        g_string_append_printf(text, "fixed counter %u, ", lowest_bit(entry->counters));
    g_string_append_printf(text, "0x%" G_GINT64_MODIFIER "x", entry->encodings[0].config);
    if (entry->extra)
        g_string_append_printf(text, " with 0x%" G_GINT64_MODIFIER "x", entry->extra);
}

static void check_group(struct lint *lint, struct model *model, struct listed_event *const *group, size_t count)
{
    g_autoptr(GString) cause = g_string_new(NULL);
    const struct listed_event *first = NULL;
    size_t distinct = 0;
    bool renamed = true;
    for (size_t i = 0; i < count; i++) {
        if (is_synonym(group[i], group, count))
            continue;
        first = first ? first : group[i];
        renamed &= looks_renamed(first, group[i]);
        if (distinct++ < NAMES_SHOWN)
            g_string_append_printf(cause, "%s%s", cause->len ? ", " : "", group[i]->name);
    }
    if (distinct < 2)
        return;
    if (distinct > NAMES_SHOWN)
        g_string_append_printf(cause, " and %zu more", distinct - NAMES_SHOWN);
    g_string_append(cause, " have one encoding: ");
    describe_bits(cause, group[0]);
    report(lint, model, "%s%s", cause->str, renamed ? " (taken for an old and a new name, not a defect)" : "");
    const char *kept = renamed ? NULL : model_keep(model, cause->str);
    for (size_t i = 0; i < count; i++)
        mark(group[i], kept);
}

/* Sorting by a copy of the config seldom has to visit the entries, which are large and far apart. */
struct sort_key {
    uint64_t config;
    struct listed_event *entry;
};

static int compare_keys(const void *left_pointer, const void *right_pointer)
{
    const struct sort_key *left = left_pointer, *right = right_pointer;
    int order = compare_numbers(left->config, right->config);
    return order ? order : compare_encodings(left->entry, right->entry);
}

static void find_shared_encodings(struct lint *lint, struct model *model)
{
    g_autoptr(GArray) keys = g_array_new(false, false, sizeof(struct sort_key));
    for (guint i = 0; i < model->events->len; i++) {
        struct listed_event *entry = model_event(model, i);
        struct sort_key key = {entry->encodings[0].config, entry};
        if (has_control_register(entry) && (lint->all_units || is_countable(entry)))
            g_array_append_val(keys, key);
    }
    g_array_sort(keys, compare_keys);
    g_autoptr(GPtrArray) group = g_ptr_array_new();
    for (guint i = 0; i < keys->len; i++) {
        const struct sort_key *key = &g_array_index(keys, struct sort_key, i);
        g_ptr_array_add(group, key->entry);
        if (i + 1 < keys->len && compare_keys(key, key + 1) == 0)
            continue;
        if (group->len > 1)
            check_group(lint, model, (struct listed_event **)group->pdata, group->len);
        g_ptr_array_set_size(group, 0);
    }
}

/* Keeps the first of the events that have one name and one unit. */
static void find_repeated_names(struct lint *lint, struct model *model)
{
    static const char cause[] = "it is listed twice, with different encodings";
    guint kept = 0;
    for (guint i = 0; i < model->events->len; i++) {
        struct listed_event *entry = model_event(model, i), *first = kept ? model_event(model, kept - 1) : NULL;
        if (!first || strcasecmp(first->name, entry->name) != 0 || g_strcmp0(first->unit, entry->unit) != 0) {
            if (kept++ < i)
                *model_event(model, kept - 1) = *entry;
        } else if (compare_encodings(first, entry) != 0) {
            report(lint, model, "%s: %s", first->name, cause);
            mark(first, cause);
        }
    }
    g_array_set_size(model->events, kept);
}

static void report_marks_of_reader(struct lint *lint, const struct model *model)
{
    for (guint i = 0; i < model->events->len; i++)
        if (model_event(model, i)->defect)
            report(lint, model, "%s: %s", model_event(model, i)->name, model_event(model, i)->defect);
}

void lint_model(struct lint *lint, struct model *model)
{
    report_marks_of_reader(lint, model);
    find_repeated_names(lint, model);
    find_known_defects(lint, model);
    find_shared_encodings(lint, model);
}

static bool sets_overlap(const struct cpu_set *left, const struct cpu_set *right)
{
    uint64_t models = 0;
    for (size_t i = 0; i < COUNT_OF(left->models); i++)
        models |= left->models[i] & right->models[i];
    return models && left->steppings & right->steppings && left->family == right->family &&
           left->core_type == right->core_type && strcasecmp(left->vendor, right->vendor) == 0;
}

static bool describe_one_cpu(const struct model *left, const struct model *right)
{
    if (!g_str_equal(left->core_kind, right->core_kind))
        return false;
    /* Linux's rows for AMD overlap, and rely on their order. */
    if (left->dialect == DIALECT_LINUX && right->dialect == DIALECT_LINUX)
        return g_str_equal(left->name, right->name) && g_str_equal(left->vendor, right->vendor);
    for (guint i = 0; i < left->cpus->len; i++)
        for (guint j = 0; j < right->cpus->len; j++)
            if (sets_overlap(&g_array_index(left->cpus, struct cpu_set, i),
                             &g_array_index(right->cpus, struct cpu_set, j)))
                return true;
    return false;
}

/* Linux's files for Intel's CPUs are made from Intel's, so between those two Intel's stand. */
static void report_difference(struct lint *lint, struct model *models[2], struct listed_event *entries[2])
{
    g_autoptr(GString) cause = g_string_new("the sources differ: ");
    for (size_t i = 0; i < 2; i++) {
        describe_bits(cause, entries[i]);
        g_string_append_printf(cause, " in %s %s%s", model_source_name(models[i]), models[i]->version,
                               i ? "" : ", but ");
    }
    if (entries[0]->unit && (entries[0]->encodings[0].config ^ entries[1]->encodings[0].config) == BIT(EXT_SEL))
        g_string_append(cause, " (the ExtSel bit)");
    report(lint, models[0], "%s: %s", entries[0]->name, cause->str);
    for (size_t i = 0; i < 2; i++)
        if (models[i]->dialect == DIALECT_LINUX || models[!i]->dialect == DIALECT_INTEL)
            mark(entries[i], model_keep(models[i], cause->str));
}

static void compare_models(struct lint *lint, struct model *first, struct model *second)
{
    size_t shared = 0, before = lint->findings;
    for (guint i = 0; i < first->events->len; i++) {
        struct listed_event *entry = model_event(first, i), *other = model_find_event(second, entry->name);
        if (!other || !has_control_register(entry) || !has_control_register(other) ||
            !(lint->all_units || is_countable(entry)))
            continue;
        shared++;
        if (compare_bits(entry, other) != 0)
            report_difference(lint, (struct model *[]){first, second}, (struct listed_event *[]){entry, other});
    }
    g_autofree char *label = model_label(first);
    if (lint->output)
        fprintf(lint->output, "%s: compared %zu events of %s with %s, and %zu differ\n", label, shared, first->origin,
                second->origin, lint->findings - before);
}

void lint_compare(struct lint *lint, const GPtrArray *models)
{
    for (guint i = 0; i < models->len; i++) {
        for (guint j = i + 1, compared = 0; j < models->len && compared < MOST_COMPARISONS; j++) {
            struct model *first = models->pdata[i], *second = models->pdata[j];
            if (first->source != second->source && describe_one_cpu(first, second)) {
                compare_models(lint, first, second);
                compared++;
            }
        }
    }
}
