#include "core/app/app.h"

#include "core/app/command_line.h"
#include "core/app/ending.h"
#include "core/app/inputs.h"
#include "core/app/memory.h"
#include "core/app/menu.h"
#include "core/app/session.h"
#include "core/app/smbios.h"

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
    ending_carry_out(&app);
    return app.outcome;
}
