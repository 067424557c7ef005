/* What a loader hands over: memory, a command line and files (Multiboot specification 0.6.96, section 3.3). */
#include "bios/bios.h"

#include <string.h>

enum { HAS_SIZES = 1 << 0, HAS_COMMAND_LINE = 1 << 2, HAS_MODULES = 1 << 3, HAS_MAP = 1 << 6, HAS_LOADER = 1 << 9 };
enum { RANGE_AVAILABLE = 1, KIB = 1024, UPPER_MEMORY = 1024 * KIB };

struct __attribute__((packed)) map_entry {
    uint32_t size; /* of what follows */
    uint64_t start, length;
    uint32_t type;
};

struct multiboot_information {
    uint32_t flags, lower_kib, upper_kib, boot_device, command_line;
    uint32_t module_count, modules;
    uint32_t symbols[4];
    uint32_t map_size, map;
    uint32_t drives_size, drives, configuration, loader_name;
};

/* From the linker script. */
extern const char image_start[], image_end[];

static void add_mapped_memory(const struct multiboot_information *information)
{
    /* Maps with overlapping entries exist, so all that is available goes in before anything is taken out. */
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t at = 0; at + sizeof(struct map_entry) <= information->map_size;) {
            const struct map_entry *entry = physical(information->map + at);
            if (pass == 0 && entry->type == RANGE_AVAILABLE)
                pages_add(entry->start, entry->length);
            else if (pass == 1 && entry->type != RANGE_AVAILABLE)
                pages_reserve(entry->start, entry->length);
            at += entry->size + (uint32_t)sizeof entry->size;
        }
    }
}

static char *keep_string(uint32_t address)
{
    char *text = physical(address);
    pages_reserve(address, strlen(text) + 1);
    return text;
}

/* GRUB puts a backslash before each backslash and apostrophe of a command's words. */
static char *keep_words(uint32_t address, const char *loader)
{
    char *words = keep_string(address), *out = words;
    if (!span_starts_with(span_of(loader), "GRUB "))
        return words;
    for (const char *in = words; *in; in++) {
        in += in[0] == '\\' && (in[1] == '\\' || in[1] == '\'');
        *out++ = *in;
    }
    *out = '\0';
    return words;
}

static void adopt_modules(const struct multiboot_information *information, const char *loader)
{
    const struct module *modules = physical(information->modules);
    pages_reserve(information->modules, information->module_count * sizeof *modules);
    for (const struct module *module = modules; module < modules + information->module_count; module++) {
        pages_reserve(module->start, module->end - module->start);
        if (module->string)
            (void)keep_words(module->string, loader);
    }
    modules_adopt(modules, information->module_count);
}

const char *multiboot_adopt(const struct multiboot_information *information, const char **loader)
{
    if (information->flags & HAS_MAP) {
        add_mapped_memory(information);
    } else if (information->flags & HAS_SIZES) {
        pages_add(0, (uint64_t)information->lower_kib * KIB);
        pages_add(UPPER_MEMORY, (uint64_t)information->upper_kib * KIB);
    }
    pages_reserve((uintptr_t)image_start, (uintptr_t)image_end - (uintptr_t)image_start);
    *loader = information->flags & HAS_LOADER ? keep_string(information->loader_name) : "a Multiboot loader";
    if (information->flags & HAS_MODULES)
        adopt_modules(information, *loader);
    return information->flags & HAS_COMMAND_LINE ? keep_words(information->command_line, *loader) : "";
}
