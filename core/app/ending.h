/* What happens after the first report. */
#pragma once

#include "core/app/state.h"

/* Does what finish= says. If that is to wait, or someone is there, they can page through failures and run again. */
void ending_carry_out(struct app *app);
