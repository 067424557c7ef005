#include "host/catalog/spelling.h"

/* Whether one wrong, missing or extra character, or two that are swapped, turns one into the other. */
static bool is_one_slip_apart(struct span left, struct span right)
{
    size_t shorter = MIN(left.length, right.length), longer = MAX(left.length, right.length), head = 0, tail = 0;
    if (longer - shorter > 1)
        return false;
    while (head < shorter && text_lower(left.start[head]) == text_lower(right.start[head]))
        head++;
    while (head + tail < shorter &&
           text_lower(left.start[left.length - 1 - tail]) == text_lower(right.start[right.length - 1 - tail]))
        tail++;
    size_t differing = longer - head - tail;
    return differing == 1 ||
           (differing == 2 && longer == shorter && text_lower(left.start[head]) == text_lower(right.start[head + 1]) &&
            text_lower(left.start[head + 1]) == text_lower(right.start[head]));
}

static bool has_key(const struct vendor_field *layout, const char *key)
{
    while (layout->key && !span_is(span_of(key), layout->key))
        layout++;
    return layout->key;
}

bool spelling_check(const struct item *item, const struct vendor_field *layout, const char *absent)
{
    struct span wanted = span_of(absent);
    JSON_FOR_EACH(member, item->object)
    {
        if (is_one_slip_apart((struct span){member->key, member->key_length}, wanted) && !has_key(layout, member->key))
            return json_fail(item->error, item->file, member, 0, "unknown key '%s'; is it meant to be %s?", member->key,
                             absent);
    }
    return true;
}
