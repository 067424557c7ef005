#include "core/app/ending.h"

#include "core/app/menu.h"
#include "core/app/pager.h"
#include "core/app/session.h"

#include <string.h>

/* A serial line may still be sending the last lines when the power goes. */
enum { DRAIN_MILLISECONDS = 20 };

static void rerun_failures(struct app *app)
{
    size_t size = 1, length = 0;
    const char *name;
    for (size_t i = 0; (name = report_failure_case(app->report, i)); i++)
        size += strlen(name) + 1;
    char *names = ARENA_NEW(&app->arena, char, size);
    if (!names)
        return;
    for (size_t i = 0; (name = report_failure_case(app->report, i)); i++)
        if (!glob_list_matches(names, name))
            length += text_format(names + length, size - length, "%s%s", length ? "," : "", name);
    struct options options = app->options;
    options.only = names;
    options.require = NULL; /* what is now left out would fail */
    console_clear(&app->console);
    session_run(app, &options);
}

/* Offers the keys that make sense now, and waits for one of them. */
static int ask_what_next(struct app *app)
{
    struct console *console = &app->console;
    bool has_failures = app->report && report_failure_text(app->report, 0), can_run = app->has_input;
    console_end_line(console);
    console_forget_keys(console);
    console_print(console, COLOUR_TITLE, "%s%s%sq: quit  b: reboot  p: power off ", console->carries_tap ? "# " : "",
                  has_failures ? "f: failures  r: rerun them  " : "", can_run ? "m: menu  " : "");
    int key;
    do
        key = console_await_command(console, 0);
    while (key != 'q' && key != 'b' && key != 'p' && !(can_run && key == 'm') &&
           !(has_failures && (key == 'f' || key == 'r')));
    console_end_line(console);
    return key;
}

/* Returns how the person wants to finish. */
static enum finish attend(struct app *app)
{
    for (;;) {
        switch (ask_what_next(app)) {
        case 'f':
            pager_show_failures(&app->console, app->report);
            session_show_summary(app);
            break;
        case 'r':
            rerun_failures(app);
            break;
        case 'm':
            if (menu_choose(app))
                session_run(app, &app->options);
            else if (app->report)
                session_show_summary(app);
            break;
        case 'b':
            return FINISH_REBOOT;
        case 'p':
            return FINISH_POWEROFF;
        default:
            return FINISH_RETURN;
        }
    }
}

void ending_carry_out(struct app *app)
{
    enum finish how = app->options.finish;
    if (how == FINISH_WAIT || (app->attended && app->report))
        how = attend(app);
    if (how == FINISH_RETURN)
        return;
    app->firmware->sleep(DRAIN_MILLISECONDS);
    if (how == FINISH_REBOOT)
        app->firmware->reboot();
    else
        app->firmware->power_off();
    console_say(&app->console, COLOUR_WARNING, "Warning: this machine will not %s.",
                how == FINISH_REBOOT ? "reboot" : "power off");
}
