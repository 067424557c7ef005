/* The firmware's memory, in two pools by how long it is needed. The blocks are as `struct firmware` describes. */
#pragma once

#include "core/app/firmware.h"

void memory_open(const struct firmware *firmware);

/* Gives everything back. */
void memory_close(void);

void *memory_for_program(size_t size);

/* memory_rewind() gives back what memory_for_program() has handed out since the mark. */
const void *memory_mark(void);
void memory_rewind(const void *mark);

/* For one run and its report: it lasts until memory_forget_run(). */
void *memory_for_run(size_t size);
void memory_forget_run(void);
