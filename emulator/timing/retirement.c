#include "emulator/timing/retirement.h"

#include "emulator/timing/memory.h"
#include "emulator/timing/predictor.h"

const struct path load_path = {SIGNAL_LOAD_L1,           SIGNAL_LOAD_WAIT_L1,     SIGNAL_LOAD_STLB_HITS,
                               SIGNAL_LOAD_WALKS,        SIGNAL_LOAD_WALK_CYCLES, SIGNAL_SPLIT_LOADS,
                               SIGNAL_SLOTS_MEMORY_BOUND};
const struct path store_path = {SIGNAL_STORE_L1,          SIGNAL_STORE_WAIT_L1,     SIGNAL_STORE_STLB_HITS,
                                SIGNAL_STORE_WALKS,       SIGNAL_STORE_WALK_CYCLES, SIGNAL_SPLIT_STORES,
                                SIGNAL_SLOTS_MEMORY_BOUND};
const struct path fetch_path = {SIGNAL_FETCH_L1,           SIGNAL_FETCH_WAIT_L1,     SIGNAL_FETCH_STLB_HITS,
                                SIGNAL_FETCH_WALKS,        SIGNAL_FETCH_WALK_CYCLES, SIGNAL_NONE,
                                SIGNAL_SLOTS_FETCH_LATENCY};

static void raise_if(uint8_t *level, bool condition)
{
    *level += condition;
}

void retirement_add_accesses(uint8_t *level, const struct path *path, uint8_t count, uint8_t outcome)
{
    if (!count)
        return;
    level[path->found + (outcome & OUTCOME_LEVEL)]++;
    level[path->found] += (uint8_t)(count - 1);
    raise_if(&level[path->stlb_hits], outcome & OUTCOME_STLB_HIT);
    raise_if(&level[path->walks], outcome & OUTCOME_WALK);
    raise_if(&level[path->splits], outcome & OUTCOME_SPLIT);
    raise_if(&level[SIGNAL_L1_WRITEBACKS], outcome & OUTCOME_L1_WRITEBACK);
    raise_if(&level[SIGNAL_L2_EVICTIONS], outcome & OUTCOME_L2_EVICTION);
    raise_if(&level[SIGNAL_L2_WRITEBACKS], outcome & OUTCOME_L2_WRITEBACK);
}

static enum signal branch_signal(enum branch branch, const struct shape *shape)
{
    static const uint8_t signals[][2] = {
        [BRANCH_CONDITIONAL] = {SIGNAL_BRANCH_TAKEN, SIGNAL_MISSED_TAKEN},
        [BRANCH_JUMP] = {SIGNAL_BRANCH_JUMP},
        [BRANCH_CALL] = {SIGNAL_BRANCH_CALL},
        [BRANCH_INDIRECT_JUMP] = {SIGNAL_BRANCH_INDIRECT_JUMP, SIGNAL_MISSED_INDIRECT_JUMP},
        [BRANCH_INDIRECT_CALL] = {SIGNAL_BRANCH_INDIRECT_CALL, SIGNAL_MISSED_INDIRECT_CALL},
        [BRANCH_RETURN] = {SIGNAL_BRANCH_RETURN, SIGNAL_MISSED_RETURN},
        [BRANCH_FAR] = {SIGNAL_BRANCH_FAR},
        [BRANCH_SOFTWARE_INTERRUPT] = {SIGNAL_BRANCH_FAR},
    };
    bool missed = shape->prediction == MISPREDICTED;
    if (branch == BRANCH_CONDITIONAL && !shape->taken)
        return missed ? SIGNAL_MISSED_NOT_TAKEN : SIGNAL_BRANCH_NOT_TAKEN;
    return signals[branch][missed];
}

bool retirement_is_fused(const struct timing *timing, const struct work *work, const struct instruction *instruction)
{
    return timing->fuses && instruction->branch == BRANCH_CONDITIONAL && instruction->uops == 1 &&
           instruction->index > work->shape.first && instruction[-1].can_fuse;
}

bool retirement_is_eliminated(const struct timing *timing, const struct instruction *instruction)
{
    return timing->eliminates_moves && instruction->is_move;
}

/* SIGNAL_NONE takes what is not wanted. */
void retirement_add(uint8_t *level, const struct timing *timing, const struct work *work,
                    const struct instruction *instruction)
{
    level[SIGNAL_INSTRUCTIONS] += !instruction->is_step;
    for (size_t i = 0; i < INSTRUCTION_SIGNALS; i++)
        level[instruction->signals[i]]++;
    level[branch_signal(instruction->branch, &work->shape)]++;
    raise_if(&level[SIGNAL_FORWARD_TAKEN], instruction->branch == BRANCH_CONDITIONAL && work->shape.taken &&
                                               instruction->target > instruction->offset);
    level[SIGNAL_MACRO_FUSIONS] += retirement_is_fused(timing, work, instruction);
    if (retirement_is_eliminated(timing, instruction))
        level[instruction->writes >> TRACKED_FIRST_VECTOR ? SIGNAL_VECTOR_MOVES_ELIMINATED : SIGNAL_MOVES_ELIMINATED]++;
    retirement_add_accesses(level, &load_path, instruction->loads, work->outcomes[instruction->index].load);
    retirement_add_accesses(level, &store_path, instruction->stores, work->outcomes[instruction->index].store);
}
