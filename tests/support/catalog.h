/* Catalogues for tests. What is returned lasts until the test program ends. */
#pragma once

#include "core/catalog/catalog.h"
#include "tests/support/process.h"

#define INTEL_FIXTURE "tests/fixtures/events/intel"
#define LINUX_FIXTURE "tests/fixtures/events/linux"

/* Runs `pmutest catalog` on these arguments, expects success, and returns the path of the catalogue. */
#define COMPILED(...) compiled_catalog(ARGUMENTS(__VA_ARGS__))
const char *compiled_catalog(const char *const *arguments);

/* Expects `pmutest catalog` to refuse these models of a tree with this message, and to leave an earlier output alone.
 */
void assert_refused(const char *tree, const char *models, const char *message);

/* A tree in Linux's format whose one model, Haswell, has this JSON text as its only file. */
const char *haswell_tree(const char *json);

/* The table that a compiled catalogue has for a CPU. Fails the test if there is none. */
struct catalog_table table_in(const char *path, struct cpu_id id);

/* Fails the test if there is no such event. */
struct catalog_entry entry_in(struct catalog_table table, const char *name);

#define INTEL_MODEL(number) ((struct cpu_id){.vendor = "GenuineIntel", .family = 6, .model = (number)})
