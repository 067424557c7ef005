/* The 8042 keyboard controller, which a BIOS also imitates for USB keyboards. It gives scan code set 1. */
#include "arch/hw/board/io.h"
#include "bios/bios.h"

enum { DATA_PORT = 0x60, STATUS_PORT = 0x64, HAS_BYTE = 0x01, FROM_MOUSE = 0x20, NO_CONTROLLER = 0xff };
enum { LEFT_SHIFT = 0x2a, RIGHT_SHIFT = 0x36, UP = 0x48, PAGE_UP = 0x49, DOWN = 0x50, PAGE_DOWN = 0x51 };
enum { RELEASED = 0x80, BYTE_LIMIT = 32 };

/* The US layout. */
static const char plain[] = "\0\0331234567890-=\b\tqwertyuiop[]\r\0asdfghjkl;'`\0\\zxcvbnm,./\0*\0 ";
static const char shifted[] = "\0\033!@#$%^&*()_+\b\tQWERTYUIOP{}\r\0ASDFGHJKL:\"~\0|ZXCVBNM<>?\0*\0 ";
_Static_assert(sizeof plain == sizeof shifted, "both layouts have every key");

static bool shift_is_down;

static int translate(uint8_t code)
{
    if ((code & ~RELEASED) == LEFT_SHIFT || (code & ~RELEASED) == RIGHT_SHIFT)
        shift_is_down = !(code & RELEASED);
    if (code == UP || code == PAGE_UP)
        return KEY_UP;
    if (code == DOWN || code == PAGE_DOWN)
        return KEY_DOWN;
    return code < sizeof plain ? (shift_is_down ? shifted : plain)[code] : KEY_NONE;
}

int keyboard_read_key(void)
{
    int key = KEY_NONE;
    for (unsigned i = 0; i < BYTE_LIMIT && key == KEY_NONE; i++) {
        uint8_t status = port_read8(STATUS_PORT);
        if (status == NO_CONTROLLER || !(status & HAS_BYTE))
            break;
        uint8_t code = port_read8(DATA_PORT);
        if (!(status & FROM_MOUSE))
            key = translate(code);
    }
    return key;
}
