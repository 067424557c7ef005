#include "core/app/app.h"

#include "core/app/command_line.h"
#include "core/app/inputs.h"
#include "core/app/memory.h"
#include "core/app/menu.h"
#include "core/app/pager.h"
#include "core/app/session.h"
#include "core/app/smbios.h"

#include <string.h>

/* A serial line may still be sending the last lines when the power goes. */
enum { DRAIN_MILLISECONDS = 20 };

static void show_help(struct console *console)
{
    char line[2 * CONSOLE_COLUMNS];
    console_print(console, COLOUR_PLAIN,
                  "pmutest %s tests this machine's performance counters. Options, also read from\n"
                  "\\pmutest.conf:\n",
                  PMUTEST_VERSION);
    for (size_t i = 0; options_help_line(i, line, sizeof line); i++)
        console_print(console, COLOUR_PLAIN, "%s\n", line);
    console_print(console, COLOUR_PLAIN,
                  "Status: 0 passed, 1 failed, 2 bad input, 3 the run broke, 4 nothing measured.\n");
}

static void open_console(struct app *app)
{
    struct serial_port port = app->options.serial;
    app->console.carries_tap = app->options.format == CONSOLE_TAP;
    if (port.address && !app->board->uart_open(&app->console.uart, port) &&
        port.address != app->firmware->default_serial.address)
        console_say(&app->console, COLOUR_WARNING, "Warning: no UART answers where serial= points.");
}

/* True if a key was pressed. */
static bool count_down(struct app *app)
{
    struct console *console = &app->console;
    if (!app->options.countdown)
        return false;
    console_forget_keys(console);
    console_say(console, COLOUR_TITLE, "pmutest %s. Press any key for the menu; later, Esc stops the run.",
                PMUTEST_VERSION);
    for (uint32_t left = app->options.countdown; left; left--) {
        console_print(console, COLOUR_PLAIN, "\r%sStarting in %u s ", console->carries_tap ? "# " : "", left);
        if (console_await_key(console, 1) != KEY_NONE)
            return true;
    }
    return false;
}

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

/* Lets a person look at the results and run again. Returns how they want to finish. */
static enum finish attend(struct app *app)
{
    struct console *console = &app->console;
    bool can_run = app->report && app->has_input;
    for (;;) {
        bool has_failures = app->report && report_failure_text(app->report, 0);
        console_end_line(console);
        console_forget_keys(console);
        console_print(console, COLOUR_TITLE, "%s%s%sq: quit  b: reboot  p: power off ",
                      console->carries_tap ? "# " : "", has_failures ? "f: failures  r: rerun them  " : "",
                      can_run ? "m: menu  " : "");
        int key;
        do
            key = console_await_command(console, 0);
        while (key != 'q' && key != 'b' && key != 'p' && !(can_run && key == 'm') &&
               !(has_failures && (key == 'f' || key == 'r')));
        console_end_line(console);
        if (key == 'f')
            pager_show_failures(console, app->report);
        else if (key != 'r' && key != 'm')
            return key == 'q' ? FINISH_RETURN : key == 'b' ? FINISH_REBOOT : FINISH_POWEROFF;
        if (key == 'r')
            rerun_failures(app);
        else if (key == 'm' && menu_choose(app))
            session_run(app, &app->options);
        else if (app->report)
            session_show_summary(app);
    }
}

static void finish(struct app *app)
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

struct opening {
    struct app *app;
    char mistake[PROBLEM_MESSAGE_SIZE];
};

static void open_app(void *context, unsigned cpu)
{
    struct opening *opening = context;
    struct app *app = opening->app;
    (void)cpu;
    options_init(&app->options);
    app->options.finish = app->firmware->default_finish;
    app->options.serial = app->firmware->default_serial;
    bool has_options = inputs_read_options(app, opening->mistake);
    open_console(app);
    smbios_identify(app->firmware->smbios_entry, &app->arena, &app->identity);
    app->has_input = has_options && inputs_read_suite(app, &app->options, opening->mistake);
}

enum outcome app_main(const struct firmware *firmware, const struct board *board)
{
    struct app app = {
        .firmware = firmware,
        .board = board,
        .arena = {.grow = memory_for_program},
        .console = {.firmware = firmware, .board = board},
        .identity = {.firmware = firmware->description},
        .outcome = OUTCOME_NOTHING_MEASURED,
    };
    if (command_line_asks_for_help(firmware->command_line)) {
        show_help(&app.console);
        return OUTCOME_PASSED;
    }
    struct opening opening = {.app = &app};
    if (!board->run_rescued(open_app, &opening, 0))
        session_refuse(&app, OUTCOME_BROKEN, board->mishap_of(0));
    else if (!app.has_input)
        session_refuse(&app, OUTCOME_BAD_INPUT, opening.mistake);
    else if (!count_down(&app) || menu_choose(&app))
        session_run(&app, &app.options);
    finish(&app);
    return app.outcome;
}
