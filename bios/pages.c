/* Free memory below 4 GiB, as one bit for each page. */
#include "bios/bios.h"

#include <string.h>

enum { PAGE_COUNT = 1 << 20, FIRST_UPPER_PAGE = 0x100 };

/* Page 0 is the BIOS's, and its extended data area, which a memory map may leave out, can begin as low as this. */
enum { FIRST_REAL_MODE_PAGE = 1, REAL_MODE_PAGE_LIMIT = 0x80 };

static uint8_t free_pages[PAGE_COUNT / 8];

static void mark(uint64_t first, uint64_t limit, bool is_free)
{
    for (uint64_t page = first; page < limit && page < PAGE_COUNT; page++) {
        uint8_t *byte = &free_pages[page / 8], bit = (uint8_t)(1U << page % 8);
        *byte = is_free ? *byte | bit : *byte & (uint8_t)~bit;
    }
}

void pages_add(uint64_t start, uint64_t size)
{
    mark((start + PAGE_SIZE - 1) / PAGE_SIZE, (start + size) / PAGE_SIZE, true);
}

void pages_reserve(uint64_t start, uint64_t size)
{
    mark(start / PAGE_SIZE, (start + size + PAGE_SIZE - 1) / PAGE_SIZE, false);
}

static void *take(size_t count, size_t lowest, size_t limit)
{
    for (size_t page = lowest, found = 0; page < limit; page++) {
        found = free_pages[page / 8] >> page % 8 & 1 ? found + 1 : 0;
        if (found == count) {
            size_t first = page + 1 - count;
            mark(first, page + 1, false);
            return memset(physical(first * PAGE_SIZE), 0, count * PAGE_SIZE);
        }
    }
    return NULL;
}

void *pages_allocate(size_t size)
{
    return take(size ? (size - 1) / PAGE_SIZE + 1 : 1, FIRST_UPPER_PAGE, PAGE_COUNT);
}

void pages_release(void *block, size_t size)
{
    mark((uintptr_t)block / PAGE_SIZE, ((uint64_t)(uintptr_t)block + size + PAGE_SIZE - 1) / PAGE_SIZE, true);
}

void *pages_allocate_for_real_mode(void)
{
    return take(1, FIRST_REAL_MODE_PAGE, REAL_MODE_PAGE_LIMIT);
}
