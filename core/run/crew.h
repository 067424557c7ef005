/* The CPUs of a run, and how work is handed to them. Only the boot CPU calls these. */
#pragma once

#include "core/measure/bench.h"
#include "core/run/run.h"

#include <stdatomic.h>

struct worker;
struct crew;

/* Runs on the worker's own CPU. */
typedef void job(const struct crew *crew, struct worker *worker);

struct worker {
    struct cpu cpu;
    struct station *station;
    struct bench *bench; /* NULL unless cpus= selects it */
    job *_Atomic job;    /* the worker clears it when it is done */
    bool lost;           /* it did not start, or did not come back */

    const struct test_case *next_case, *end_case;
    const struct team *team;
    size_t place_in_team;
};

struct crew {
    const struct run_request *request;
    const struct suite *suite; /* the cases to run */
    struct worker *workers;
    unsigned count;
    bool stopped; /* by the user */
};

/* Whether cpus= selects it, and it answers. */
static inline bool worker_is_ready(const struct worker *worker)
{
    return worker->bench && !worker->lost;
}

/* Sets aside memory and identifies every CPU. False if memory ran out. */
bool crew_assemble(struct crew *crew, const struct run_request *request);

/* Runs the jobs that have been given to CPUs other than the boot CPU, all at once. False if there was none. */
bool crew_dispatch(struct crew *crew);

/* Reports what went wrong in the worker's last job. False if nothing did. */
bool crew_report_mishap(const struct crew *crew, const struct worker *worker);

/* Reports the results on the workers' benches, CPU by CPU. */
void crew_collect(struct crew *crew);

/* False once the user has asked to stop. */
bool crew_keeps_going(struct crew *crew);

/* Whether the run's selection, and the case's `models`, have the case run on this worker. */
bool worker_takes(const struct crew *crew, const struct worker *worker, const struct test_case *test);
