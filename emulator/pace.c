#include "emulator/pace.h"

#include "emulator/cpu.h"
#include "emulator/execution.h"

/* In the host's microseconds. A CPU that is silent beyond the patience is at work, not waiting for the host. */
enum { PATIENCE = G_USEC_PER_SEC, POLL = 20, SHORTEST_NAP = 50, LONGEST_NAP = 4000 };

/*
 * The first PAUSEs of a wait each call a round: an order may take several to pass through. Later ones call one now and
 * then, in case the start of another wait went unseen.
 */
enum { OPENING_ROUNDS = 4, PAUSES_BETWEEN_ROUNDS = 256 };

/* A skip grows with the wait, so that a wait is at most a few percent too long. In the guest's microseconds. */
enum { PAUSES_TO_GROW = 4, LONGEST_SKIP = 100 };

static GMutex lock;
static GCond new_round;
static _Atomic unsigned present_round;

unsigned pace_round(void)
{
    return present_round;
}

void pace_answer(struct cpu *cpu, unsigned round)
{
    cpu->pace.answered = round;
    cpu->pace.lags = false;
}

unsigned pace_nap(struct cpu *cpu)
{
    struct pace *pace = &cpu->pace;
    pace->nap = CLAMP(2 * pace->nap, SHORTEST_NAP, LONGEST_NAP);
    g_mutex_lock(&lock);
    if (pace_round() == pace->answered)
        g_cond_wait_until(&new_round, &lock, g_get_monotonic_time() + pace->nap);
    g_mutex_unlock(&lock);
    return pace_round();
}

static void call_round(struct pace *pace)
{
    g_mutex_lock(&lock);
    pace->called = ++present_round;
    g_cond_broadcast(&new_round);
    g_mutex_unlock(&lock);
    pace->deadline = g_get_monotonic_time() + PATIENCE;
}

static bool is_awaited(const struct pace *caller, struct cpu *other)
{
    struct pace *pace = &other->pace;
    bool halted = !pace->naps && other->sleep != SLEEP_AWAKE;
    if (halted || pace->lags || pace->answered >= caller->called)
        return false;
    if (g_get_monotonic_time() < caller->deadline)
        return true;
    pace->lags = true;
    return false;
}

static bool round_is_complete(struct cpu *cpu)
{
    if (!cpu->pace.called)
        call_round(&cpu->pace);
    pace_answer(cpu, pace_round());
    const GPtrArray *cores = cpu->core->package->cores;
    for (unsigned i = 0; i < cores->len; i++) {
        const struct core *core = cores->pdata[i];
        for (unsigned thread = 0; thread < core->thread_count; thread++)
            if (is_awaited(&cpu->pace, core->threads[thread]))
                return false;
    }
    cpu->pace.called = 0;
    return true;
}

void pace_wait(void)
{
    g_usleep(POLL);
}

bool pace_begin(struct cpu *cpu)
{
    /* Two rounds, since a CPU may answer the first from a PAUSE that it reached before its orders came. */
    if (!cpu->pace.called)
        cpu->pace.opening = 2;
    while (round_is_complete(cpu)) {
        if (--cpu->pace.opening == 0) {
            cpu->pace.pauses = 0;
            cpu->pace.leads = true;
            execution_request_instrumentation();
            return true;
        }
    }
    return false;
}

void pace_end(struct cpu *leader)
{
    leader->pace.leads = false;
}

enum trap_result pace_pause(struct cpu *cpu)
{
    struct pace *pace = &cpu->pace;
    pace_answer(cpu, pace_round());
    if (!pace->leads || pace->tsc_reads == 0) {
        pace->tsc_reads = pace->usual_tsc_reads = 0;
        return TRAP_PASS;
    }

    /* A new wait shows by the reading of the TSC from which it starts. */
    if (pace->tsc_reads != pace->usual_tsc_reads)
        pace->pauses = 0;
    if ((pace->pauses < OPENING_ROUNDS || pace->pauses % PAUSES_BETWEEN_ROUNDS == 0) && !round_is_complete(cpu)) {
        pace_wait();
        return TRAP_AGAIN;
    }
    pace->usual_tsc_reads = pace->tsc_reads;
    pace->tsc_reads = 0;
    pace->pauses++;
    clock_skip(cpu, clock_ticks_in(cpu, MIN(pace->pauses / PAUSES_TO_GROW, LONGEST_SKIP)));
    return TRAP_PASS;
}
