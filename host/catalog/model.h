/* A table of a catalogue while it is being compiled: what a source says about one model, or one kind of its cores. */
#pragma once

#include <glib.h>

#include "core/catalog/catalog.h"

enum dialect { DIALECT_INTEL, DIALECT_LINUX };

/* The CPUs of one family that a map row names. */
struct cpu_set {
    char vendor[13];
    unsigned family;
    uint64_t models[4], steppings; /* bitmaps */
    unsigned core_type, native_model;
    unsigned rank; /* where several sets hold a CPU, the lowest wins */
};

/* The kinds of core in hybrid models. */
enum { CORE_KINDS = 3 };
extern const struct core_kind {
    const char *name, *unit; /* Linux tells them apart by the unit */
    unsigned core_type, native_model;
} core_kinds[CORE_KINDS];

/* What becomes a struct catalog_entry, at half its size. */
struct listed_event {
    const char *name, *unit, *filter, *errata, *defect, *description, *details;
    struct catalog_encoding encodings[CATALOG_ENCODINGS];
    uint64_t extra, counters, counters_without_smt, pebs_counters, pdist_counters;
    unsigned encoding_count, flags;
};

struct listed_metric {
    const char *name;
    const char *original; /* in perf's grammar */
    const char *expression;
    const char *threshold, *groups, *scale, *description;
    size_t published_length;
};

struct model {
    const char *name, *vendor, *architecture, *core_kind, *version;
    const char *folder; /* a second name: "HSW" */
    const char *origin; /* the tree that it is read from */
    enum dialect dialect;
    unsigned source;        /* the number of that tree */
    bool asked_for;         /* by its own name, so that none of its files may be absent */
    GArray *cpus;           /* struct cpu_set */
    GPtrArray *files;       /* paths */
    GArray *events;         /* struct listed_event */
    GArray *metrics;        /* struct listed_metric */
    GStringChunk **strings; /* counted: the kinds of one model share it */
};

struct model *model_new(enum dialect dialect);
void model_free(void *model);

/* An empty model for one kind of core, with the names, the CPUs and the strings of the whole. */
struct model *model_new_kind(const struct model *whole, const struct core_kind *kind);

/* A copy that lasts as long as the model; NULL for NULL. */
const char *model_keep(struct model *model, const char *text);

/* The same in lower case. */
const char *model_keep_lower(struct model *model, const char *text);

/* "Intel perfmon" */
const char *model_source_name(const struct model *model);

/* "alderlake:atom". To be freed. */
char *model_label(const struct model *model);

/* Sorts as a catalogue lists. Events of one name go by unit, the core first; otherwise the earlier stays first. */
void model_sort(struct model *model);

/* In a sorted model, the first of that name. NULL if there is none. */
struct listed_event *model_find_event(const struct model *model, const char *name);

static inline struct listed_event *model_event(const struct model *model, size_t index)
{
    return &g_array_index(model->events, struct listed_event, index);
}

static inline struct listed_metric *model_metric(const struct model *model, size_t index)
{
    return &g_array_index(model->metrics, struct listed_metric, index);
}
