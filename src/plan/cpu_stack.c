/* The CPU families that run a whole chain in one launch. */
#include <math.h>

#include "base/integers.h"
#include "plan/cpu_vectors.h"

/* How matrices lie in vectors: see kernels/lanes.c and kernels/rows.c. */
typedef struct {
    bool lanes;
    int width;    /* values in a vector */
    int matrices; /* in a group */
    int vectors;  /* in a row */
    int span;     /* vectors from one row to the next */
    int batch;    /* matrices in a block */
} Layout;

/* Some tens of microseconds of a usual chain, which is enough to be worth a thread. A batch starts
 * with nothing fetched ahead, so a stack that has plenty takes longer ones. */
static int batch_size(const Target *target, const Job *job, int group)
{
    enum { TERMS = 1 << 17, LONGER = 16, PLENTY = 32 };
    int64_t batch = round_up(divide_up(TERMS, job->size * job->size * (job->size + 4)), group);
    return (int)(job->count >= LONGER * batch * PLENTY * target->processors ? LONGER * batch
                                                                            : batch);
}

static Layout make_layout(const Target *target, const Job *job, bool lanes)
{
    enum { CROWDING_BYTES = 256, CACHE_LINE = 64 };
    int size = (int)job->size;
    int width = vector_width(target, job->type, lanes ? size * size : 2 * size - 1);
    int matrices = lanes ? width : 1, vectors = lanes ? size : (int)divide_up(size, width);
    /* Rows that lie a power of two apart would crowd into a few sets of the cache. */
    bool crowded = !lanes && vectors * target->vector_bytes % CROWDING_BYTES == 0;
    int span = vectors + crowded * CACHE_LINE / target->vector_bytes;
    return (Layout){lanes, width, matrices, vectors, span, batch_size(target, job, matrices)};
}

static Source begin_stack(Program *program, const Job *job, Layout layout, const char *family,
                          const char *detail, const char *summary)
{
    Source source =
        begin_kernel(program, job, job->type, 1, family,
                     format_text(program->arena, "n%d_%s", (int)job->size, detail), summary);
    source_constant(&source, "N", job->size, "rows and columns of a matrix");
    source_constant(&source, "RESCALE", job->rescale, "keep stochastic matrices stochastic");
    source_constant(&source, "BATCH", layout.batch, "matrices in a block");
    source_constant(&source, "SPAN", layout.span, "vectors from one row to the next");
    source_vectors(&source, layout.width);
    source_skeleton(&source, "stack.h");
    source_skeleton(&source, "stochastic.h");
    if (layout.lanes)
        source_skeleton(&source, "transpose.c");
    source_skeleton(&source, layout.lanes ? "lanes.c" : "rows.c");
    source_skeleton(&source, "batch.c");
    return source;
}

/* Cycles to bring a group in, or to deliver one result. */
static double moving_cycles(const Job *job, Layout layout)
{
    return (double)job->size * layout.vectors * (layout.lanes ? 0.4 * log2(2 * layout.width) : 0.6);
}

/* The busiest thread sets the time, unless main memory does. */
static void launch_groups(Program *program, const Job *job, Layout layout, int kernel,
                          double product_cycles, Argument table)
{
    const Target *target = program->target;
    int64_t blocks = divide_up(job->count, layout.batch);
    int64_t busiest = smaller(job->count, divide_up(blocks, target->processors) * layout.batch);
    double cycles = product_cycles * product_count(&job->schedule) +
                    moving_cycles(job, layout) * (1 + job->exponent_count);
    double seconds = (double)divide_up(busiest, layout.matrices) * cycles / target->clock;
    launch_stack(program, job, kernel, blocks, hypot(seconds, streaming_seconds(program) / 2),
                 table);
}

static const char *build_unrolled(Program *program, const Job *job, const Shape *)
{
    enum { MOST_TERMS = 1600 };
    if (job->exponent_count > 1)
        return "it makes one power, not a list";
    if (staged_length(job, job->size + job->rescale) > MOST_TERMS)
        return "the chain is too long to unroll";
    int size = (int)job->size;
    unsigned long long k = job->exponents[0];
    Layout layout = make_layout(program->target, job, true);
    Source source = begin_stack(
        program, job, layout, "unrolled", format_text(program->arena, "k%llu", k),
        format_text(program->arena, "Raises a matrix in each lane by way of %s.", program->chain));
    source_whole_power(&source, size, k, job->rescale, "Vector");
    source_skeleton(&source, "unrolled.c");
    /* Spills hide behind the arithmetic until the registers cannot hold even one matrix. */
    double spilled = fmax(0, size * size - program->target->vector_registers);
    double terms = size * size * (size + 4 * job->rescale);
    launch_groups(program, job, layout, add_kernel(program, &source, 0),
                  term_cycles(job->semiring, terms) + 2.2 * spilled, integer(0));
    return nullptr;
}

