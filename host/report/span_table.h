/* Hashes eight bytes at a time, because a large report needs millions of lookups. */
#pragma once

#include <glib.h>

#include "core/text.h"

guint hash_bytes(const void *bytes, size_t length);

/* A hash table whose keys point to spans, which it compares exactly and does not own. */
GHashTable *span_table_new(void);
