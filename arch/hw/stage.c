#include "arch/hw/stage.h"

#include "arch/hw/instructions.h"
#include "arch/hw/workloads/routines.h"

enum { LINE_SIZE = 64, CR4_OSXSAVE = 0x40000, XCR0_UP_TO_AVX = 0x7 };

/* No workload depends on what it reads here, so all CPUs may write to it at once. */
static uint8_t *shared_memory;

bool stage_create(void *(*allocate)(size_t size))
{
    if (shared_memory)
        return true;
    uint8_t *memory = allocate(LARGEST_WORKING_SET);
    if (memory && paging_create(allocate, workload_code, (size_t)(workload_code_end - workload_code), memory))
        shared_memory = memory;
    return shared_memory != NULL;
}

/* CPUs get different parts of the shared memory as far as it goes, so that a set stays in its CPU's own cache. */
static void set_working_set(const struct station *station, uint32_t size, struct stage *stage)
{
    const volatile uint8_t *set =
        size <= SCRATCH_SIZE ? station->scratch : shared_memory + station->cpu->number * size % LARGEST_WORKING_SET;
    if (stage->setup == SETUP_WARM_SET) {
        for (uint32_t offset = 0; offset < size; offset += LINE_SIZE)
            (void)set[offset];
    } else {
        for (uint32_t offset = 0; offset < size; offset += LINE_SIZE)
            __asm__ volatile("clflush %0" : : "m"(set[offset]));
        __asm__ volatile("mfence" : : : "memory");
    }
    stage->memory = (uintptr_t)set;
    stage->argument = size - 1;
}

static void set_region(enum region region, struct stage *stage)
{
    stage->found = paging_enter();
    stage->memory = region_start(region);
    stage->argument = region == REGION_USER ? stage->memory - (uintptr_t)workload_code : region_size(region) - 1;
}

/* Changes the low half of XCR0 to (old & keep) | add, and returns the old one. */
static uint32_t change_xcr0(uint32_t keep, uint32_t add)
{
    uint32_t low, high;
    __asm__ volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
    __asm__ volatile("xsetbv" : : "a"((low & keep) | add), "d"(high), "c"(0));
    return low;
}

bool stage_set(struct station *station, const struct workload *workload, struct stage *stage)
{
    *stage = (struct stage){.setup = workload->setup, .memory = (uintptr_t)station->scratch};
    if (cpu_lacks(station->cpu, workload->needs)) {
        station->obstacle = fact_missing(workload->needs);
        return false;
    }
    switch (stage->setup) {
    case SETUP_NOTHING:
        stage->argument = ++station->last_seed;
        break;
    case SETUP_WARM_SET:
    case SETUP_COLD_SET:
        set_working_set(station, workload->working_set, stage);
        break;
    case SETUP_DATA_PAGES:
        set_region(REGION_DATA, stage);
        break;
    case SETUP_CODE_PAGES:
        set_region(REGION_CODE, stage);
        break;
    case SETUP_RING_3:
        set_region(REGION_USER, stage);
        break;
    case SETUP_AVX:
        stage->found.cr4 = cr4_read();
        cr4_write(stage->found.cr4 | CR4_OSXSAVE);
        stage->found_xcr0 = change_xcr0(UINT32_MAX, XCR0_UP_TO_AVX);
        break;
    case SETUP_ALARM:
        if (alarm_start(station, &stage->alarm))
            break;
        station->obstacle = "the local APIC's timer cannot be relied on to end a HLT";
        return false;
    }
    return true;
}

void stage_clear(struct station *station, const struct stage *stage)
{
    switch (stage->setup) {
    case SETUP_NOTHING:
    case SETUP_WARM_SET:
    case SETUP_COLD_SET:
        break;
    case SETUP_DATA_PAGES:
    case SETUP_CODE_PAGES:
    case SETUP_RING_3:
        paging_leave(&stage->found);
        break;
    case SETUP_AVX:
        change_xcr0(0, stage->found_xcr0);
        cr4_write(stage->found.cr4);
        break;
    case SETUP_ALARM:
        alarm_stop(station, &stage->alarm);
        break;
    }
}
