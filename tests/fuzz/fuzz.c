#include "tests/fuzz/fuzz.h"

#include "core/decode.h"

static GSList *blocks;

static void *new_block(size_t size)
{
    blocks = g_slist_prepend(blocks, g_malloc(MAX(size, 1)));
    return blocks->data;
}

struct arena fuzz_arena(void)
{
    g_clear_slist(&blocks, g_free);
    return (struct arena){.grow = new_block, .scatters = true};
}

char *fuzz_text(const uint8_t *data, size_t size)
{
    struct arena arena = fuzz_arena();
    return g_strdup(decode_text(&arena, data, size));
}

void fuzz_check_problem(const struct problem *problem, const char *text)
{
    g_assert(problem->cause[0]);
    g_assert(!problem->at || (problem->at >= text && problem->at <= text + strlen(text)));
    char message[PROBLEM_MESSAGE_SIZE];
    problem_describe(problem, "file", text, message);
}
