/* The date, from the CMOS clock. */
#include "arch/hw/board/io.h"
#include "bios/bios.h"

enum { CMOS_INDEX = 0x70, CMOS_DATA = 0x71, CMOS_STATUS_A = 0x0a, CMOS_STATUS_B = 0x0b };
enum { CMOS_SECOND = 0, CMOS_MINUTE = 2, CMOS_HOUR = 4, CMOS_DAY = 7, CMOS_MONTH = 8, CMOS_YEAR = 9 };
enum { UPDATING = 0x80, HOURS_24 = 0x02, BINARY = 0x04, AFTERNOON = 0x80, UPDATE_MICROSECONDS = 3000 };

static uint8_t read_cmos(uint8_t index)
{
    port_write8(CMOS_INDEX, index);
    return port_read8(CMOS_DATA);
}

static unsigned from_cmos(uint8_t value, uint8_t format)
{
    return format & BINARY ? value : (value >> 4) * 10U + (value & 0xf);
}

bool clock_read(struct date *date)
{
    if (read_cmos(CMOS_STATUS_A) & UPDATING)
        timer_wait(UPDATE_MICROSECONDS);
    uint8_t format = read_cmos(CMOS_STATUS_B), hour = read_cmos(CMOS_HOUR);
    *date = (struct date){
        .year = 2000 + from_cmos(read_cmos(CMOS_YEAR), format),
        .month = from_cmos(read_cmos(CMOS_MONTH), format),
        .day = from_cmos(read_cmos(CMOS_DAY), format),
        .hour = from_cmos(hour & (uint8_t)~AFTERNOON, format),
        .minute = from_cmos(read_cmos(CMOS_MINUTE), format),
        .second = from_cmos(read_cmos(CMOS_SECOND), format),
    };
    if (!(format & HOURS_24))
        date->hour = date->hour % 12 + (hour & AFTERNOON ? 12 : 0);
    return date->month >= 1 && date->month <= 12;
}
