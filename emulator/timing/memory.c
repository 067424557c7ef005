#include "emulator/timing/memory.h"

#include <glib.h>
#include <string.h>

enum { DIRTY = 1, VALID = 2, TAG_SHIFT = 2 };

/* Two arguments: the set in which a line or a page belongs, and its number of ways. */
#define SET(array, number) (array)[(number) % G_N_ELEMENTS(array)], G_N_ELEMENTS((array)[0])

/* The low 30 bits of a line's or a page's number. Addresses 64 GiB apart share a line, which only blurs the timing. */
static uint32_t tag_of(uint64_t number)
{
    return (uint32_t)number << TAG_SHIFT | VALID;
}

/* Dirty or not. */
static bool is_same(uint32_t entry, uint32_t tag)
{
    return (entry ^ tag) <= DIRTY;
}

/* Moves the tag to the front of its set. On a miss, returns false and the entry that had to go. */
static inline bool touch(uint32_t *set, size_t ways, uint32_t tag, uint32_t *victim)
{
    uint32_t moving = tag;
    for (size_t way = 0; way < ways; way++) {
        uint32_t entry = set[way];
        set[way] = moving;
        if (is_same(entry, tag)) {
            set[0] |= entry;
            return true;
        }
        moving = entry;
    }
    *victim = moving;
    return false;
}

static uint32_t *find(uint32_t *set, size_t ways, uint32_t tag)
{
    for (size_t way = 0; way < ways; way++)
        if (is_same(set[way], tag))
            return &set[way];
    return NULL;
}

static void drop(uint32_t *set, size_t ways, uint32_t tag)
{
    uint32_t *entry = find(set, ways, tag);
    if (!entry)
        return;
    memmove(entry, entry + 1, (size_t)(set + ways - 1 - entry) * sizeof *entry);
    set[ways - 1] = 0;
}

static unsigned miss_tlb(struct memory *memory, uint64_t page)
{
    uint32_t victim;
    return touch(SET(memory->stlb, page), tag_of(page), &victim) ? OUTCOME_STLB_HIT : OUTCOME_WALK;
}

static unsigned miss_l1(struct memory *memory, uint64_t line, uint32_t victim)
{
    unsigned outcome = 0;
    if (victim & DIRTY) {
        uint32_t *copy = find(SET(memory->l2, victim >> TAG_SHIFT), victim);
        if (copy)
            *copy |= DIRTY;
        outcome = OUTCOME_L1_WRITEBACK;
    }
    if (touch(SET(memory->l2, line), tag_of(line), &victim))
        return outcome | LEVEL_L2;
    if (victim)
        outcome |= victim & DIRTY ? OUTCOME_L2_WRITEBACK : OUTCOME_L2_EVICTION;
    if (touch(SET(memory->l3, line), tag_of(line), &victim))
        return outcome | LEVEL_L3;
    /* Memory delivers lines in aligned pairs. */
    touch(SET(memory->l3, line ^ 1), tag_of(line ^ 1), &victim);
    return outcome | LEVEL_MEMORY;
}

static void forget(uint32_t *known, size_t count, uint32_t entry)
{
    uint32_t *copy = &known[(entry >> TAG_SHIFT) % count];
    if (is_same(*copy, entry))
        *copy = 0;
}

static unsigned look_up_data(struct memory *memory, uint64_t line, bool store)
{
    uint64_t page = line >> (PAGE_BITS - LINE_BITS);
    uint32_t victim;
    unsigned outcome = 0;
    if (!touch(SET(memory->data_tlb, page), tag_of(page), &victim)) {
        forget(memory->known_pages, KNOWN_PAGES, victim);
        outcome = miss_tlb(memory, page);
    }
    if (!touch(SET(memory->data, line), tag_of(line) | store, &victim)) {
        forget(memory->known_lines, KNOWN_LINES, victim);
        outcome |= miss_l1(memory, line, victim);
    }
    memory->known_pages[page % KNOWN_PAGES] = tag_of(page);
    memory->known_lines[line % KNOWN_LINES] = memory->data[line % L1_SETS][0];
    return outcome;
}

