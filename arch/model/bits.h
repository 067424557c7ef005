/* Bit fields and array sizes. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define BIT(position) (UINT64_C(1) << (position))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

static inline uint64_t low_bits(unsigned width)
{
    return width >= 64 ? UINT64_MAX : BIT(width) - 1;
}

/* Bits high:low of a value, numbered as the manuals do. */
static inline uint64_t bits_of(uint64_t value, unsigned high, unsigned low)
{
    return value >> low & low_bits(high - low + 1);
}

static inline bool has_bit(uint64_t value, unsigned position)
{
    return value >> position & 1;
}

/* The position of the lowest bit that is set. There must be one. */
static inline unsigned lowest_bit(uint64_t bitmap)
{
    return (unsigned)__builtin_ctzll(bitmap);
}

static inline int count_bits(uint64_t bitmap)
{
    return __builtin_popcountll(bitmap);
}

/* A bit of one of the 32-bit bitmaps, such as those of a case's events and relations. */
#define BIT32(position) (UINT32_C(1) << (position))

/* Declares `position`, and gives it that of each bit that is set, from the lowest up. The bitmap is read once. */
#define FOR_EACH_BIT(position, bitmap)                                                                \
    for (uint64_t position##_left = (bitmap); position##_left; position##_left = 0)                   \
        for (unsigned(position); position##_left && ((position) = lowest_bit(position##_left), true); \
             position##_left &= position##_left - 1)
