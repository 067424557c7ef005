#include "arch/hw/station.h"

#include "arch/hw/access.h"

struct station *station_create(const struct platform *platform, struct cpu *cpu)
{
    uint8_t *memory = platform->allocate(SCRATCH_SIZE + DEBUG_STORE_SIZE + sizeof(struct station));
    if (!memory)
        return NULL;
    struct station *station = (struct station *)(memory + SCRATCH_SIZE + DEBUG_STORE_SIZE);
    station->cpu = cpu;
    station->acpi_root = platform->acpi_root;
    station->scratch = memory;
    station->debug_store = memory + SCRATCH_SIZE;
    traps_create(&station->traps);
    return station;
}

void station_enter(struct station *station)
{
    station->fault[0] = '\0';
    station->obstacle = NULL;
    traps_enter(&station->traps);
    uint64_t apic_base;
    station->apic = apic_at(msr_try_read(station, MSR_APIC_BASE, &apic_base) ? apic_base : 0);
    pmi_enter(station);
}

static void put_registers_back(void *context)
{
    struct station *station = context;
    pmi_disarm(station);
    journal_restore(station);
    pmi_leave(station);
    apic_restore(&station->apic);
}

void station_leave(struct station *station)
{
    put_registers_back(station);
    traps_leave(&station->traps);
}

void station_evacuate(struct station *station)
{
    (void)traps_try(&station->traps, put_registers_back, station);
    traps_leave(&station->traps);
}

bool station_guard(struct station *station, void (*work)(void *context), void *context)
{
    if (traps_try(&station->traps, work, context))
        return true;
    station_note_fault(station, "%s at address %#llx", exception_name(station->traps.exception),
                       (unsigned long long)station->traps.exception_address);
    return false;
}

void station_note_fault(struct station *station, const char *format, ...)
{
    if (station->fault[0])
        return;
    va_list arguments;
    va_start(arguments, format);
    text_vformat(station->fault, sizeof station->fault, format, arguments);
    va_end(arguments);
}