/* A hit changes nothing, so it does not matter whether code that is known to be present is looked up. */
static unsigned look_up_code(struct memory *memory, uint64_t line)
{
    uint64_t page = line >> (PAGE_BITS - LINE_BITS);
    uint32_t victim;
    unsigned outcome = 0;
    if (!find(SET(memory->code_tlb, page), tag_of(page)) && !touch(SET(memory->code_tlb, page), tag_of(page), &victim))
        outcome = miss_tlb(memory, page);
    if (!find(SET(memory->code, line), tag_of(line)) && !touch(SET(memory->code, line), tag_of(line), &victim))
        outcome |= miss_l1(memory, line, victim);
    return outcome;
}

static bool is_split(uint64_t address, unsigned size)
{
    return (address % (1 << LINE_BITS)) + size > 1 << LINE_BITS;
}

bool memory_is_at_hand(const struct memory *memory, uint64_t address, unsigned size, bool store)
{
    uint64_t line = address >> LINE_BITS, page = address >> PAGE_BITS;
    /* A store needs the line to be dirty already; for a load it is taken to be. */
    return (memory->known_lines[line % KNOWN_LINES] | !store) == (tag_of(line) | DIRTY) &&
           memory->known_pages[page % KNOWN_PAGES] == tag_of(page) && !is_split(address, size);
}

uint8_t memory_access(struct memory *memory, uint64_t address, unsigned size, bool store)
{
    unsigned outcome = look_up_data(memory, address >> LINE_BITS, store);
    if (is_split(address, size)) {
        look_up_data(memory, (address >> LINE_BITS) + 1, store);
        outcome |= OUTCOME_SPLIT;
    }
    return (uint8_t)outcome;
}

uint8_t memory_fetch(struct memory *memory, uint64_t address, unsigned size)
{
    unsigned worst = 0;
    for (uint64_t line = address >> LINE_BITS; line <= (address + size - 1) >> LINE_BITS; line++) {
        unsigned outcome = look_up_code(memory, line);
        if (!worst || (outcome & OUTCOME_LEVEL) > (worst & OUTCOME_LEVEL))
            worst = outcome;
    }
    return (uint8_t)worst;
}

void memory_lose_line(struct memory *memory, unsigned set, unsigned way)
{
    forget(memory->known_lines, KNOWN_LINES, memory->data[set][way]);
    drop(memory->data[set], L1_WAYS, memory->data[set][way]);
}

void memory_flush_line(struct memory *memory, uint64_t address)
{
    uint64_t line = address >> LINE_BITS;
    forget(memory->known_lines, KNOWN_LINES, tag_of(line));
    drop(SET(memory->data, line), tag_of(line));
    drop(SET(memory->l2, line), tag_of(line));
    drop(SET(memory->l3, line), tag_of(line));
}

void memory_flush_page(struct memory *memory, uint64_t address)
{
    uint64_t page = address >> PAGE_BITS;
    forget(memory->known_pages, KNOWN_PAGES, tag_of(page));
    drop(SET(memory->data_tlb, page), tag_of(page));
    drop(SET(memory->stlb, page), tag_of(page));
}

void memory_flush_caches(struct memory *memory)
{
    memset(memory->known_lines, 0, sizeof memory->known_lines);
    memset(memory->data, 0, sizeof memory->data);
    memset(memory->code, 0, sizeof memory->code);
    memset(memory->l2, 0, sizeof memory->l2);
    memset(memory->l3, 0, sizeof memory->l3);
}

void memory_flush_tlbs(struct memory *memory)
{
    memset(memory->known_pages, 0, sizeof memory->known_pages);
    memset(memory->data_tlb, 0, sizeof memory->data_tlb);
    memset(memory->code_tlb, 0, sizeof memory->code_tlb);
    memset(memory->stlb, 0, sizeof memory->stlb);
}
