#include "core/app/report_files.h"

#include "core/app/inputs.h"
#include "core/app/memory.h"

#include <string.h>

enum { BUFFER_SIZE = 128 * 1024, LONGEST_NAME_PART = 20, HIGHEST_NUMBER = 9999 };

static const char folder[] = "reports";

static const struct {
    enum report_format format;
    const char *extension;
} kinds[REPORT_FILE_COUNT] = {{REPORT_JSON, "json"}, {REPORT_TEXT, "txt"}};

static void flush(void *context)
{
    struct report_file *file = context;
    struct report_files *all = file->all;
    if (file->length && all->status == FILE_DONE)
        all->status =
            all->firmware->write_file(file->handle, file->position, (struct span){file->buffer, file->length});
    file->position += file->length;
    file->length = 0;
}

static void append(void *context, const char *bytes, size_t length)
{
    struct report_file *file = context;
    while (length) {
        size_t piece = length < BUFFER_SIZE - file->length ? length : BUFFER_SIZE - file->length;
        memcpy(file->buffer + file->length, bytes, piece);
        file->length += piece;
        bytes += piece;
        length -= piece;
        if (file->length == BUFFER_SIZE)
            flush(file);
    }
}

static void step_back(void *context, size_t length)
{
    struct report_file *file = context;
    size_t buffered = length < file->length ? length : file->length;
    file->length -= buffered;
    file->position -= length - buffered;
}

/* Boards are often sold with a placeholder where a name or a serial number should be. */
static bool says_something(const char *text)
{
    return text && !glob_list_matches("to?be?filled*,default?string,system?product*,system?serial*,not?specified,"
                                      "not?applicable,none,n/a,0123456789*,123456789*",
                                      text);
}

/* Keeps letters and digits, and puts one hyphen for each run of anything else. */
static void add_name_part(char *stem, size_t size, const char *text)
{
    bool gap = true;
    for (size_t limit = strlen(stem) + LONGEST_NAME_PART; *text && strlen(stem) < limit; text++) {
        bool kept = text_is_letter(*text) || text_is_digit(*text);
        if (kept)
            text_append(stem, size, "%s%c", gap && stem[0] ? "-" : "", *text);
        gap = !kept;
    }
}

static void name_machine(const struct report_identity *identity, char *stem, size_t size)
{
    stem[0] = '\0';
    if (says_something(identity->system_product))
        add_name_part(stem, size, identity->system_product);
    else if (says_something(identity->board_product))
        add_name_part(stem, size, identity->board_product);
    if (says_something(identity->system_serial))
        add_name_part(stem, size, identity->system_serial);
    else if (identity->system_uuid)
        add_name_part(stem, size, strrchr(identity->system_uuid, '-'));
    if (!stem[0])
        add_name_part(stem, size, "machine");
}

/* Whether a file of any kind has this name. Asking for none of a file's bytes only tells whether it is there. */
static bool name_is_taken(const struct report_files *files)
{
    for (size_t i = 0; i < REPORT_FILE_COUNT; i++) {
        char path[sizeof folder + REPORT_NAME_SIZE + sizeof "\\.json"];
        struct span contents;
        text_format(path, sizeof path, "\\%s\\%s.%s", folder, files->name, kinds[i].extension);
        enum file_status status = files->firmware->read_file(path, 0, memory_for_run, &contents);
        if (status == FILE_DONE || status == FILE_TOO_LARGE)
            return true;
    }
    return false;
}

static enum file_status create(struct report_files *files, struct arena *arena)
{
    struct report_file *file = &files->files[files->count];
    char name[REPORT_NAME_SIZE + sizeof ".json"];
    text_format(name, sizeof name, "%s.%s", files->name, kinds[files->count].extension);
    *file = (struct report_file){.all = files, .buffer = ARENA_NEW(arena, char, BUFFER_SIZE)};
    enum file_status status = file->buffer ? files->firmware->create_file(folder, name, &file->handle) : FILE_NO_MEMORY;
    files->count += status == FILE_DONE;
    return status;
}

size_t report_files_open(struct report_files *files, const struct firmware *firmware, struct arena *arena,
                         const struct options *options, const struct report_identity *identity,
                         struct report_sink sinks[REPORT_FILE_COUNT])
{
    *files = (struct report_files){.firmware = firmware};
    if (options->reports == REPORTS_NONE)
        return 0;
    char machine[REPORT_NAME_SIZE];
    name_machine(identity, machine, sizeof machine);
    for (unsigned number = 1; number <= HIGHEST_NUMBER; number++) {
        text_format(files->name, sizeof files->name, "%s-%03u", options->report ? options->report : machine, number);
        if (!name_is_taken(files))
            break;
    }
    size_t wanted = options->reports == REPORTS_JSON ? 1 : REPORT_FILE_COUNT;
    while (files->count < wanted && files->status == FILE_DONE)
        files->status = create(files, arena);
    for (size_t i = 0; i < files->count; i++)
        sinks[i] = (struct report_sink){kinds[i].format, &files->files[i], append, flush, step_back};
    return files->count;
}

void report_files_close(struct report_files *files)
{
    for (size_t i = 0; i < files->count; i++) {
        flush(&files->files[i]);
        enum file_status status = files->firmware->close_file(files->files[i].handle);
        if (files->status == FILE_DONE)
            files->status = status;
    }
}

void report_files_describe(const struct report_files *files, char *text, size_t size)
{
    if (files->status != FILE_DONE)
        text_format(text, size, "Warning: the report %s: %s.", files->count ? "file is cut off" : "goes to no file",
                    file_status_text(files->status));
    else if (files->count)
        text_format(text, size, "Saved as \\%s\\%s.json%s", folder, files->name, files->count > 1 ? " and .txt" : "");
    else
        text[0] = '\0';
}
