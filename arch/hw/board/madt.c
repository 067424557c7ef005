#include "arch/hw/board/madt.h"

#include <stdbool.h>

/* ACPI 6.5, sections 5.2.12.2 and 5.2.12.12. A CPU that is only "online capable" is not there yet. */
enum { FIRST_ENTRY = 44, LOCAL_APIC = 0, LOCAL_X2APIC = 9, ENABLED = 1, FIRST_WIDE_ID = 0xff };

struct entry {
    size_t end;
    bool is_x2apic;
    uint32_t id;
};

/* Moves on to the next entry of an enabled CPU. False if there is none. */
static bool next_cpu(const struct acpi_table *madt, struct entry *entry)
{
    for (size_t length; (length = (size_t)acpi_field(madt, entry->end + 1, 1));) {
        size_t at = entry->end;
        uint64_t type = acpi_field(madt, at, 1);
        bool is_x2apic = type == LOCAL_X2APIC;
        uint64_t id = is_x2apic ? acpi_field(madt, at + 4, 4) : acpi_field(madt, at + 3, 1);
        uint64_t flags = acpi_field(madt, at + (is_x2apic ? 8 : 4), 4);
        *entry = (struct entry){at + length, is_x2apic, (uint32_t)id};
        if ((is_x2apic || type == LOCAL_APIC) && flags & ENABLED && id != (is_x2apic ? UINT32_MAX : UINT8_MAX))
            return true;
    }
    return false;
}

static bool has_xapic_entries(const struct acpi_table *madt)
{
    for (struct entry entry = {.end = FIRST_ENTRY}; next_cpu(madt, &entry);)
        if (!entry.is_x2apic)
            return true;
    return false;
}

static bool is_listed(const uint32_t *ids, unsigned count, uint32_t id)
{
    while (count && ids[count - 1] != id)
        count--;
    return count > 0;
}

unsigned madt_list_cpus(const struct acpi_table *madt, uint32_t *apic_ids, unsigned capacity)
{
    /* Where both kinds of entry are used, an x2APIC entry with a small ID is a stray. Linux ignores it too. */
    uint32_t lowest_x2apic_id = has_xapic_entries(madt) ? FIRST_WIDE_ID : 0;
    unsigned count = 1;
    for (struct entry entry = {.end = FIRST_ENTRY}; count < capacity && next_cpu(madt, &entry);)
        if ((!entry.is_x2apic || entry.id >= lowest_x2apic_id) && !is_listed(apic_ids, count, entry.id))
            apic_ids[count++] = entry.id;
    return count;
}