/* Each term waits for the arithmetic, the loads, or the term before. Parts of more than eight sums
 * overlap their neighbours less. */
static double part_cycles(const Job *job, int rows, int vectors)
{
    enum { LATENCY = 4, OVERLAPPED = 8 };
    int sums = rows * vectors;
    double waiting = LATENCY * fmin(1, (double)job->size / 10);
    double term = fmax(term_cycles(job->semiring, sums), fmax(waiting, 0.62 * (rows + vectors)));
    return (double)job->size * term + 1 + 0.5 * fmax(0, sums - OVERLAPPED);
}

/* Only the run can tell whether a matrix is stochastic; the plan takes the chance to be even. */
static double rescaling_cycles(const Job *job, Layout layout)
{
    double row = layout.lanes ? 1.4 * layout.vectors : 0.7 * job->size + 2 * layout.width + 8;
    return job->rescale * job->size * row / 2;
}

/* kernels/fused.c cuts a product into parts of this size and of one less. */
static double product_cycles(const Job *job, Layout layout, Part part)
{
    int size = (int)job->size, down = (int)divide_up(size, part.rows);
    int across = (int)divide_up(layout.vectors, part.vectors);
    double cycles = 0;
    for (int i = 0; i < down; i++)
        for (int j = 0; j < across; j++)
            cycles += part_cycles(job, (size + i) / down, (layout.vectors + j) / across);
    return cycles;
}

static int even_share(int whole, int most)
{
    return (int)divide_up(whole, divide_up(whole, most));
}

static Part choose_part(const Target *target, const Job *job, Layout layout)
{
    enum { MOST_VECTORS = 4 };
    Part best = {1, 1};
    for (int vectors = 1; vectors <= MOST_VECTORS; vectors++) {
        for (int rows = 1; rows <= most_rows(target, job->semiring, vectors); rows++) {
            Part part = {even_share((int)job->size, rows), even_share(layout.vectors, vectors)};
            if (product_cycles(job, layout, part) < product_cycles(job, layout, best))
                best = part;
        }
    }
    return best;
}

static const Shape fused_shapes[] = {{"rows"}, {"lanes"}, {}};

static const char *build_fused(Program *program, const Job *job, const Shape *shape)
{
    enum { MOST_ROWS = 160, MOST_LANES = 31, MOST_BYTES = 64 << 20, L1_BYTES = 32 << 10 };
    const Target *target = program->target;
    bool lanes = shape != fused_shapes;
    if (job->size > (lanes ? MOST_LANES : MOST_ROWS))
        return "the cache cannot hold the matrices";
    Layout layout = make_layout(target, job, lanes);
    Slots slots = assign_slots(program->arena, &job->schedule, INPUT_REUSED, false);
    int64_t vectors = job->size * layout.span;
    int64_t bytes = slots.count * vectors * layout.width * type_facts(job->type)->bytes;
    if (bytes > MOST_BYTES)
        return "the cache cannot hold the matrices";
    Part part = choose_part(target, job, layout);
    Source source = begin_stack(program, job, layout, "fused", shape->name,
                                "Runs a whole chain of products in the cache.");
    source_part(&source, part);
    source_skeleton(&source, "fused.c");
    /* A product waits for the stores of the one before, however little there is to do. */
    double cycles = fmax(product_cycles(job, layout, part) + 4, 16 + 3 * job->size) +
                    rescaling_cycles(job, layout);
    /* Lanes load a whole vector for each entry of a, which shows once they outgrow L1. */
    cycles *= lanes && bytes > L1_BYTES ? 1.08 : 1;
    launch_groups(program, job, layout, add_kernel(program, &source, (int)bytes), cycles,
                  add_schedule_table(program, job, slots, false));
    return nullptr;
}

const Family cpu_unrolled = {"unrolled", .build = build_unrolled};
const Family cpu_fused = {"fused", .shapes = fused_shapes, build_fused};
