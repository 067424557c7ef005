#include "core/arena.h"

#include <string.h>

enum { ALIGNMENT = 16, SMALLEST_BLOCK = 256 * 1024 };

void *arena_take(struct arena *arena, size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX - ALIGNMENT)
        return NULL;
    bytes = (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (!arena->memory || bytes > arena->size - arena->used) {
        size_t block_size = bytes > SMALLEST_BLOCK || arena->scatters ? bytes : SMALLEST_BLOCK;
        char *block = arena->grow ? arena->grow(block_size) : NULL;
        if (!block)
            return NULL;
        arena->memory = block;
        arena->size = block_size;
        arena->used = 0;
    }
    char *piece = arena->memory + arena->used;
    arena->used += bytes;
    return memset(piece, 0, bytes);
}

char *arena_copy(struct arena *arena, struct span text)
{
    char *copy = ARENA_NEW(arena, char, text.length + 1);
    return copy ? memcpy(copy, text.start, text.length) : NULL;
}
