/* Planning x G^K by sparse steps. */
#include "plan/steps.h"

#include <math.h>

#include "base/integers.h"
#include "kernels/flags.h"
#include "kernels/sparse.h"

enum { FEW_TASKS = 4 }; /* one block does so few in less than a launch takes */

/* Long enough for the streams that it reads to get up to speed. */
static Task cpu_task(Bundles bundles, int first)
{
    enum { LEAST_WORK = 8192, MOST_WORK = 65536, TASKS = 256 };
    int64_t work = smaller(larger(bundles.entries / TASKS, LEAST_WORK), MOST_WORK);
    int64_t slices = divide_up(work, BUNDLE * (bundles.slices[first].length + 4LL));
    return (Task){first, (int)smaller(slices, bundles.count - first)};
}

typedef struct {
    Program *program;
    const matpow_walk_job *walk;
    int kernel;
    Bundles bundles;
    int task_count;
    int hot; /* shares that a block keeps in shared memory */
    int64_t blocks;
    double seconds;
    Argument tasks, slices, sources, shares[2], totals[2], moving;
    int side; /* of shares and totals, that the next step reads */
} Stepper;

static Task *cut_for_cpu(Stepper *stepper, const InEdges *graph)
{
    Arena *arena = stepper->program->arena;
    stepper->bundles = bundle_rows(arena, graph);
    Task *tasks = nullptr;
    for (int first = 0; first < stepper->bundles.count;
         first += tasks[stepper->task_count - 1].count)
        *APPEND(arena, tasks, stepper->task_count) = cpu_task(stepper->bundles, first);
    stepper->blocks = smaller(divide_up(stepper->task_count, FEW_TASKS),
                              8 * stepper->program->target->processors);
    return tasks;
}

/* Each slice goes to the block with the least to do so far. They are then put in the blocks' order.
 */
static Task *deal_slices(Arena *arena, Bundles *bundles, int blocks)
{
    enum { SETTLING = 4 };
    Task *tasks = NEW(arena, Task, blocks);
    int64_t *loads = NEW(arena, int64_t, blocks);
    int *owners = NEW(arena, int, bundles->count);
    for (int i = 0; i < bundles->count; i++) {
        for (int block = 1; block < blocks; block++)
            owners[i] = loads[block] < loads[owners[i]] ? block : owners[i];
        loads[owners[i]] += bundles->slices[i].length + SETTLING;
        tasks[owners[i]].count++;
    }
    for (int block = 0, end = 0; block < blocks; block++)
        tasks[block].first = end += tasks[block].count;
    Slice *dealt = NEW(arena, Slice, bundles->count);
    for (int i = bundles->count - 1; i >= 0; i--)
        dealt[--tasks[owners[i]].first] = bundles->slices[i];
    bundles->slices = dealt;
    return tasks;
}

/* Half of shared memory, since the rest is the L1 that the other reads need. The copy must be small
 * beside a block's edges, and a sample of them must show that it would serve a good part. */
static int hot_shares(const Stepper *stepper, const InEdges *graph)
{
    enum { SAMPLES = 4096 };
    const Target *target = stepper->program->target;
    int64_t room = target->shared_per_processor / 2 / type_facts(stepper->walk->type)->bytes;
    int64_t hot =
        smaller(smaller(room, graph->nodes), graph->edges / stepper->blocks / 4) / 1024 * 1024;
    int served = 0;
    for (int64_t sample = 0; sample < SAMPLES && hot; sample++)
        served += graph->sources[sample * graph->edges / SAMPLES] < hot;
    return served > SAMPLES / 4 ? (int)hot : 0;
}

/* A block for each multiprocessor, and slices small enough that each has several. */
static Task *cut_for_gpu(Stepper *stepper, const InEdges *graph)
{
    const Target *target = stepper->program->target;
    Arena *arena = stepper->program->arena;
    int64_t each = (graph->edges + graph->nodes) / target->processors;
    stepper->bundles = spread_rows(arena, graph, each > 4096 ? 1024 : 256, each > 65536 ? 16 : 8);
    int slices = stepper->bundles.count;
    stepper->blocks = stepper->task_count =
        slices <= FEW_TASKS ? 1 : (int)smaller(slices, target->processors);
    stepper->hot = hot_shares(stepper, graph);
    return deal_slices(arena, &stepper->bundles, stepper->task_count);
}

static void add_buffers(Stepper *stepper, const InEdges *graph)
{
    Program *program = stepper->program;
    const Task *tasks = (program->target->gpu ? cut_for_gpu : cut_for_cpu)(stepper, graph);
    Bundles bundles = stepper->bundles;
    int32_t *sources = NEW(program->arena, int32_t, bundles.entries);
    interleave_sources(graph, bundles, sources);
    stepper->tasks = add_buffer(program, (double)stepper->task_count * sizeof(Task), tasks);
    stepper->slices = add_buffer(program, (double)bundles.count * sizeof(Slice), bundles.slices);
    stepper->sources = add_buffer(program, (double)bundles.entries * sizeof(int32_t), sources);
    double bytes = type_facts(stepper->walk->type)->bytes;
    for (int side = 0; side < 2; side++) {
        stepper->shares[side] = add_buffer(program, (graph->nodes + 1.0) * bytes, nullptr);
        stepper->totals[side] = add_buffer(program, 2 * stepper->blocks * bytes, nullptr);
    }
    stepper->moving = add_buffer(program, sizeof(uint32_t), nullptr);
}

