/* A compiled catalogue, damaged in any way: opening it, reading its lists, and making the harness's cases from it. */
#include "tests/fuzz/catalog_use.h"

static void put_word(uint8_t *place, uint32_t word)
{
    word = GUINT32_TO_LE(word);
    memcpy(place, &word, sizeof word);
}

/* Gives the input a true length and true checksums, without which no mutation would get past the first check. */
static GBytes *seal(const uint8_t *data, size_t size)
{
    size_t blocks = (size + CATALOG_BLOCK - 1) / CATALOG_BLOCK;
    uint8_t *file = g_malloc(size + blocks * CATALOG_WORD);
    memcpy(file, data, size);
    file[size - 1] = '\0';
    put_word(file + CATALOG_END_AT, (uint32_t)size);
    for (size_t block = 0, start = 0; block < blocks; block++, start += CATALOG_BLOCK)
        put_word(file + size + block * CATALOG_WORD, catalog_checksum(file + start, MIN(size - start, CATALOG_BLOCK)));
    return g_bytes_new_take(file, size + blocks * CATALOG_WORD);
}

static void read_table(const struct catalog_table *table)
{
    char text[1024];
    text_format(text, sizeof text, "%s %s %s %s", table->source, table->name, table->core_kind, table->version);
    for (size_t i = 0; i < MIN(table->event_count, ITEMS_USED); i++) {
        struct catalog_entry entry, found;
        struct event event;
        catalog_entry_at(table, i, &entry);
        (void)catalog_find_entry(table, span_of(entry.name), &found);
        for (size_t encoding = 0; encoding < entry.encoding_count; encoding++)
            (void)catalog_entry_event(table, &entry, encoding, &event);
    }
    for (size_t i = 0; i < MIN(table->metric_count, ITEMS_USED); i++) {
        struct catalog_metric metric, found;
        catalog_metric_at(table, i, &metric);
        (void)catalog_find_metric(table, span_of(metric.name), &found);
        (void)catalog_phrase(table->catalog, metric.expression, text, sizeof text);
    }
}

static void read_catalog(const void *bytes, size_t size)
{
    struct catalog catalog;
    struct problem problem = {0};
    if (!catalog_open(&catalog, bytes, size, &problem)) {
        fuzz_check_problem(&problem, "");
        return;
    }
    struct catalog_table table;
    for (size_t i = 0; i < MIN(catalog.table_count, ITEMS_USED); i++) {
        catalog_table_at(&catalog, i, &table);
        read_table(&table);
    }
    use_catalog(&catalog);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    read_catalog(data, size);
    if (size > CATALOG_HEAP) {
        g_autoptr(GBytes) sealed = seal(data, size);
        read_catalog(g_bytes_get_data(sealed, NULL), g_bytes_get_size(sealed));
    }
    return 0;
}
