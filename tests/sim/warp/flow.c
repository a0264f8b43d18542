/* Control flow within a warp. Of diverged lanes, those at the lowest address run first, which
 * brings them together again where their paths meet. */
#include "sim/base/report.h"
#include "sim/warp/warp.h"

#include <fenv.h>
#include <limits.h>

static void park(Warp *warp, Mask lanes, int address)
{
    FOR_EACH (lane, lanes)
        warp->parked[lane] = address;
    warp->group &= ~lanes;
    warp->rejoin = 0;
}

[[noreturn]] static void report_stall(Warp *warp)
{
    int lane = first_of(warp->alive);
    warp->instruction = &warp->block->launch->kernel->code[warp->parked[lane]];
    fault(warp, lane, CUDA_ERROR_LAUNCH_FAILED,
          "divergent barrier: it waits for lanes of its warp that never come");
}

static void regroup(Warp *warp)
{
    park(warp, warp->group, warp->next);
    warp->next = warp->rejoin = INT_MAX;
    FOR_EACH (lane, warp->alive & ~warp->stalled)
        if (warp->parked[lane] < warp->next)
            warp->next = warp->parked[lane];
    if (warp->next == INT_MAX)
        report_stall(warp);
    FOR_EACH (lane, warp->alive) {
        if (warp->parked[lane] == warp->next)
            warp->group |= only(lane);
        else if (warp->parked[lane] > warp->next && warp->parked[lane] < warp->rejoin)
            warp->rejoin = warp->parked[lane];
    }
    warp->stalled &= ~warp->group;
}

bool converge(Warp *warp, Mask members)
{
    if (!(members & warp->alive & ~warp->active))
        return true;
    warp->stalled |= warp->active;
    park(warp, warp->active, warp->next - 1);
    return false;
}

static void execute(Warp *warp, const Instruction *instruction)
{
    if (instruction->rounding == FE_TONEAREST) {
        instruction->execute(warp, instruction);
        return;
    }
    fesetround(instruction->rounding);
    instruction->execute(warp, instruction);
    fesetround(FE_TONEAREST);
}

void run_warp(Warp *warp)
{
    const Instruction *code = warp->block->launch->kernel->code;
    while (warp->alive && !warp->is_waiting) {
        if (warp->next >= warp->rejoin)
            regroup(warp);
        const Instruction *instruction = warp->instruction = &code[warp->next++];
        warp->active = warp->group;
        if (instruction->guard) {
            Mask holds = read_predicate(warp, instruction->guard);
            warp->active &= instruction->guard_negated ? ~holds : holds;
        }
        if (warp->active)
            execute(warp, instruction);
        counters.instructions++;
    }
}

static void branch(Warp *warp, const Instruction *instruction)
{
    int target = warp->registers[instruction->operands[0]][0];
    if (warp->active == warp->alive)
        warp->next = target;
    else
        park(warp, warp->active, target);
}

static void exit_lanes(Warp *warp, const Instruction *)
{
    warp->alive &= ~warp->active;
    warp->group &= ~warp->active;
    warp->stalled = 0; /* these may be the lanes that they were waiting for */
    warp->rejoin = 0;
    if (!warp->alive) {
        warp->block->live_warps &= ~only(warp->index);
        release_barriers(warp->block);
    }
}

static void trap(Warp *warp, const Instruction *)
{
    fault(warp, first_of(warp->active), CUDA_ERROR_LAUNCH_FAILED, "trap");
}

static void wait_for_grid(Warp *warp, const Instruction *)
{
    warp->waited_for_grid |= warp->active;
}

static void do_nothing(Warp *, const Instruction *)
{
}

const Mnemonic flow_mnemonics[] = {
    {"bra", UNTYPED, branch},
    {"bra.uni", UNTYPED, branch},
    {"ret", UNTYPED, exit_lanes},
    {"exit", UNTYPED, exit_lanes},
    {"trap", UNTYPED, trap},
    {"griddepcontrol.wait", UNTYPED, wait_for_grid},
    {"griddepcontrol.launch_dependents", UNTYPED, do_nothing},
    {"membar", UNTYPED, do_nothing},
    {"fence", UNTYPED, do_nothing},
    {"prefetch", UNTYPED, do_nothing},
    {"createpolicy.fractional", INTEGERS, do_nothing},
    {},
};
