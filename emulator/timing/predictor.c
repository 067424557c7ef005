#include "emulator/timing/predictor.h"

/* Shorter than the index, so that a few random branches do not wipe out what is known of the others. */
enum { HISTORY_MASK = (1 << 10) - 1 };

static bool knew_direction(struct predictor *predictor, uint64_t end, bool taken)
{
    /* A counter from 0 to 3 that saturates, and whose upper half predicts "taken". */
    static const uint8_t after[][2] = {{0, 1}, {0, 2}, {1, 3}, {2, 3}};
    uint8_t *state = &predictor->directions[(end ^ predictor->history << 4) % DIRECTIONS];
    bool right = (*state >= 2) == taken;
    *state = after[*state][taken];
    predictor->history = (predictor->history << 1 | taken) & HISTORY_MASK;
    return right;
}

static bool knew_target(struct predictor *predictor, uint64_t key, uint64_t next)
{
    uint32_t *target = &predictor->targets[key % TARGETS];
    bool right = *target == (uint32_t)next;
    *target = (uint32_t)next;
    return right;
}

enum prediction predictor_resolve(struct predictor *predictor, enum branch branch, uint64_t end, uint64_t next,
                                  bool taken)
{
    if (branch == BRANCH_CALL || branch == BRANCH_INDIRECT_CALL)
        predictor->returns[++predictor->depth % RETURNS] = end;

    switch (branch) {
    case BRANCH_CONDITIONAL:
        return knew_direction(predictor, end, taken) ? PREDICTED : MISPREDICTED;
    case BRANCH_JUMP:
    case BRANCH_CALL:
        return knew_target(predictor, end, next) ? PREDICTED : RESTEERED;
    case BRANCH_INDIRECT_JUMP:
    case BRANCH_INDIRECT_CALL:
        return knew_target(predictor, end ^ (predictor->history & 15) << 7, next) ? PREDICTED : MISPREDICTED;
    case BRANCH_RETURN:
        return predictor->returns[predictor->depth-- % RETURNS] == next ? PREDICTED : MISPREDICTED;
    default:
        return PREDICTED;
    }
}
