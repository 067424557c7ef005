/* Holds back a signal that would end this process, until the guests are gone and their reports are saved. */
#pragma once

#include "host/error.h"

void interrupt_defer(void);

/* Fails once such a signal has come. */
bool interrupt_check(GError **error);

/* Dies of the signal, if one has come: a shell stops its loop only if that is what ended the command. */
void interrupt_obey(void);
