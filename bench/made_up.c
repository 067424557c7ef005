/* Inputs of any size. They come from a seeded generator, and no code was tuned to them. */
#include <jansson.h>
#include <stdio.h>

#include "bench/bench.h"

enum { SEED = 1, EVENTS_PER_FILE = 2000 };

const char *made_up_cases(unsigned count)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    g_autoptr(GString) text = g_string_new(NULL);
    for (unsigned i = 0; i < count; i++) {
        bool branches = g_rand_boolean(random);
        g_string_append_printf(text,
                               "# Case %u.\n[count.user-%06u]\nevent.counted = cpu/event=%s/\nworkload = mixed\n"
                               "expect = counted == workload.%s within 0.%d%%\n\n",
                               i, i, branches ? "0xc4" : "0xc0", branches ? "branches" : "instructions",
                               g_rand_int_range(random, 1, 10));
    }
    return work_file(g_strdup_printf("%u.case", count), text->str);
}

static const char *dump(json_t *value, const char *name)
{
    const char *path = work_path(name);
    if (json_dump_file(value, path, JSON_COMPACT) != 0)
        give_up("cannot write %s", path);
    json_decref(value);
    return path;
}

/* In the layout of Linux's pmu-events: one model, with a metric for every ten events. */
const char *made_up_event_tree(unsigned events)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    json_t *list = json_array();
    for (unsigned i = 0; i < events; i++) {
        json_array_append_new(
            list, json_pack("{sosososososs}", "EventName", json_sprintf("MADE_UP.E%u", i), "EventCode",
                            json_sprintf("0x%x", 1 + i % 250), "UMask", json_sprintf("0x%x", i / 250 % 250),
                            "CounterMask", json_sprintf("%u", i / 62500), "BriefDescription",
                            json_sprintf("Counts what happened %u times.", g_rand_int(random)), "Counter", "0,1,2,3"));
        if (i % 10 == 9)
            json_array_append_new(list, json_pack("{soso}", "MetricName", json_sprintf("made_up_%u", i), "MetricExpr",
                                                  json_sprintf("(MADE_UP.E%u + MADE_UP.E%d) / MADE_UP.E0", i,
                                                               g_rand_int_range(random, 0, (int)i))));
        if ((i + 1) % EVENTS_PER_FILE == 0 || i + 1 == events) {
            dump(json_incref(list), g_strdup_printf("tree-%u/arch/x86/haswell/%u.json", events, i));
            json_array_clear(list);
        }
    }
    json_decref(list);
    work_file(g_strdup_printf("tree-%u/arch/x86/mapfile.csv", events),
              "Family-model,Version,Filename,EventType\nGenuineIntel-6-3C,v1,haswell,core\n");
    return work_path(g_strdup_printf("tree-%u", events));
}

const char *made_up_catalog(unsigned events)
{
    const char *path = work_path(g_strdup_printf("%u.cat", events));
    cost_once(0, WORDS("build/pmutest", "catalog", made_up_event_tree(events), "-o", path));
    return path;
}

static void append_for_cpu(json_t *list, json_t *original, const char *key, unsigned cpu)
{
    json_t *copy = json_copy(original);
    json_object_set_new(copy, key, json_integer(cpu));
    json_array_append_new(list, copy);
}

/* A real report of two CPUs, with the second one's results repeated for all the others. */
const char *made_up_report(unsigned cpus, const char *fault)
{
    const char *folder = work_path(fault ? fault : "healthy"), *real = g_build_filename(folder, "report.json", NULL);
    int status = fault ? 1 : 0;
    if (!g_file_test(real, G_FILE_TEST_EXISTS))
        cost_once(status, WORDS("build/pmutest", "run", "--machine", "haswell", "--smp", "2", "--out", folder,
                                fault ? "--fault" : NULL, fault));
    json_t *report = json_load_file(real, 0, NULL);
    json_t *described = json_object_get(report, "cpus"), *records = json_object_get(report, "records");
    json_t *summary = json_object_get(report, "summary");
    size_t real_records = json_array_size(records);
    for (unsigned cpu = 2; cpu < cpus; cpu++) {
        append_for_cpu(described, json_array_get(described, 1), "number", cpu);
        for (size_t i = 0; i < real_records; i++) {
            json_t *record = json_array_get(records, i);
            if (json_integer_value(json_object_get(record, "cpu")) != 1)
                continue;
            append_for_cpu(records, record, "cpu", cpu);
            json_t *total = json_object_get(summary, json_string_value(json_object_get(record, "verdict")));
            json_integer_set(total, json_integer_value(total) + 1);
        }
    }
    /* Written again by pmutest, it has a line for each record, as the harness lays it out. */
    const char *path = g_strdup_printf("%s/%u-cpus.json", folder, cpus);
    rename(
        cost_once(status, WORDS("build/pmutest", "report", dump(report, "one-line.json"), "--format", "json")).output,
        path);
    return path;
}

const char *on_one_line(const char *path)
{
    g_autofree char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, NULL))
        give_up("cannot read %s", path);
    return work_file("one-line.json", g_strdelimit(text, "\n", ' '));
}
