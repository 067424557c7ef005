/* A set of CPU numbers, and its spelling as a list such as "1-3,8". */
#pragma once

#include "core/options.h"

struct cpu_mask {
    uint64_t words[CPU_LIMIT / 64];
};

/* The number is below CPU_LIMIT. */
void cpu_mask_add(struct cpu_mask *mask, unsigned cpu);
void cpu_mask_remove(struct cpu_mask *mask, unsigned cpu);

/* The lowest member that is not below `from`, or else CPU_LIMIT. */
unsigned cpu_mask_next(const struct cpu_mask *mask, unsigned from);

#define FOR_EACH_CPU(cpu, mask) \
    for (unsigned(cpu) = cpu_mask_next(mask, 0); (cpu) < CPU_LIMIT; (cpu) = cpu_mask_next(mask, (cpu) + 1))

/* Moves members from the set to the list until the buffer is full. False if the set was empty. */
bool cpu_mask_take_list(struct cpu_mask *mask, char *buffer, size_t size);

/* Lists all members, and ends in ",..." if they do not fit. Returns the buffer. */
const char *cpu_mask_text(const struct cpu_mask *mask, char *buffer, size_t size);
