/* Fields of registers. */
#pragma once

#include <stdint.h>

#define BIT(number) (1ull << (number))

/* The value of the field whose bits are `mask`. */
static inline uint64_t field_of(uint64_t value, uint64_t mask)
{
    return (value & mask) >> __builtin_ctzll(mask);
}
