/* What a run needs from the firmware. Only the boot CPU calls these. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Runs on another CPU, on a stack of 40 KiB, and may call no service of the platform. */
typedef void cpu_work(void *context, unsigned cpu);

struct platform {
    /* Returns page-aligned, identity-mapped memory, or NULL. It lasts as long as the report. */
    void *(*allocate)(size_t size);

    /* Logical CPUs, numbered from 0, the boot CPU. With cpus=boot it is 1, and no other CPU is ever started. */
    unsigned cpu_count;

    /* Runs the work on all other CPUs at once and waits for them, but no longer than the time-out. */
    void (*run_on_others)(cpu_work *work, void *context, uint32_t timeout_seconds);

    /* What went wrong in that CPU's last work, such as an exception that ended it, or NULL. The member may be NULL. */
    const char *(*mishap_of)(unsigned cpu);

    uint64_t tsc_hz;
    const void *acpi_root; /* the RSDP, or NULL */

    /* Called between cases. False if the user asked to stop. */
    bool (*keep_going)(void);
};
