/* Planning x G^K by sparse steps. */
#include "plan/steps.h"

#include <math.h>

#include "base/integers.h"
#include "kernels/flags.h"
#include "kernels/sparse.h"

enum { THREADS = 256, FEW_TASKS = 4 }; /* one block does so few in less than a launch takes */

/* About eight edges for each lane, until a warp would be the last to finish by far. */
static Task gpu_task(const InEdges *graph, int first)
{
    int64_t length = row_length(graph, first);
    int lanes = 1;
    while (lanes < 32 && 8 * lanes < length)
        lanes *= 2;
    if (length > 512)
        lanes = THREADS;
    return (Task){first, (int)smaller(THREADS / lanes, graph->nodes - first), lanes};
}

/* Long enough for the streams that it reads to get up to speed. */
static Task cpu_task(Bundles bundles, int first)
{
    enum { LEAST_WORK = 8192, MOST_WORK = 65536, TASKS = 256 };
    int64_t work = smaller(larger(bundles.entries / TASKS, LEAST_WORK), MOST_WORK);
    int64_t slices = divide_up(work, BUNDLE * (bundles.slices[first].length + 4LL));
    return (Task){first, (int)smaller(slices, bundles.count - first), 1};
}

typedef struct {
    Program *program;
    const matpow_walk_job *walk;
    int kernel;
    Bundles bundles;
    int task_count;
    int64_t blocks;
    double seconds;
    Argument tasks, rows, sources, shares[2], totals[2], moving;
    int side; /* of shares and totals, that the next step reads */
} Stepper;

static void add_edges(Stepper *stepper, const InEdges *graph)
{
    Program *program = stepper->program;
    if (program->target->gpu) {
        stepper->bundles.entries = graph->edges;
        stepper->rows = add_buffer(program, (graph->nodes + 1.0) * sizeof(int64_t), graph->offsets);
        stepper->sources =
            add_buffer(program, (double)graph->edges * sizeof(int32_t), graph->sources);
        return;
    }
    Bundles bundles = stepper->bundles = bundle_rows(program->arena, graph);
    int32_t *sources = NEW(program->arena, int32_t, bundles.entries);
    interleave_sources(graph, bundles, sources);
    stepper->rows = add_buffer(program, (double)bundles.count * sizeof(Slice), bundles.slices);
    stepper->sources = add_buffer(program, (double)bundles.entries * sizeof(int32_t), sources);
}

static void add_buffers(Stepper *stepper, const InEdges *graph)
{
    Program *program = stepper->program;
    const Target *target = program->target;
    Task *tasks = nullptr;
    for (int first = 0; first < (target->gpu ? graph->nodes : stepper->bundles.count);
         first += tasks[stepper->task_count - 1].count)
        *APPEND(program->arena, tasks, stepper->task_count) =
            target->gpu ? gpu_task(graph, first) : cpu_task(stepper->bundles, first);
    stepper->blocks = target->gpu
                          ? smaller(stepper->task_count,
                                    target->processors * (target->threads_per_processor / THREADS))
                          : smaller(divide_up(stepper->task_count, 4), 8 * target->processors);
    if (stepper->task_count <= FEW_TASKS)
        stepper->blocks = 1;
    double bytes = type_facts(stepper->walk->type)->bytes;
    stepper->tasks = add_buffer(program, (double)stepper->task_count * sizeof(Task), tasks);
    for (int side = 0; side < 2; side++) {
        stepper->shares[side] = add_buffer(program, (graph->nodes + 1.0) * bytes, nullptr);
        stepper->totals[side] = add_buffer(program, 2 * stepper->blocks * bytes, nullptr);
    }
    stepper->moving = add_buffer(program, sizeof(uint32_t), nullptr);
}

static bool outgrows_cache(const Target *target, const matpow_walk_job *walk)
{
    return (size_t)walk->nodes * type_facts(walk->type)->bytes > 4 * target->cache;
}

static int add_step_kernel(Program *program, const matpow_walk_job *walk, const Semiring *semiring)
{
    Job job = {.type = walk->type, .semiring = semiring};
    Source source =
        begin_kernel(program, &job, walk->type, THREADS, "step",
                     walk->weighted ? "weighted" : nullptr, "One step of a random walk.");
    source.resident = program->target->threads_per_processor / THREADS / 2;
    source_constant(&source, "WEIGHTED", walk->weighted, "edges have probabilities of their own");
    if (!program->target->gpu)
        source_constant(&source, "LARGE", outgrows_cache(program->target, walk),
                        "the shares are far larger than L2");
    source_skeleton(&source, "sparse.h");
    source_skeleton(&source, "step.h");
    source_skeleton(&source, program->target->gpu ? "step.cu" : "step.c");
    source_skeleton(&source, "steps.h");
    return add_kernel(program, &source, 0);
}

/* The turn that starts a walk is not one of its steps. */
static void launch_turns(Stepper *stepper, int turns, bool starting, bool last)
{
    const matpow_walk_job *walk = stepper->walk;
    int side = stepper->side;
    LAUNCH(stepper->program, stepper->kernel, stepper->blocks,
           (turns - starting) * stepper->seconds, stepper->tasks, stepper->rows, stepper->sources,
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
    Stepper stepper = {program, walk, add_step_kernel(program, walk, real_numbers)};
    add_edges(&stepper, graph);
    add_buffers(&stepper, graph);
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
