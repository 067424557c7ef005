#include "tests/support/catalog.h"

const char *compiled_catalog(const char *const *arguments)
{
    static unsigned count;
    const char *path = scratch_path(formatted("%u.cat", count++));
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "build/pmutest", "catalog", "-o", path, NULL);
    g_strv_builder_addv(builder, (const char **)arguments);
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    assert_status(process_run((const char *const *)argv), 0);
    return path;
}

void assert_refused(const char *tree, const char *models, const char *message)
{
    const char *output = scratch_file("kept.cat", "earlier");
    const struct process *process = PMUTEST("catalog", tree, "--models", models, "-o", output);
    assert_status(process, 2);
    assert_contains(process->errors, message);
    assert_string_equal(contents_of(output), "earlier");
}

const char *haswell_tree(const char *json)
{
    scratch_file("tree/haswell/events.json", json);
    scratch_file("tree/mapfile.csv", "GenuineIntel-6-3C,v1,haswell,core\n");
    return scratch_path("tree");
}

struct catalog_table table_in(const char *path, struct cpu_id id)
{
    char *bytes;
    size_t size;
    assert_true(g_file_get_contents(path, &bytes, &size, NULL));
    struct catalog *catalog = keep(g_new(struct catalog, 1));
    struct problem problem;
    struct catalog_table table;
    assert_true(catalog_open(catalog, keep(bytes), size, &problem));
    assert_true(catalog_table_for(catalog, &id, &table));
    return table;
}

struct catalog_entry entry_in(struct catalog_table table, const char *name)
{
    struct catalog_entry entry;
    if (!catalog_find_entry(&table, span_of(name), &entry))
        fail_msg("table %s has no event %s", table.name, name);
    return entry;
}
