/* Sets the CPU up for a workload, outside the measured window, and puts it back afterwards. */
#pragma once

#include "arch/hw/alarm.h"
#include "arch/hw/paging.h"

struct stage {
    enum workload_setup setup;
    uintptr_t memory, argument; /* for the routine: see workloads/workloads.asm */
    struct control_registers found;
    uint32_t found_xcr0;
    struct alarm alarm;
};

/* On the boot CPU: sets aside what all CPUs share, unless that has been done. False if memory has run out. */
bool stage_create(void *(*allocate)(size_t size));

/* False, with the station's obstacle set and nothing to clear, if the workload cannot run here. */
bool stage_set(struct station *station, const struct workload *workload, struct stage *stage);
void stage_clear(struct station *station, const struct stage *stage);
