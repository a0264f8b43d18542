/* The GPU families that run a whole chain in one launch: a thread for each matrix while registers
 * last, then a team of threads with the matrix in shared memory. */
#include <math.h>

#include "base/integers.h"
#include "plan/family.h"

typedef struct {
    int matrices; /* in a block */
    int shared_bytes;
    double cycles;  /* of a multiprocessor's time for one matrix, when it is full */
    double latency; /* cycles for one block that has a multiprocessor to itself */
} Layout;

static void launch_layout(Program *program, const Job *job, Source *source, Layout layout,
                          Argument table)
{
    const Target *target = program->target;
    int64_t blocks = divide_up(job->count, layout.matrices);
    double busiest =
        fmin((double)divide_up(blocks, target->processors) * layout.matrices, job->count);
    double arithmetic = fmax(busiest * layout.cycles, layout.latency) / target->clock;
    launch_stack(program, job, add_kernel(program, source, layout.shared_bytes), blocks,
                 fmax(arithmetic, streaming_seconds(program) / 0.85), table);
}

static Source begin_stack_kernel(Program *program, const Job *job, Type value, int threads,
                                 const char *family, const char *detail, const char *summary)
{
    Source source = begin_kernel(program, job, value, threads, family, detail, summary);
    source_constant(&source, "N", job->size, "rows and columns of a matrix");
    source_constant(&source, "RESCALE", job->rescale, "keep stochastic matrices stochastic");
    source_skeleton(&source, "stack.h");
    source_skeleton(&source, "stochastic.h");
    return source;
}

static const char *size_detail(Arena *arena, const Job *job)
{
    return format_text(arena, "n%lld", (long long)job->size);
}

static double terms_of_one(const Job *job, double size)
{
    return chain_terms(job, size) / job->count;
}

/* The input, the latest power and the next must all fit in a thread's 255 registers. */
static const char *unrolling_obstacle(const Job *job)
{
    enum { MOST_TERMS = 4096 };
    if (job->size > (job->type == MATPOW_F32 ? 8 : 6) - job->rescale - (job->type == MATPOW_I64))
        return "a thread's registers cannot hold the matrices";
    if (job->exponent_count > 1)
        return "it makes one power, not a list";
    return staged_length(job, job->size) > MOST_TERMS ? "the chain is too long to unroll" : nullptr;
}

static const char *build_unrolled(Program *program, const Job *job, const Shape *)
{
    const char *obstacle = unrolling_obstacle(job);
    if (obstacle)
        return obstacle;
    int size = (int)job->size, bytes = type_facts(job->type)->bytes, vector = 16 / bytes;
    int stride = size * size % (2 * vector) ? size * size : size * size + vector;
    int threads = size * size * bytes <= 64 ? 128 : 64;
    unsigned long long k = job->exponents[0];
    Source source = begin_stack_kernel(
        program, job, job->type, threads, "unrolled",
        format_text(program->arena, "n%d_k%llu", size, k),
        format_text(program->arena, "Raises %d x %d matrices to the power %llu, by way of %s.",
                    size, size, k, program->chain));
    source_constant(&source, "STRIDE", stride, "values between matrices in shared memory");
    source_whole_power(&source, size, k, job->rescale, "Value");
    source_skeleton(&source, "copy.cu");
    source_skeleton(&source, "unrolled.cu");
    double terms = terms_of_one(job, size + 0.7 * job->rescale);
    Layout layout = {.matrices = threads,
                     .shared_bytes = threads * stride * bytes,
                     .cycles = terms / term_rate(program->target, job) / 0.8};
    launch_layout(program, job, &source, layout, integer(0));
    return nullptr;
}

/* As many teams as make a block of four warps, if shared memory has room for two such blocks. */
static int teams_per_block(const Target *target, int team, int team_bytes)
{
    return (int)larger(1, smaller(128 / team, target->shared_per_block / 2 / team_bytes));
}

