/* Barriers between the warps of a block. A warp that has exited no longer counts, but part of a
 * warp may not skip a barrier, and a barrier for the whole block must be one instruction. */
#include "sim/warp/races.h"

typedef enum { SYNC, ARRIVE, ANY, EVERY, COUNT } Variant;

static void deliver_votes(Warp *warp, const Barrier *barrier)
{
    Variant variant = warp->instruction->variant;
    uint64_t outcome = variant == ANY     ? barrier->votes > 0
                       : variant == EVERY ? barrier->votes == barrier->threads
                                          : barrier->votes;
    FOR_EACH (lane, warp->active)
        operand(warp, 0)[lane] = outcome;
}

static void release_if_complete(Block *block, Barrier *barrier)
{
    if (barrier->expected_threads
            ? __builtin_popcount(barrier->arrived) * LANES < barrier->expected_threads
            : !barrier->arrived || block->live_warps & ~barrier->arrived)
        return;
    FOR_EACH (index, barrier->waiting) {
        Warp *warp = &block->warps[index];
        warp->is_waiting = false;
        races_depart(warp, barrier);
        if (warp->instruction->variant >= ANY)
            deliver_votes(warp, barrier);
    }
    *barrier = (Barrier){};
}

void release_barriers(Block *block)
{
    for (int i = 0; i < BARRIERS; i++)
        release_if_complete(block, &block->barriers[i]);
}

/* The operands are the barrier and perhaps a count. A vote has a result before them and a
 * predicate after. */
static Barrier *join(Warp *warp, const Instruction *instruction, bool is_vote)
{
    int lane = first_of(warp->active);
    uint32_t number = operand(warp, is_vote)[lane];
    bool is_counted = instruction->operand_count > (is_vote ? 3 : 1);
    int expected = is_counted ? (int)operand(warp, is_vote + 1)[lane] : 0;
    if (number >= BARRIERS || expected % LANES)
        fault(warp, lane, CUDA_ERROR_ILLEGAL_INSTRUCTION, "there is no barrier %u for %d threads",
              number, expected);
    if (warp->alive != warp->present)
        fault(warp, lane, CUDA_ERROR_LAUNCH_FAILED,
              "divergent barrier: part of this warp has exited");
    Barrier *barrier = &warp->block->barriers[number];
    if (barrier->arrived && (expected != barrier->expected_threads ||
                             (!is_counted && instruction != barrier->instruction)))
        fault(warp, lane, CUDA_ERROR_LAUNCH_FAILED,
              "divergent barrier: warp %d waits at another one", first_of(barrier->arrived));
    barrier->instruction = instruction;
    barrier->expected_threads = expected;
    barrier->arrived |= only(warp->index);
    return barrier;
}

static void arrive(Warp *warp, const Instruction *instruction)
{
    if (!converge(warp, ALL_LANES))
        return;
    bool is_vote = instruction->variant >= ANY;
    Barrier *barrier = join(warp, instruction, is_vote);
    if (is_vote) {
        barrier->threads += __builtin_popcount(warp->active);
        barrier->votes += __builtin_popcount(read_votes(warp, instruction->operand_count - 1));
    }
    if (instruction->variant != ARRIVE) {
        barrier->waiting |= only(warp->index);
        warp->is_waiting = true;
    }
    races_arrive(warp, barrier);
    release_if_complete(warp->block, barrier);
}

const Mnemonic barrier_mnemonics[] = {
    {"bar.sync", UNTYPED, arrive, SYNC},
    {"bar.arrive", UNTYPED, arrive, ARRIVE},
    {"bar.red.or", UNSIGNED, arrive, ANY},
    {"bar.red.and", UNSIGNED, arrive, EVERY},
    {"bar.red.popc", UNSIGNED, arrive, COUNT},
    {"barrier.sync", UNTYPED, arrive, SYNC},
    {"barrier.arrive", UNTYPED, arrive, ARRIVE},
    {"barrier.red.or", UNSIGNED, arrive, ANY},
    {"barrier.red.and", UNSIGNED, arrive, EVERY},
    {"barrier.red.popc", UNSIGNED, arrive, COUNT},
    {},
};