/* A GPU's one cache holds the edges too, if it can. */
static bool outgrows_cache(const Target *target, const matpow_walk_job *walk)
{
    size_t bytes = type_facts(walk->type)->bytes;
    return target->gpu ? walk->edges * (4 + walk->weighted * bytes) > target->cache / 2
                       : walk->nodes * bytes > 4 * target->cache;
}

static int add_step_kernel(const Stepper *stepper, const Semiring *semiring)
{
    Program *program = stepper->program;
    const matpow_walk_job *walk = stepper->walk;
    Job job = {.type = walk->type, .semiring = semiring};
    Source source =
        begin_kernel(program, &job, walk->type, stepper->bundles.slots, "step",
                     walk->weighted ? "weighted" : nullptr, "One step of a random walk.");
    source_constant(&source, "WEIGHTED", walk->weighted, "edges have probabilities of their own");
    source_constant(&source, "LARGE", outgrows_cache(program->target, walk),
                    "the graph is far larger than L2");
    if (program->target->gpu) {
        source_constant(&source, "HOT", stepper->hot, "shares in shared memory");
        source_constant(&source, "MOST_BLOCKS", program->target->processors, "in a launch");
        source_skeleton(&source, "copy.cu");
    }
    source_skeleton(&source, "sparse.h");
    source_skeleton(&source, "step.h");
    source_skeleton(&source, program->target->gpu ? "step.cu" : "step.c");
    source_skeleton(&source, "steps.h");
    return add_kernel(program, &source, stepper->hot * type_facts(walk->type)->bytes);
}

/* The turn that starts a walk is not one of its steps. */
static void launch_turns(Stepper *stepper, int turns, bool starting, bool last)
{
    const matpow_walk_job *walk = stepper->walk;
    int side = stepper->side;
    LAUNCH(stepper->program, stepper->kernel, stepper->blocks,
           (turns - starting) * stepper->seconds, stepper->tasks, stepper->slices, stepper->sources,
           buffer(BUFFER_INPUT), stepper->shares[side], stepper->shares[!side],
           last || walk->tolerance > 0 ? buffer(BUFFER_OUTPUT) : integer(0), stepper->totals[side],
           stepper->totals[!side], stepper->moving, integer(walk->nodes),
           integer(stepper->task_count), integer(stepper->blocks), integer(turns),
           integer(starting), real(walk->damping), real(settled_change(walk)));
    stepper->side = (side + turns) % 2;
    last_stretch(stepper->program)->steps += turns - starting;
}

/* Blocks can wait for each other only between launches. */
static void launch_steps(Stepper *stepper, int steps, bool starting)
{
    int turns = steps + starting;
    if (stepper->blocks == 1)
        launch_turns(stepper, turns, starting, true);
    for (int turn = 0; turn < turns && stepper->blocks > 1; turn++)
        launch_turns(stepper, 1, starting && turn == 0, turn == turns - 1);
}

/* A loop's length is even, so that each turn of it finds the buffers as the first did. */
static void add_steps(Stepper *stepper)
{
    Program *program = stepper->program;
    bool to_tolerance = stepper->walk->tolerance > 0;
    uint64_t steps = most_steps(stepper->walk);
    int loop = to_tolerance ? (program->target->gpu ? 8 : 2) : stepper->blocks == 1 ? 8192 : 64;
    launch_steps(stepper, (int)(steps % loop), true);
    if (steps < (uint64_t)loop)
        return;
    Stretch *stretch = add_stretch(program);
    stretch->repeats = steps / loop;
    stretch->test = to_tolerance ? stepper->moving : integer(0);
    stretch->if_zero = STOP;
    launch_steps(stepper, loop, false);
}

Steps plan_steps(Arena *arena, const Target *target, const matpow_walk_job *walk,
                 const InEdges *graph, const Semiring *real_numbers)
{
    double bytes = type_facts(walk->type)->bytes, nodes = walk->nodes, edges = walk->edges;
    Program *program = new_program(arena, target, 0, nodes * bytes);
    Stepper stepper = {program, walk};
    add_buffers(&stepper, graph);
    stepper.kernel = add_step_kernel(&stepper, real_numbers);
    program->buffers[BUFFER_INPUT].bytes =
        (3 * nodes + walk->weighted * (double)stepper.bundles.entries) * bytes;
    double traffic = edges * (4 + walk->weighted * bytes) + nodes * (8 + 6 * bytes);
    double cycles =
        (target->gpu ? 1 : 2.5) * (edges + 4 * nodes) / smaller(stepper.blocks, target->processors);
    stepper.seconds = fmax(traffic / target->bandwidth, cycles / target->clock);
    add_steps(&stepper);
    program->floor_seconds = (double)most_steps(walk) * traffic / target->bandwidth;
    return (Steps){program, stepper.bundles};
}
