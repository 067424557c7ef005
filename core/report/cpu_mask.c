#include "core/report/cpu_mask.h"

#include "arch/model/bits.h"

#include <string.h>

enum { WORD_BITS = 64, RANGE_SIZE = 24 };

void cpu_mask_add(struct cpu_mask *mask, unsigned cpu)
{
    mask->words[cpu / WORD_BITS] |= BIT(cpu % WORD_BITS);
}

void cpu_mask_remove(struct cpu_mask *mask, unsigned cpu)
{
    mask->words[cpu / WORD_BITS] &= ~BIT(cpu % WORD_BITS);
}

unsigned cpu_mask_next(const struct cpu_mask *mask, unsigned from)
{
    for (; from < CPU_LIMIT; from += WORD_BITS - from % WORD_BITS) {
        uint64_t rest = mask->words[from / WORD_BITS] >> from % WORD_BITS;
        if (rest)
            return from + lowest_bit(rest);
    }
    return CPU_LIMIT;
}

bool cpu_mask_take_list(struct cpu_mask *mask, char *buffer, size_t size)
{
    buffer[0] = '\0';
    FOR_EACH_CPU (first, mask) {
        unsigned last = first;
        while (last + 1 < CPU_LIMIT && cpu_mask_next(mask, last + 1) == last + 1)
            last++;
        char range[RANGE_SIZE];
        size_t length = text_format(range, sizeof range, "%s%u", buffer[0] ? "," : "", first);
        if (last > first)
            length = text_append(range, sizeof range, "-%u", last);
        if (strlen(buffer) + length >= size)
            break;
        text_append(buffer, size, "%s", range);
        for (unsigned cpu = first; cpu <= last; cpu++)
            cpu_mask_remove(mask, cpu);
    }
    return buffer[0];
}

const char *cpu_mask_text(const struct cpu_mask *mask, char *buffer, size_t size)
{
    static const char more[] = ",...";
    struct cpu_mask rest = *mask;
    cpu_mask_take_list(&rest, buffer, size - strlen(more));
    if (cpu_mask_next(&rest, 0) < CPU_LIMIT)
        text_append(buffer, size, more);
    return buffer;
}
