/* Instructions in which the lanes of a warp meet. The last operand is each lane's member mask. */
#include "sim/warp/races.h"

typedef enum { UP, DOWN, BUTTERFLY, INDEX } Shuffle;
typedef enum { ANY, EVERY, UNIFORM, BALLOT } Vote;

static Mask members_of(const Warp *warp, int lane)
{
    return operand(warp, warp->instruction->operand_count - 1)[lane] & warp->alive;
}

static bool members_are_here(Warp *warp)
{
    Mask members = 0;
    FOR_EACH (lane, warp->active) {
        if (!(members_of(warp, lane) & only(lane)))
            fault(warp, lane, CUDA_ERROR_ILLEGAL_INSTRUCTION, "the member mask omits this lane");
        members |= members_of(warp, lane);
    }
    return converge(warp, members);
}

static void sync_lanes(Warp *warp, const Instruction *)
{
    if (!members_are_here(warp))
        return;
    for (Mask left = warp->active; left; left &= ~members_of(warp, first_of(left)))
        races_sync_lanes(warp, members_of(warp, first_of(left)));
}

/* Returns -1 for a lane outside the segment. `control` packs a clamp and a segment mask. */
static int source_lane(Shuffle shuffle, int lane, int distance, uint32_t control)
{
    int segment = control >> 8 & 31, start = lane & segment;
    int limit = start | (control & 31 & ~segment);
    if (shuffle == UP)
        return lane - distance >= limit ? lane - distance : -1;
    int source = shuffle == DOWN        ? lane + distance
                 : shuffle == BUTTERFLY ? lane ^ distance
                                        : start | (distance & ~segment);
    return source <= limit ? source : -1;
}

/* A lane that takes no part gives an undefined value: here all ones, a NaN at any width. */
static void shuffle(Warp *warp, const Instruction *instruction)
{
    if (!members_are_here(warp))
        return;
    int results = instruction->result_count;
    const uint64_t *values = operand(warp, results), *distances = operand(warp, results + 1);
    const uint64_t *controls = operand(warp, results + 2);
    Register taken, is_in_range;
    FOR_EACH (lane, warp->active) {
        int source = source_lane(instruction->variant, lane, distances[lane] & 31, controls[lane]);
        is_in_range[lane] = source >= 0;
        source = source >= 0 ? source : (int)lane;
        taken[lane] = members_of(warp, lane) & only(source) ? values[source] : UINT64_MAX;
    }
    write_result(warp, 0, taken);
    if (results > 1)
        write_result(warp, 1, is_in_range);
}

static void vote(Warp *warp, const Instruction *instruction)
{
    if (!members_are_here(warp))
        return;
    Mask all_votes = read_votes(warp, 1);
    FOR_EACH (lane, warp->active) {
        Mask members = members_of(warp, lane), votes = all_votes & members;
        const Mask outcomes[] = {[ANY] = votes != 0,
                                 [EVERY] = votes == members,
                                 [UNIFORM] = votes == 0 || votes == members,
                                 [BALLOT] = votes};
        operand(warp, 0)[lane] = outcomes[instruction->variant];
    }
}

static void reduce(Warp *warp, const Instruction *instruction)
{
    if (!members_are_here(warp))
        return;
    const uint64_t *values = operand(warp, 1);
    for (Mask left = warp->active, members; left; left &= ~members) {
        members = members_of(warp, first_of(left));
        uint64_t total = values[first_of(members)];
        FOR_EACH (lane, members & (members - 1))
            total = combine(instruction->variant, instruction->type, total, values[lane]);
        FOR_EACH (lane, members)
            operand(warp, 0)[lane] = total;
    }
}

static void read_active_mask(Warp *warp, const Instruction *)
{
    FOR_EACH (lane, warp->active)
        operand(warp, 0)[lane] = warp->active;
}

const Mnemonic exchange_mnemonics[] = {
    {"bar.warp.sync", UNTYPED, sync_lanes},
    {"shfl.sync.up", INTEGERS, shuffle, UP},
    {"shfl.sync.down", INTEGERS, shuffle, DOWN},
    {"shfl.sync.bfly", INTEGERS, shuffle, BUTTERFLY},
    {"shfl.sync.idx", INTEGERS, shuffle, INDEX},
    {"vote.sync.any", INTEGERS, vote, ANY},
    {"vote.sync.all", INTEGERS, vote, EVERY},
    {"vote.sync.uni", INTEGERS, vote, UNIFORM},
    {"vote.sync.ballot", INTEGERS, vote, BALLOT},
    {"redux.sync.add", INTEGERS, reduce, ADD},
    {"redux.sync.min", INTEGERS, reduce, MINIMUM},
    {"redux.sync.max", INTEGERS, reduce, MAXIMUM},
    {"redux.sync.and", INTEGERS, reduce, AND},
    {"redux.sync.or", INTEGERS, reduce, OR},
    {"redux.sync.xor", INTEGERS, reduce, XOR},
    {"activemask", INTEGERS, read_active_mask},
    {},
};
