/* The first counter's registers as plain storage. Each procedure also counts, to show that the counter is alive. */
#include "arch/hw/access.h"
#include "arch/hw/procedures/steps.h"
#include "arch/model/perfevtsel.h"

static uint64_t wrong_bits_after_write(struct rig *rig, uint64_t value)
{
    return rig_preset(rig, 0, value) ? rig_read(rig, 0) ^ rig->presets[0] : 0;
}

void write_each_count_bit(struct rig *rig)
{
    enum { WRONG_BITS, CHANGED_NEIGHBOURS, NEIGHBOUR_PATTERN = 0x1234500 };
    double *values = rig->reading->values[0];
    uint64_t wrong = 0, neighbours[WINDOW_SETTINGS] = {0};
    for (size_t i = 1; i < rig->trial->setting_count; i++)
        neighbours[i] = rig_preset(rig, i, NEIGHBOUR_PATTERN + i) ? rig_read(rig, i) : 0;
    FOR_EACH_BIT (bit, rig_counter_mask(rig, 0))
        wrong |= wrong_bits_after_write(rig, BIT(bit)) | wrong_bits_after_write(rig, ~BIT(bit));
    values[WRONG_BITS] = (double)wrong;
    for (size_t i = 1; i < rig->trial->setting_count; i++)
        values[CHANGED_NEIGHBOURS] += neighbours[i] && rig_read(rig, i) != neighbours[i];
    rig_count(rig);
}

static uint64_t announced_select_bits(const struct cpu *cpu)
{
    return (cpu_has(cpu, FACT_UMASK2) ? SELECT_UMASK2 : 0) | (cpu_has(cpu, FACT_EQUAL) ? SELECT_EQUAL : 0);
}

void write_each_control_bit(struct rig *rig)
{
    struct station *station = rig->station;
    struct named_register registers[SETTING_REGISTERS];
    rig_count(rig);
    rig_disarm(rig);
    if (!rig_driver(rig, 0)->control_bits || !setting_registers(station->cpu, &rig->trial->settings[0], registers)) {
        rig_unavailable(rig, "this counter has no control register to try");
        return;
    }
    uint32_t address = registers[0].msr.address;
    uint64_t bits = rig_driver(rig, 0)->control_bits << registers[0].shift;
    if (rig_counter(rig, 0).bank == BANK_GENERAL)
        bits |= announced_select_bits(station->cpu);
    uint64_t others = msr_read(station, address) & ~bits, wrong = 0;
    FOR_EACH_BIT (bit, bits) {
        msr_write(station, address, others | BIT(bit));
        wrong |= msr_read(station, address) ^ (others | BIT(bit));
    }
    msr_write(station, address, others);
    rig->reading->values[0][0] = (double)wrong;
}

/* The counter's IA32_PMCn, or 0 if it has none. */
static uint32_t legacy_address(const struct rig *rig)
{
    struct counter counter = rig_counter(rig, 0);
    return counter.bank == BANK_GENERAL && counter.index < LEGACY_COUNTERS ? MSR_PMC0 + counter.index : 0;
}

/* EDX holds other bits than the sign of EAX, and must be ignored. */
void write_through_legacy_address(struct rig *rig)
{
    enum { NEGATIVE, POSITIVE, RANGE };
    double *values = rig->reading->values[0];
    if (!legacy_address(rig)) {
        rig_unavailable(rig, "this counter has no IA32_PMC register");
        return;
    }
    rig_count(rig);
    msr_command(rig->station, legacy_address(rig), UINT64_C(0x0080000000));
    values[NEGATIVE] = (double)rig_read(rig, 0);
    msr_command(rig->station, legacy_address(rig), UINT64_C(0x5a7fffffff));
    values[POSITIVE] = (double)rig_read(rig, 0);
    values[RANGE] = (double)rig_counter_mask(rig, 0) + 1;
}

/* The counter starts high, so that every bit of each path matters. */
void read_by_each_path(struct rig *rig)
{
    enum { RDMSR, RDPMC, LEGACY };
    double *values = rig->reading->values[0];
    uint32_t index = rig_driver(rig, 0)->rdpmc_base + rig_counter(rig, 0).index;
    rig_zero(rig);
    if (!rig_preset(rig, 0, -UINT64_C(0x5a5a5a5a))) {
        rig_unavailable(rig, "this counter cannot be written");
        return;
    }
    rig_arm(rig, ARM_PLAIN);
    rig_run(rig, rig->trial->length);
    uint64_t by_rdpmc = pmc_read(rig->station, index);
    values[RDMSR] = (double)rig_read(rig, 0);
    values[RDPMC] = (double)by_rdpmc;
    values[LEGACY] = legacy_address(rig) ? (double)msr_read(rig->station, legacy_address(rig)) : __builtin_nan("");
}

/* Writes through the alias only if reading agrees: a wrong alias may lead to a register of firmware's. */
static uint64_t wrong_bits_at(struct rig *rig, uint32_t alias, uint64_t (*read)(struct station *, struct counter),
                              uint64_t flipped)
{
    uint64_t value = read(rig->station, rig_counter(rig, 0)), wrong = msr_read(rig->station, alias) ^ value;
    if (wrong)
        return wrong;
    msr_command(rig->station, alias, value ^ flipped);
    wrong =
        (read(rig->station, rig_counter(rig, 0)) ^ value ^ flipped) | (msr_read(rig->station, alias) ^ value ^ flipped);
    msr_command(rig->station, alias, value);
    return wrong;
}

void use_each_address(struct rig *rig)
{
    enum { WRONG_COUNT_BITS, WRONG_CONTROL_BITS };
    const struct driver *driver = rig_driver(rig, 0);
    double *values = rig->reading->values[0];
    struct counter_addresses aliases = {0};
    if (driver->aliases && cpu_has(rig->station->cpu, FACT_REGISTER_ALIASES))
        aliases = driver->aliases(rig_counter(rig, 0));
    if (!aliases.count) {
        rig_unavailable(rig, "this counter has no second address");
        return;
    }
    rig_count(rig);
    values[WRONG_COUNT_BITS] = (double)wrong_bits_at(rig, aliases.count, driver->read, rig_counter_mask(rig, 0));
    if (aliases.control)
        values[WRONG_CONTROL_BITS] = (double)wrong_bits_at(rig, aliases.control, driver->read_control, SELECT_CODE);
}
