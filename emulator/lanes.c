#include "emulator/lanes.h"

#include "emulator/cpu.h"
#include "emulator/filter.h"
#include "emulator/stepper.h"

#include <stdatomic.h>
#include <string.h>

/* The threads of a core have no common time, so only sums of events can have two feeders at once. */
static bool feeds(const struct cpu *cpu, const struct counter *counter)
{
    const struct counter_setup *setup = &counter->setup;
    const struct cpu *owner = counter->owner;
    bool always_true = setup->rings_mask_level && counter->filter.counts_idle;

    if (cpu == owner)
        return setup->rings[cpu->thread] || always_true;
    if (!setup->rings[cpu->thread] || always_true)
        return false;
    return counter->filter.additive || !setup->rings[owner->thread] || (owner->sleep && !counter->filter.counts_idle);
}

static bool is_same(const struct lane *a, const struct lane *b)
{
    return a->counter == b->counter && a->version == b->version;
}

/* A counter that was running already keeps the state of its edge detector. */
static bool was_asserted(const struct lanes *lanes, const struct lane *lane)
{
    for (uint64_t bits = lanes->asserted; bits; bits &= bits - 1)
        if (is_same(&lanes->lane[__builtin_ctzll(bits)], lane))
            return true;
    return false;
}

static void rebuild(struct cpu *cpu)
{
    struct lanes *lanes = cpu->lanes;
    struct lane found[LANES_MAX];
    unsigned count = 0;
    uint64_t asserted = 0;
    bool changed = false;

    lanes->counting = lanes->shared = false;
    for (unsigned i = 0; i < cpu->core->counters->len; i++) {
        struct counter *counter = cpu->core->counters->pdata[i];
        if (!feeds(cpu, counter))
            continue;
        if (counter->setup.weights.of[SIGNAL_TICKS_ALONE] && counter->filter.alone != cpu_is_alone(counter->owner))
            counter_recompile(counter);
        g_assert(count < LANES_MAX);
        found[count] = (struct lane){counter, counter->version, counter->setup.rings[cpu->thread]};
        changed |= count >= lanes->count || !is_same(&found[count], &lanes->lane[count]);
        asserted |= (uint64_t)(counter->enabled && was_asserted(lanes, &found[count])) << count;
        lanes->counting |= counter->enabled;
        lanes->shared |= counter->host || counter->owner != cpu;
        count++;
    }
    if (changed || count != lanes->count) {
        lanes->generation++;
        lanes->epoch++;
    }
    lanes->count = count;
    lanes->asserted = asserted;
    memcpy(lanes->lane, found, count * sizeof *found);
}

static void refresh(struct cpu *cpu)
{
    if (atomic_load_explicit(&cpu->lanes->stale, memory_order_relaxed)) {
        atomic_store(&cpu->lanes->stale, false);
        rebuild(cpu);
    }
}

void lanes_lock(struct cpu *cpu)
{
    struct lanes *lanes = cpu->lanes;
    memos_collect(lanes);
    g_mutex_lock(&cpu->core->lock);
    cpu->core->holder = cpu;
    for (unsigned i = 0; i < lanes->count; i++) {
        /* The sibling may have given a shared counter another event meanwhile. */
        if (lanes->lane[i].version == lanes->lane[i].counter->version)
            stepper_add(cpu, lanes->lane[i].counter, lanes->owed[i]);
        lanes->owed[i] = 0;
    }
    refresh(cpu);
}

static int32_t budget_of(const struct cpu *cpu)
{
    /* A sibling that reads or feeds one of these counters sees it at most this far behind. */
    enum { SHARED_BUDGET = 4096 };
    const struct lanes *lanes = cpu->lanes;
    int32_t budget = lanes->shared || lanes->thorough ? NO_ROOM_AT_ALL : ROOM_MAX;
    for (unsigned i = 0; budget >= 0 && i < lanes->count; i++) {
        const struct counter *counter = lanes->lane[i].counter;
        bool is_seen = cpu_sibling(cpu) && (counter->shared || counter->setup.rings[!cpu->thread]);
        int32_t room = stepper_room(counter);
        budget = MIN(budget, is_seen ? MIN(room, SHARED_BUDGET) : room);
    }
    return budget;
}

void lanes_unlock(struct cpu *cpu)
{
    refresh(cpu);
    cpu->lanes->budget = budget_of(cpu);
    g_mutex_unlock(&cpu->core->lock);
}

void lanes_invalidate(struct cpu *cpu)
{
    atomic_store(&cpu->lanes->stale, true);
}

bool lanes_are_counting(struct cpu *cpu)
{
    if (G_UNLIKELY(atomic_load_explicit(&cpu->lanes->stale, memory_order_relaxed))) {
        lanes_lock(cpu);
        lanes_unlock(cpu);
    }
    return cpu->lanes->counting;
}

static void pass_time(struct cpu *cpu, const struct memo *memo)
{
    cpu->lanes->asserted = memo->last;
    cpu->clock.cycles += memo->cycles;
}

bool lanes_repeat(struct cpu *cpu, struct memo *memo)
{
    struct lanes *lanes = cpu->lanes;
    if (G_UNLIKELY(lanes->budget < memo->most))
        return false;
    lanes->budget -= memo->most;
    memo_tally(&lanes->memos, memo);
    for (uint64_t edges = memo->first & ~lanes->asserted; G_UNLIKELY(edges); edges &= edges - 1)
        lanes->owed[__builtin_ctzll(edges)]++;
    pass_time(cpu, memo);
    return true;
}

static bool add_to_counters(struct cpu *cpu, const struct memo *memo)
{
    const struct lanes *lanes = cpu->lanes;
    uint64_t edges = memo->first & ~lanes->asserted;
    for (unsigned i = 0; i < lanes->count; i++)
        if (memo->counts[i] + (int32_t)(edges >> i & 1) > stepper_room(lanes->lane[i].counter))
            return false;
    for (unsigned i = 0; i < lanes->count; i++)
        stepper_add(cpu, lanes->lane[i].counter, (uint64_t)memo->counts[i] + (edges >> i & 1));
    return true;
}

static void step(const struct span *span, void *cpu)
{
    stepper_feed(cpu, span);
}

G_NO_INLINE static void run_locked(struct cpu *cpu, const struct work *work)
{
    lanes_lock(cpu);
    const struct memo *memo = cpu->lanes->thorough ? NULL : memo_of(cpu, work);
    if (memo && add_to_counters(cpu, memo))
        pass_time(cpu, memo);
    else
        pipeline_run(&cpu->kind->timing, work, step, cpu);
    lanes_unlock(cpu);
}

struct memo *lanes_run(struct cpu *cpu, const struct work *work)
{
    struct memo *memo = cpu->lanes->budget > 0 ? memo_of(cpu, work) : NULL;
    if (memo && lanes_repeat(cpu, memo))
        return memo;
    run_locked(cpu, work);
    return NULL;
}

void lanes_feed(struct cpu *cpu, const struct span *span)
{
    lanes_lock(cpu);
    stepper_feed(cpu, span);
    lanes_unlock(cpu);
}
