/* Time, from channel 2 of the 8254 interval timer. */
#include "arch/hw/board/io.h"
#include "bios/bios.h"

enum { CHANNEL_2 = 0x42, TIMER_COMMAND = 0x43, SYSTEM_CONTROL = 0x61, TIMER_HZ = 1193182 };
enum { LATCH_CHANNEL_2 = 0x80, CHANNEL_2_RATE_GENERATOR = 0xb4, GATE = 0x01, NMI_MASKS = 0x0c };

/* Chipsets can stop the timer's clock. After this many equal readings each counts as a tick, so that waits end. */
enum { STANDING_LIMIT = 10000 };

void timer_prepare(void)
{
    /* The gate opens, and the speaker stays off. A count of 0 is the full 65536. */
    port_write8(SYSTEM_CONTROL, (port_read8(SYSTEM_CONTROL) & NMI_MASKS) | GATE);
    port_write8(TIMER_COMMAND, CHANNEL_2_RATE_GENERATOR);
    port_write8(CHANNEL_2, 0);
    port_write8(CHANNEL_2, 0);
}

static uint16_t read_count(void)
{
    port_write8(TIMER_COMMAND, LATCH_CHANNEL_2);
    uint8_t low = port_read8(CHANNEL_2);
    return (uint16_t)(port_read8(CHANNEL_2) << 8 | low);
}

struct stopwatch stopwatch_start(void)
{
    return (struct stopwatch){.last = read_count()};
}

uint64_t stopwatch_microseconds(struct stopwatch *stopwatch)
{
    uint16_t count = read_count(), ticks = (uint16_t)(stopwatch->last - count);
    stopwatch->standing = ticks ? 0 : stopwatch->standing + 1;
    stopwatch->ticks += ticks + (stopwatch->standing > STANDING_LIMIT ? 1U : 0U);
    stopwatch->last = count;
    return stopwatch->ticks * 1000000 / TIMER_HZ;
}

void timer_wait(uint64_t microseconds)
{
    for (struct stopwatch stopwatch = stopwatch_start(); stopwatch_microseconds(&stopwatch) < microseconds;)
        __builtin_ia32_pause();
}
