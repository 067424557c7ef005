#include "host/catalog/model.h"

/* The only low-power cores with a list of their own are Crestmont, native model 2. */
const struct core_kind core_kinds[CORE_KINDS] = {
    {"lowpower_atom", "cpu_lowpower", CORE_TYPE_ATOM, 2},
    {"core", "cpu_core", CORE_TYPE_CORE, 0},
    {"atom", "cpu_atom", CORE_TYPE_ATOM, 0},
};

static struct model *with_empty_lists(struct model model)
{
    model.cpus = g_array_new(false, false, sizeof(struct cpu_set));
    model.files = g_ptr_array_new_with_free_func(g_free);
    model.events = g_array_new(false, false, sizeof(struct listed_event));
    model.metrics = g_array_new(false, false, sizeof(struct listed_metric));
    return g_memdup2(&model, sizeof model);
}

struct model *model_new(enum dialect dialect)
{
    GStringChunk **strings = g_rc_box_new(GStringChunk *);
    *strings = g_string_chunk_new(16384);
    return with_empty_lists(
        (struct model){.dialect = dialect, .core_kind = "", .version = "unknown", .strings = strings});
}

struct model *model_new_kind(const struct model *whole, const struct core_kind *kind)
{
    struct model *model = with_empty_lists(*whole);
    g_rc_box_acquire(model->strings);
    model->core_kind = kind->name;
    for (guint i = 0; i < whole->cpus->len; i++) {
        struct cpu_set set = g_array_index(whole->cpus, struct cpu_set, i);
        set.core_type = kind->core_type;
        set.native_model = kind->native_model;
        g_array_append_val(model->cpus, set);
    }
    return model;
}

static void free_strings(void *strings)
{
    g_string_chunk_free(*(GStringChunk **)strings);
}

void model_free(void *pointer)
{
    struct model *model = pointer;
    g_array_unref(model->cpus);
    g_ptr_array_unref(model->files);
    g_array_unref(model->events);
    g_array_unref(model->metrics);
    g_rc_box_release_full(model->strings, free_strings);
    g_free(model);
}

const char *model_keep(struct model *model, const char *text)
{
    return text ? g_string_chunk_insert(*model->strings, text) : NULL;
}

const char *model_keep_lower(struct model *model, const char *text)
{
    g_autofree char *lower = g_ascii_strdown(text, -1);
    return model_keep(model, lower);
}

const char *model_source_name(const struct model *model)
{
    return model->dialect == DIALECT_INTEL ? "Intel perfmon" : "Linux pmu-events";
}

char *model_label(const struct model *model)
{
    return g_strconcat(model->name, *model->core_kind ? ":" : "", model->core_kind, NULL);
}

static int compare_events(const void *left_pointer, const void *right_pointer)
{
    const struct listed_event *left = left_pointer, *right = right_pointer;
    int order = strcasecmp(left->name, right->name);
    return order ? order : g_strcmp0(left->unit, right->unit);
}

static int compare_metrics(const void *left, const void *right)
{
    return strcasecmp(((const struct listed_metric *)left)->name, ((const struct listed_metric *)right)->name);
}

void model_sort(struct model *model)
{
    g_array_sort(model->events, compare_events);
    g_array_sort(model->metrics, compare_metrics);
}

struct listed_event *model_find_event(const struct model *model, const char *name)
{
    size_t low = 0;
    for (size_t high = model->events->len; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (strcasecmp(model_event(model, middle)->name, name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    struct listed_event *entry = low < model->events->len ? model_event(model, low) : NULL;
    return entry && strcasecmp(entry->name, name) == 0 ? entry : NULL;
}
