/* Memory that is handed out piece by piece and given back all at once. */
#pragma once

#include "core/text.h"

struct arena {
    char *memory;
    size_t size, used;
    /* Supplies a new block when this one is full, or NULL. An arena without it is one fixed block. */
    void *(*grow)(size_t size);
    bool scatters; /* each piece gets a block of its own, so that a sanitizer can see where it ends */
};

/* Returns zeroed memory that is aligned for any type, or NULL when there is none. */
void *arena_take(struct arena *arena, size_t count, size_t size);
#define ARENA_NEW(arena, type, count) ((type *)arena_take(arena, count, sizeof(type)))

/* Returns a NUL-terminated copy, or NULL. */
char *arena_copy(struct arena *arena, struct span text);
