#include "arch/hw/drivers/netburst.h"

#include "arch/hw/access.h"
#include "arch/model/netburst.h"
#include "arch/model/netburst_wiring.h"
#include "arch/model/perfevtsel.h"

enum { MISC_PERFMON_AVAILABLE = 7 };

/* Nothing enumerates these registers, and later families have others at their addresses. No hypervisor offers them. */
static void probe(struct station *station, bool take_counters)
{
    struct cpu *cpu = station->cpu;
    uint64_t value;
    if (cpu_core_bank(cpu) != BANK_NETBURST || !cpu_is(cpu, "netburst") || !cpu_has(cpu, FACT_BARE_METAL) ||
        !msr_try_read(station, MSR_MISC_ENABLE, &value) || !has_bit(value, MISC_PERFMON_AVAILABLE))
        return;
    struct counter_bank *bank = &cpu->banks[BANK_NETBURST];
    *bank = (struct counter_bank){.present = low_bits(NETBURST_COUNTERS), .width = NETBURST_WIDTH};
    cpu->facts[FACT_OVERFLOW_STATUS] = 1;
    /* A running counter takes its row with it: the others there would write the ESCR that it reads. */
    for (unsigned index = 0; !take_counters && index < NETBURST_COUNTERS; index++)
        if (msr_try_read(station, MSR_NETBURST_CCCR0 + index, &value) && value & CCCR_STARTERS)
            bank->firmware |= netburst_row_of(index);
}

static void clear_if_set(struct station *station, uint32_t address)
{
    uint64_t value;
    if (address && msr_try_read(station, address, &value) && value)
        msr_write(station, address, 0);
}

/*
 * A counter that was left running can interrupt, and an ESCR that was left tagging marks our uops. This waits for the
 * first measurement, since a thread that only assists its sibling must leave their common registers alone.
 */
static void clear_leftovers(struct station *station)
{
    const struct counter_bank *bank = &station->cpu->banks[BANK_NETBURST];
    uint64_t ours = station->cleared_leftovers ? 0 : cpu_free_counters(station->cpu, BANK_NETBURST);
    station->cleared_leftovers = true;
    FOR_EACH_BIT (index, ours)
        clear_if_set(station, MSR_NETBURST_CCCR0 + index);
    if (ours == bank->present)
        clear_if_set(station, MSR_REPLAY_ENABLE);
    for (uint64_t rest = ours; rest; rest &= ~netburst_row_of(lowest_bit(rest)))
        for (unsigned select = 0; select < ESCR_SELECTS; select++)
            clear_if_set(station, netburst_escr(station->cpu, lowest_bit(rest), select).address);
}

static void enter(struct station *station)
{
    station->cleared_leftovers = false;
}

static uint32_t cccr_address(struct counter counter)
{
    return MSR_NETBURST_CCCR0 + counter.index;
}

/*
 * The write that clears a CCCR's enable also overwrites its overflow flag. Where the flag matters the counter stays
 * enabled, and the window switches its ESCR between the event and none.
 */
static void arm(struct station *station, const struct setting *setting, enum arming arming, struct window *window)
{
    struct msr_value escr = setting->shared[0];
    uint32_t address = cccr_address(setting->counter);
    uint64_t cccr = setting->control | (arming == ARM_INTERRUPT ? CCCR_INTERRUPT(station->cpu->thread) : 0);
    cccr &= arming == ARM_LOCAL_OFF ? ~CCCR_STARTERS : UINT64_MAX;
    for (size_t i = 1; i < SHARED_REGISTERS && setting->shared[i].address; i++)
        msr_write(station, setting->shared[i].address, setting->shared[i].value);

    if (window->keeps_overflow_flags && !(cccr & CCCR_COMPLEMENT)) {
        msr_write(station, escr.address, 0);
        msr_write(station, address, cccr);
        window_add_switch(window, escr.address, 0, escr.value);
        return;
    }
    if (window->keeps_overflow_flags)
        station->obstacle = "only a write that clears its overflow flag stops a counter with cmpl";
    msr_write(station, escr.address, escr.value);
    msr_write(station, address, cccr & ~CCCR_STARTERS);
    if (arming == ARM_NO_RINGS) /* in the window, where a counter that shares the ESCR cannot undo it */
        window_add_switch(window, escr.address, escr.value & ~ESCR_RINGS, 0);
    window_add_switch(window, address, cccr & ~CCCR_STARTERS, cccr);
}

/* One write clears the enable and the flag: a flag that outlasts the enable holds the interrupt asserted. */
static void disarm(struct station *station, const struct setting *setting)
{
    msr_write(station, cccr_address(setting->counter), 0);
    for (size_t i = 0; i < SHARED_REGISTERS && setting->shared[i].address; i++)
        msr_write(station, setting->shared[i].address, 0);
}

static uint64_t read_control(struct station *station, struct counter counter)
{
    return msr_read(station, cccr_address(counter)) & ~CCCR_OVERFLOW;
}

static uint64_t read_count(struct station *station, struct counter counter)
{
    return msr_read(station, MSR_NETBURST_COUNTER0 + counter.index);
}

/*
 * Erratum N15: a write can land too high. Intel's cure is to write with no event selected and the comparison off; Linux
 * found that it takes a second write. This does both.
 */
static bool write_count(struct station *station, struct counter counter, uint64_t value)
{
    clear_leftovers(station);
    uint32_t address = MSR_NETBURST_COUNTER0 + counter.index;
    uint64_t cccr = msr_read(station, cccr_address(counter));
    uint32_t escr_address = netburst_escr(station->cpu, counter.index, (unsigned)bits_of(cccr, 15, 13)).address;
    uint64_t escr = escr_address ? msr_read(station, escr_address) : 0;
    if (escr)
        msr_write(station, escr_address, 0);
    if (cccr & CCCR_COMPARE)
        msr_write(station, cccr_address(counter), cccr & ~CCCR_COMPARE);

    msr_save_for_double_write(station, address);
    msr_write(station, address, value);
    msr_write(station, address, value);

    if (cccr & CCCR_COMPARE)
        msr_write(station, cccr_address(counter), cccr);
    if (escr)
        msr_write(station, escr_address, escr);
    return true;
}

static bool take_overflow(struct station *station, struct counter counter)
{
    uint64_t cccr = msr_read(station, cccr_address(counter));
    if (cccr & CCCR_OVERFLOW)
        msr_write(station, cccr_address(counter), cccr & ~CCCR_OVERFLOW);
    return cccr & CCCR_OVERFLOW;
}

const struct driver netburst_driver = {
    .probe = probe,
    .enter = enter,
    .arm = arm,
    .disarm = disarm,
    .read_control = read_control,
    .read = read_count,
    .write = write_count,
    .take_overflow = take_overflow,
    .control_bits = CCCR_ENABLE | CCCR_SELECT | CCCR_ALWAYS_TRUE | CCCR_EDGE | CCCR_FORCE_OVERFLOW | CCCR_INTERRUPT(0) |
                    CCCR_CASCADE,
};
