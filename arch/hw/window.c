#include "arch/hw/window.h"

#include "arch/hw/access.h"
#include "arch/hw/stage.h"
#include "arch/hw/workloads/routines.h"

/* window_block.asm knows these two layouts. */
struct write {
    uint32_t address, low, high;
};

struct block {
    uintptr_t routine, memory, argument;
    const struct write *start, *stop, *current;
    uint32_t iterations;
    uint32_t began[2], ended[2];
};

void window_execute(void *block);

static uint64_t join(uint32_t low, uint32_t high)
{
    return (uint64_t)high << 32 | low;
}

static const struct write *flatten(const struct window_writes *writes, struct write *list)
{
    for (size_t i = 0; i < writes->count; i++) {
        const struct msr_value *write = &writes->writes[i];
        list[i] = (struct write){write->address, (uint32_t)write->value, (uint32_t)(write->value >> 32)};
    }
    list[writes->count] = (struct write){0};
    return list;
}

static void stop_after_fault(struct station *station, const struct block *block, const struct workload *workload)
{
    const struct write *write = block->current;
    if (write->address)
        msr_note_write_fault(station, write->address, join(write->low, write->high));
    else
        station_note_fault(station, "%s in the workload %s", exception_name(station->traps.exception), workload->name);
    for (write = block->stop; write->address; write++)
        msr_command(station, write->address, join(write->low, write->high));
}

uint64_t window_run(struct station *station, const struct window *window, const struct workload *workload,
                    uint64_t length)
{
    if (length > UINT32_MAX) {
        station->obstacle = "a workload runs at most 4294967295 iterations";
        return 0;
    }
    struct stage stage;
    if (!stage_set(station, workload, &stage))
        return 0;

    struct write start[WINDOW_WRITES + 1], stop[WINDOW_WRITES + 1];
    struct block block = {
        .routine = length ? routine_of(workload)->entry : (uintptr_t)workload_code,
        .memory = stage.memory,
        .argument = stage.argument,
        .start = flatten(&window->start, start),
        .stop = flatten(&window->stop, stop),
        .current = start,
        .iterations = (uint32_t)length,
    };
    bool finished = traps_try(&station->traps, window_execute, &block);
    if (!finished)
        stop_after_fault(station, &block, workload);
    stage_clear(station, &stage);
    return finished ? join(block.ended[0], block.ended[1]) - join(block.began[0], block.began[1]) : 0;
}
