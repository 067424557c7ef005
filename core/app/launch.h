/* Gives a run its platform, and sees to it that the report ends whatever happens. */
#pragma once

#include "core/app/state.h"

/* Runs the program's suite into the program's report. It notes in the identity which table of the catalogue applies. */
enum outcome launch_run(struct app *app, const struct options *options, struct report_identity *identity);
