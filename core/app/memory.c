#include "core/app/memory.h"

/* It stands at the end of its block, whose start must stay on a page. */
struct receipt {
    struct receipt *earlier;
    void *block;
    size_t size;
};

static const struct firmware *source;
static struct receipt *program_pool, *run_pool;

static void *take(struct receipt **pool, size_t size)
{
    if (size > SIZE_MAX - 2 * sizeof(struct receipt))
        return NULL;
    size_t index = (size + sizeof(struct receipt) - 1) / sizeof(struct receipt);
    size_t whole_size = (index + 1) * sizeof(struct receipt);
    struct receipt *block = source->allocate(whole_size);
    if (block) {
        block[index] = (struct receipt){*pool, block, whole_size};
        *pool = &block[index];
    }
    return block;
}

static void give_back(struct receipt **pool, const void *mark)
{
    while (*pool != mark) {
        struct receipt receipt = **pool;
        *pool = receipt.earlier;
        source->release(receipt.block, receipt.size);
    }
}

void memory_open(const struct firmware *firmware)
{
    source = firmware;
    program_pool = run_pool = NULL;
}

void memory_close(void)
{
    give_back(&run_pool, NULL);
    give_back(&program_pool, NULL);
}

void *memory_for_program(size_t size)
{
    return take(&program_pool, size);
}

const void *memory_mark(void)
{
    return program_pool;
}

void memory_rewind(const void *mark)
{
    give_back(&program_pool, mark);
}

void *memory_for_run(size_t size)
{
    return take(&run_pool, size);
}

void memory_forget_run(void)
{
    give_back(&run_pool, NULL);
}
