/* A running QEMU: its console, its time limits and its end. It never outlives this process. */
#pragma once

#include "host/error.h"

struct guest {
    char **argv;        /* QEMU must send the console to its standard output */
    double time_limit;  /* seconds in all; 0 for none */
    double idle_limit;  /* seconds with nothing on the console; 0 for none */
    double idle_growth; /* each second before the silence began adds so many to that */

    /* Returns false once there is nothing more to wait for. */
    bool (*receive)(void *context, const char *bytes, size_t size);
    void *context;
};

/* Adds what QEMU says on its standard error to `messages`. The error tells why the guest did not end by itself. */
bool guest_run(const struct guest *guest, GString *messages, GError **error);
