/* The VGA's text mode, in which a Multiboot loader leaves the screen. */
#include "arch/hw/board/io.h"
#include "bios/bios.h"

#include <string.h>

enum { COLUMNS = 80, ROWS = 25, CELLS = COLUMNS * ROWS, TEXT_MEMORY = 0xb8000, BLANK = COLOUR_PLAIN << 8 | ' ' };
enum { CRTC_INDEX = 0x3d4, CURSOR_HIGH = 0x0e, CURSOR_LOW = 0x0f };

/* Video memory is slow to read and to write, so text is laid out here, and what changed is copied once. */
static uint16_t cells[CELLS];
static unsigned cursor;
static enum colour current_colour = COLOUR_PLAIN;

static void show(unsigned first, unsigned limit)
{
    memcpy(physical(TEXT_MEMORY + first * sizeof *cells), cells + first, (limit - first) * sizeof *cells);
    port_write16(CRTC_INDEX, (uint16_t)((cursor & 0xff00) | CURSOR_HIGH));
    port_write16(CRTC_INDEX, (uint16_t)(cursor << 8 | CURSOR_LOW));
}

static void blank_from(unsigned first)
{
    for (cursor = first; first < CELLS; first++)
        cells[first] = BLANK;
}

void screen_write(const char *text, size_t length)
{
    unsigned first = cursor, limit = cursor;
    for (size_t i = 0; i < length; i++) {
        if (text[i] == '\r')
            cursor -= cursor % COLUMNS;
        else if (text[i] == '\n')
            cursor += COLUMNS;
        else if (text[i] == '\b')
            cursor -= cursor > 0;
        else
            cells[cursor++] = (uint16_t)(current_colour << 8 | (uint8_t)text[i]);
        if (cursor >= CELLS) {
            memmove(cells, cells + COLUMNS, (CELLS - COLUMNS) * sizeof *cells);
            blank_from(CELLS - COLUMNS);
            first = 0;
            limit = CELLS;
        }
        first = cursor < first ? cursor : first;
        limit = cursor > limit ? cursor : limit;
    }
    show(first, limit);
}

void screen_set_colour(enum colour colour)
{
    current_colour = colour;
}

void screen_clear(void)
{
    blank_from(0);
    show(0, CELLS);
}
