/* Reset and power-off, by ACPI 6.5, sections 4.8.3.2, 4.8.4.6 and 5.2.9. */
#include "arch/hw/board/io.h"
#include "bios/bios.h"
#include "bios/tables.h"

#include <string.h>

enum fadt_offset {
    DSDT = 40,
    SMI_COMMAND = 48,
    ACPI_ENABLE = 52,
    PM1A_CONTROL = 64,
    PM1B_CONTROL = 68,
    FLAGS = 112,
    RESET_SPACE = 116,
    RESET_ADDRESS = 120,
    RESET_VALUE = 128,
    WIDE_DSDT = 140,
};

enum { HAS_RESET_REGISTER = 1 << 10, SPACE_IO = 1 };
enum { SCI_ENABLED = 1, SLEEP_TYPE_SHIFT = 10, SLEEP_TYPE_MASK = 7, SLEEP_ENABLE = 1 << 13 };
enum { AML_BYTE = 0x0a, AML_PACKAGE = 0x12, LONGEST_S5_START = 14 };
enum { KEYBOARD_COMMAND = 0x64, PULSE_RESET = 0xfe, RESET_CONTROL = 0xcf9, HARD_RESET = 0x02, RESET_NOW = 0x04 };
enum { PATIENCE_MICROSECONDS = 500000 };

void power_reboot(void)
{
    const struct acpi_table *fadt = acpi_find(acpi_find_root(), "FACP", 0);
    if (fadt && (acpi_field(fadt, FLAGS, 4) & HAS_RESET_REGISTER) && acpi_field(fadt, RESET_SPACE, 1) == SPACE_IO) {
        port_write8((uint16_t)acpi_field(fadt, RESET_ADDRESS, 2), (uint8_t)acpi_field(fadt, RESET_VALUE, 1));
        timer_wait(PATIENCE_MICROSECONDS);
    }
    port_write8(KEYBOARD_COMMAND, PULSE_RESET);
    timer_wait(PATIENCE_MICROSECONDS);
    port_write8(RESET_CONTROL, HARD_RESET);
    port_write8(RESET_CONTROL, HARD_RESET | RESET_NOW);
    timer_wait(PATIENCE_MICROSECONDS);
}

/* Finds Name(_S5, Package() {a, b, ...}) without running the table's code. Zero and One are their own opcodes. */
static bool find_sleep_types(const struct acpi_table *table, unsigned types[2])
{
    for (size_t i = 0; table && sizeof *table + i + LONGEST_S5_START <= table->length; i++) {
        const uint8_t *at = table->body + i;
        if (memcmp(at, "_S5_", 4) != 0 || at[4] != AML_PACKAGE)
            continue;
        at += 5;
        at += 1 + (*at >> 6); /* the package's length */
        at++;                 /* its number of elements */
        for (unsigned block = 0; block < 2; block++) {
            at += *at == AML_BYTE;
            types[block] = *at++ & SLEEP_TYPE_MASK;
        }
        return true;
    }
    return false;
}

static void take_over_from_bios(const struct acpi_table *fadt, uint16_t control)
{
    uint16_t command = (uint16_t)acpi_field(fadt, SMI_COMMAND, 2);
    if (!command || (port_read16(control) & SCI_ENABLED))
        return;
    port_write8(command, (uint8_t)acpi_field(fadt, ACPI_ENABLE, 1));
    struct stopwatch stopwatch = stopwatch_start();
    while (!(port_read16(control) & SCI_ENABLED) && stopwatch_microseconds(&stopwatch) < PATIENCE_MICROSECONDS)
        __builtin_ia32_pause();
}

void power_off(void)
{
    const struct acpi_table *fadt = acpi_find(acpi_find_root(), "FACP", 0), *ssdt;
    if (!fadt)
        return;
    unsigned types[2];
    bool found = find_sleep_types(acpi_table_at(acpi_field(fadt, WIDE_DSDT, 8)), types) ||
                 find_sleep_types(acpi_table_at(acpi_field(fadt, DSDT, 4)), types);
    for (unsigned i = 0; !found && (ssdt = acpi_find(acpi_find_root(), "SSDT", i)); i++)
        found = find_sleep_types(ssdt, types);
    uint16_t controls[2] = {(uint16_t)acpi_field(fadt, PM1A_CONTROL, 2), (uint16_t)acpi_field(fadt, PM1B_CONTROL, 2)};
    if (!found || !controls[0])
        return;
    take_over_from_bios(fadt, controls[0]);
    for (unsigned block = 0; block < 2 && controls[block]; block++) {
        unsigned kept = port_read16(controls[block]) & ~((unsigned)SLEEP_TYPE_MASK << SLEEP_TYPE_SHIFT);
        port_write16(controls[block], (uint16_t)(kept | types[block] << SLEEP_TYPE_SHIFT | SLEEP_ENABLE));
    }
    timer_wait(PATIENCE_MICROSECONDS);
}