static const char *build_strip(Program *program, const Job *job, const Shape *)
{
    enum { LARGEST = 112 }; /* past 96 a few words spill, outside the products */
    const Target *target = program->target;
    if (!job->semiring->is.arithmetic || !tensor_rate(target))
        return "it needs real numbers and fast f64 tensor cores";
    if (job->size > LARGEST)
        return "a warp's registers cannot hold its rows";
    Slots slots = assign_slots(program->arena, &job->schedule, INPUT_REUSED, true);
    int side = (int)round_up(job->size, 8), warps = (int)divide_up(side, 16);
    int team_bytes = slots.count * side * side * (int)sizeof(double);
    if (team_bytes >= target->shared_per_block)
        return "shared memory cannot hold the matrices";
    int teams = teams_per_block(target, 32 * warps, team_bytes);
    Source source = begin_stack_kernel(program, job, MATPOW_F64, teams * 32 * warps, "strip",
                                       size_detail(program->arena, job),
                                       "Runs a whole chain of products on f64 tensor cores.");
    /* Two strips of 2 registers an entry, and the rest. Left alone, the compiler takes far more. */
    source.resident =
        resident_blocks(target, source.threads,
                        (side > 16 ? 2 * side + 88 : 72) + 16 * job->rescale, teams * team_bytes);
    source_constant(&source, "TEAM", 32 * warps, "threads that share a matrix");
    source_constant(&source, "SLOTS", slots.count, "matrices that a team keeps in shared memory");
    source_skeleton(&source, "team.cu");
    source_skeleton(&source, "fragments.cu");
    source_skeleton(&source, "strip.cu");
    double warp_cycles = 16.0 * side * side * product_count(&job->schedule) / tensor_rate(target);
    Layout layout = {.matrices = teams,
                     .shared_bytes = teams * team_bytes,
                     .cycles = warps * warp_cycles / 0.85,
                     .latency = 4 * divide_up(warps, 4) * warp_cycles +
                                200 * product_count(&job->schedule)};
    launch_layout(program, job, &source, layout, add_schedule_table(program, job, slots, true));
    program->kernels[0].tensor = true;
    return nullptr;
}

/* An odd number of vectors, so that successive rows, or teams, start in different banks. */
static int odd_vectors(int values, int vector)
{
    return (values / vector | 1) * vector;
}

static const char *build_fused(Program *program, const Job *job, const Shape *shape)
{
    enum { LARGEST = 96 };
    const Target *target = program->target;
    if (job->size > LARGEST)
        return "shared memory cannot hold the matrices";
    if (!job->semiring->is.arithmetic && job->semiring->cost > 2 && shape->part_rows > 4)
        return "this semiring's steps need the registers";
    int bytes = type_facts(job->type)->bytes, vector = 16 / bytes;
    int side = (int)round_up(job->size, larger(shape->part_rows, shape->part_columns));
    int team = side / shape->part_rows * (side / shape->part_columns);
    Slots slots = assign_slots(program->arena, &job->schedule, INPUT_REUSED, true);
    int pitch = odd_vectors(side, vector), stride = odd_vectors(slots.count * side * pitch, vector);
    if (stride * bytes >= target->shared_per_block || team > 256)
        return "a block cannot hold the matrices";
    int teams = teams_per_block(target, team, stride * bytes);
    if (32 % team == 0 && teams * team % 32 != 0)
        return "shared memory cannot hold a whole warp's matrices";
    Source source = begin_stack_kernel(
        program, job, job->type, teams * team, "fused",
        format_text(program->arena, "%s_%s", size_detail(program->arena, job), shape->name),
        "Runs a whole chain of products in shared memory.");
    source_constant(&source, "TEAM", team, "threads that share a matrix");
    source_constant(&source, "SIDE", side, "N, padded");
    source_constant(&source, "PITCH", pitch, "values between rows in shared memory");
    source_constant(&source, "STRIDE", stride, "values between teams in shared memory");
    source_constant(&source, "PART_ROWS", shape->part_rows, "that a thread holds");
    source_constant(&source, "PART_COLUMNS", shape->part_columns, "that a thread holds");
    source_register_tile(&source, shape->part_rows, vector, shape->part_columns, "Value");
    source_skeleton(&source, "team.cu");
    source_skeleton(&source, "register_tile.cu");
    source_skeleton(&source, "fused.cu");
    double cycles =
        terms_of_one(job, side) * (1 + 4.0 / side) / term_rate(target, job) / shape->efficiency;
    Layout layout = {.matrices = teams,
                     .shared_bytes = teams * stride * bytes,
                     .cycles = cycles,
                     .latency =
                         cycles * fmax(1, 256.0 / team) + 200 * product_count(&job->schedule)};
    launch_layout(program, job, &source, layout, add_schedule_table(program, job, slots, false));
    return nullptr;
}

static const Shape fused_shapes[] = {
    {"4x4", .part_rows = 4, .part_columns = 4, .efficiency = 0.5},
    {"8x4", .part_rows = 8, .part_columns = 4, .efficiency = 0.6},
    {},
};

const Family cuda_unrolled = {"unrolled", .gpu = true, .build = build_unrolled};
const Family cuda_strip = {"strip", .gpu = true, .build = build_strip};
const Family cuda_fused = {"fused", .gpu = true, fused_shapes, build_fused};
