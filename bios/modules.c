/* The files that the loader has put in memory, which stand in for a boot volume. */
#include "bios/bios.h"

#include <string.h>

static const struct module *modules;
static size_t module_count;

void modules_adopt(const struct module *list, size_t count)
{
    modules = list;
    module_count = count;
}

static bool is_slash(char character)
{
    return character == '/' || character == '\\';
}

/*
 * Whether the string's last word is the path, or ends in a slash and the path. GRUB puts a word with blanks in
 * quotation marks; other loaders give the module's own path, and then any words that the user added.
 */
static bool module_is(struct span string, const char *path)
{
    bool is_quoted = span_ends_with(string, "\"");
    string.length -= is_quoted;
    size_t length = strlen(path);
    if (length > string.length)
        return false;
    const char *ending = string.start + string.length - length;
    for (size_t i = 0; i < length; i++)
        if (text_lower(ending[i]) != text_lower(path[i]) && !(is_slash(ending[i]) && is_slash(path[i])))
            return false;
    return ending == string.start || ending[-1] == '/' || ending[-1] == (is_quoted ? '"' : ' ');
}

enum file_status modules_read_file(const char *path, size_t size_limit, allocator *allocate, struct span *contents)
{
    (void)allocate; /* the loader has put the file in memory */
    path += strspn(path, "/\\");
    for (const struct module *module = modules; module < modules + module_count; module++) {
        if (module->string && module_is(span_trim(span_of(physical(module->string))), path)) {
            *contents = (struct span){physical(module->start), module->end - module->start};
            return contents->length > size_limit ? FILE_TOO_LARGE : FILE_DONE;
        }
    }
    return FILE_NOT_LOADED;
}
