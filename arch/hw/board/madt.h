/* The CPUs in ACPI's table of interrupt controllers. */
#pragma once

#include "arch/hw/board/acpi.h"

/*
 * The first ID is the boot CPU's, and is given. Adds those of the other enabled CPUs, in the table's order, and returns
 * how many there are in all.
 */
unsigned madt_list_cpus(const struct acpi_table *madt, uint32_t *apic_ids, unsigned capacity);
