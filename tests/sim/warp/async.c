/* cp.async. The bytes move at once, but any access to them is a fault until their thread has waited
 * for the copy's group. */
#include "sim/base/storage.h"
#include "sim/warp/memory.h"
#include "sim/warp/races.h"

/* The operands are the destination, the source, the size, and perhaps how much of that to read.
 * The rest is filled with zeros, and a source of no bytes may be anywhere. */
static void start_copy(Warp *warp, const Instruction *instruction)
{
    int width = operand(warp, 2)[0];
    const uint64_t *source_sizes = operand(warp, instruction->operand_count - 1);
    Request to, from;
    request_start(warp, &to, 0, SHARED, WRITE, width);
    request_start(warp, &from, 1, GLOBAL, READ, width);
    races_prepare(&warp->block->shared, width);
    FOR_EACH (lane, warp->active) {
        uint32_t size = source_sizes[lane], address = to.addresses[lane];
        if (size > (uint32_t)width)
            fault(warp, lane, CUDA_ERROR_LAUNCH_FAILED, "cp.async reads %u bytes of %d", size,
                  width);
        uint8_t *data = memset(shared_data(warp, lane, address, width), 0, width);
        races_start_copy(warp, lane, address, width);
        if (size)
            memcpy(data, global_data(warp, lane, from.addresses[lane], size, READ), size);
        else
            from.lanes &= ~only(lane);
        *APPEND(warp->copies, warp->copy_count) =
            (AsyncCopy){lane, address, width, warp->committed_groups[lane]};
    }
    count_traffic(&to);
    count_traffic(&from);
}

static void commit_group(Warp *warp, const Instruction *)
{
    FOR_EACH (lane, warp->active)
        warp->committed_groups[lane]++;
}

/* The operand is how many of the latest groups may stay unfinished. */
static void wait_for_groups(Warp *warp, const Instruction *instruction)
{
    uint32_t allowed = instruction->operand_count ? operand(warp, 0)[0] : 0;
    int kept = 0;
    for (int i = 0; i < warp->copy_count; i++) {
        AsyncCopy copy = warp->copies[i];
        if (warp->active & only(copy.lane) &&
            copy.group + allowed < warp->committed_groups[copy.lane])
            races_finish_copy(warp, copy);
        else
            warp->copies[kept++] = copy;
    }
    warp->copy_count = kept;
}

static void wait_for_all(Warp *warp, const Instruction *instruction)
{
    commit_group(warp, instruction);
    wait_for_groups(warp, instruction);
}

const Mnemonic async_mnemonics[] = {
    {"cp.async", UNTYPED, start_copy},
    {"cp.async.commit_group", UNTYPED, commit_group},
    {"cp.async.wait_group", UNTYPED, wait_for_groups},
    {"cp.async.wait_all", UNTYPED, wait_for_all},
    {},
};
