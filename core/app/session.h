/* One report, from opening its files to closing them. The first two functions set the program's report and outcome. */
#pragma once

#include "core/app/state.h"

void session_run(struct app *app, const struct options *options);

/* Reports why there is no run. The outcome is OUTCOME_BAD_INPUT or OUTCOME_BROKEN. */
void session_refuse(struct app *app, enum outcome outcome, const char *message);

/* Shows the final screen of the latest report again. */
void session_show_summary(struct app *app);
