#include "core/decode.h"

#include <string.h>

enum { REPLACEMENT = 0xfffd, LONGEST_PER_UNIT = 3 };

static char *put_character(char *out, uint32_t character)
{
    static const uint8_t lead[] = {0x00, 0xc0, 0xe0, 0xf0};
    if (character == 0 || (character >= 0xd800 && character < 0xe000))
        character = REPLACEMENT;
    unsigned rest = (unsigned)((character >= 0x80) + (character >= 0x800) + (character >= 0x10000));
    *out++ = (char)(lead[rest] | character >> 6 * rest);
    while (rest--)
        *out++ = (char)(0x80 | (character >> 6 * rest & 0x3f));
    return out;
}

static char *from_utf16(struct arena *arena, const uint8_t *bytes, size_t size, bool big_endian)
{
    char *text = arena_take(arena, size / 2 + 2, LONGEST_PER_UNIT), *out = text;
    for (size_t at = 0; text && at < size; at += 2) {
        uint32_t units[2] = {0, 0};
        for (size_t i = 0, first = at; i < 2 && first + 1 < size; i++, first += 2)
            units[i] = (uint32_t)(bytes[first + !big_endian] << 8 | bytes[first + big_endian]);
        if (units[0] >> 10 == 0xd800 >> 10 && units[1] >> 10 == 0xdc00 >> 10) {
            units[0] = 0x10000 + ((units[0] & 0x3ff) << 10 | (units[1] & 0x3ff));
            at += 2;
        }
        out = put_character(out, units[0]);
    }
    return text;
}

static char *from_utf8(struct arena *arena, const uint8_t *bytes, size_t size)
{
    if (!size || !memchr(bytes, 0, size))
        return arena_copy(arena, (struct span){size ? (const char *)bytes : "", size});
    size_t length = size;
    for (size_t at = 0; at < size; at++)
        length += bytes[at] ? 0 : LONGEST_PER_UNIT;
    char *text = ARENA_NEW(arena, char, length + 1), *out = text;
    for (size_t at = 0; text && at < size; at++) {
        if (bytes[at])
            *out++ = (char)bytes[at];
        else
            out = put_character(out, REPLACEMENT);
    }
    return text;
}

char *decode_text(struct arena *arena, const void *bytes, size_t size)
{
    const uint8_t *start = bytes;
    if (size >= 2 && (memcmp(start, "\xff\xfe", 2) == 0 || memcmp(start, "\xfe\xff", 2) == 0))
        return from_utf16(arena, start + 2, size - 2, start[0] == 0xfe);
    size_t mark = size >= 3 && memcmp(start, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    return from_utf8(arena, start + mark, size - mark);
}

char *decode_utf16(struct arena *arena, const uint16_t *units, size_t count)
{
    return from_utf16(arena, (const uint8_t *)units, count * sizeof *units, false);
}
