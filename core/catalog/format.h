/*
 * The layout of a catalogue file, shared by its writer and its reader. Nothing in it is aligned.
 *
 * A header is followed by a heap that ends in a NUL, and then by one checksum for each block of both. The heap holds
 * each distinct object once. Objects refer to each other by file offset, and 0 means none:
 *   string  UTF-8, ended by a NUL
 *   number  seven bits to a byte, lowest first; bit 7 says that more follow
 *   phrase  numbers, ended by 0: one below CATALOG_HEAP is a character, any other refers to a string
 *   record  a number with a bit for each field that is not 0, then those fields as numbers
 *   list    a word that counts its items, then a word for each, which refers to a record
 * A word is four bytes, lowest first.
 */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define CATALOG_MAGIC "PMUEVENT"

enum { CATALOG_FORMAT = 1, CATALOG_BLOCK = 4096, CATALOG_WORD = 4 };

/* Where the header's words are, and where the heap begins. */
enum { CATALOG_FORMAT_AT = 8, CATALOG_END_AT = 12, CATALOG_TABLES_AT = 16, CATALOG_ROWS_AT = 20, CATALOG_HEAP = 256 };

/* A row maps CPUs to a table. */
enum row_field {
    ROW_VENDOR,
    ROW_FAMILY,
    ROW_MODELS, /* a bitmap in four fields */
    ROW_STEPPINGS = ROW_MODELS + 4,
    ROW_CORE_TYPE,
    ROW_NATIVE_MODEL,
    ROW_TABLE, /* an index */
    ROW_FIELDS
};

/* A table's lists are sorted by name, in lower case. */
enum table_field {
    TABLE_NAME,
    TABLE_VENDOR,
    TABLE_ARCHITECTURE,
    TABLE_CORE_KIND,
    TABLE_VERSION,
    TABLE_SOURCE,
    TABLE_EVENTS,
    TABLE_METRICS,
    TABLE_FIELDS
};

enum { CATALOG_ENCODINGS = 4 };

/* The length of the longest string or phrase. */
enum { CATALOG_TEXT_LIMIT = 1 << 20 };

/* Events and metrics both begin with their name: the part before the first dot, and the rest. */
enum { NAME_STEM, NAME_REST };

/* The commonest fields come first, which keeps a record's first number short. */
enum entry_field {
    ENTRY_CONFIG = NAME_REST + 1,
    ENTRY_COUNTERS,
    ENTRY_FLAGS,
    ENTRY_UNIT,
    ENTRY_DESCRIPTION,
    ENTRY_DETAILS,
    ENTRY_MSR,
    ENTRY_EXTRA,
    ENTRY_COUNTERS_WITHOUT_SMT,
    ENTRY_PEBS_COUNTERS,
    ENTRY_ERRATA,
    ENTRY_FILTER,
    ENTRY_OTHER_ENCODINGS, /* pairs of config and MSR */
    ENTRY_PDIST_COUNTERS = ENTRY_OTHER_ENCODINGS + 2 * (CATALOG_ENCODINGS - 1),
    ENTRY_DEFECT,
    ENTRY_FIELDS
};

enum metric_field {
    METRIC_EXPRESSION = NAME_REST + 1,
    METRIC_GROUPS,
    METRIC_SCALE,
    METRIC_THRESHOLD,
    METRIC_ORIGINAL,
    METRIC_DESCRIPTION,
    METRIC_FIELDS
};

/* FNV-1a. */
static inline uint32_t catalog_checksum(const uint8_t *bytes, size_t size)
{
    uint32_t sum = 0x811c9dc5;
    for (size_t i = 0; i < size; i++)
        sum = (sum ^ bytes[i]) * 0x01000193;
    return sum;
}
