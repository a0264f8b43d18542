/* The GPU families that make one product in a launch, a tile to a block: by the staged register
 * tile, on f64 tensor cores, or from f16 halves. */
#include "plan/cuda_product.h"

#include <math.h>
#include <string.h>

#include "base/integers.h"
#include "kernels/flags.h"
#include "plan/multiplier.h"
#include "plan/passes.h"

enum { PADDING = 4 }; /* keeps rows aligned, and moves each by the banks that a fragment reads */

static int parts(const Shape *shape)
{
    return shape->rows / shape->part_rows * (shape->columns / shape->part_columns);
}

static int stage_bytes(const Shape *shape, Type value)
{
    return (shape->rows * (shape->depth + PADDING) + shape->depth * (shape->columns + PADDING)) *
           type_facts(value)->bytes;
}

/* A smaller card makes do with a shorter ring. Fewer than two stages do not work. */
static int stages(const Target *target, const Shape *shape, Type value)
{
    return (int)smaller(shape->stages, target->shared_per_block / stage_bytes(shape, value));
}

/* A chain with no side stands for products of blocks. */
static Source begin_product(const Chain *chain, const Shape *shape, int threads, const char *family,
                            const char *summary)
{
    Source source = begin_product_kernel(chain->program, chain->job, chain->value, threads, family,
                                         shape->name, summary, !chain->side);
    source_constant(&source, "ROWS", shape->rows, "of a block's tile");
    source_constant(&source, "COLUMNS", shape->columns, "of a block's tile");
    source_constant(&source, "DEPTH", shape->depth, "terms in a slab");
    source_constant(&source, "STAGES", stages(chain->program->target, shape, chain->value),
                    "slabs in shared memory");
    source_constant(&source, "PADDING", PADDING, "values after each row of a slab");
    source_constant(&source, "PART_ROWS", shape->part_rows, "of the tile, for one thread or warp");
    source_constant(&source, "PART_COLUMNS", shape->part_columns, "likewise");
    source_skeleton(&source, "range.cu");
    source_skeleton(&source, "copy.cu");
    source_skeleton(&source, "pipeline.cu");
    return source;
}

static int end_product(const Chain *chain, const Shape *shape, Source *source)
{
    int ring =
        stages(chain->program->target, shape, chain->value) * stage_bytes(shape, chain->value);
    return add_kernel(chain->program, source, ring);
}

static int add_tile_kernel(const Chain *chain, const Shape *shape)
{
    Source source = begin_product(chain, shape, parts(shape), "tile", "One matrix product.");
    source_register_tile(&source, shape->part_rows, 16 / type_facts(chain->value)->bytes,
                         shape->part_columns, "Value");
    source_skeleton(&source, "register_tile.cu");
    source_skeleton(&source, "tile.cu");
    return end_product(chain, shape, &source);
}

static int add_tensor_kernel(const Chain *chain, const Shape *shape, const char *family,
                             const char *summary)
{
    Source source = begin_product(chain, shape, 32 * parts(shape), family, summary);
    source_skeleton(&source, "fragments.cu");
    source_skeleton(&source, "warp_tile.cu");
    source_skeleton(&source, format_text(chain->program->arena, "%s.cu", family));
    int kernel = end_product(chain, shape, &source);
    chain->program->kernels[kernel].tensor = true;
    return kernel;
}

static int64_t tile_count(const Chain *chain, const Shape *shape)
{
    return chain->job->count * (chain->side / shape->rows) * (chain->side / shape->columns);
}

/* The busiest multiprocessor sets the time. `rate` is its peak, in terms a cycle. */
static double tiles_seconds(const Target *target, const Shape *shape, int64_t blocks, int64_t terms,
                            double rate)
{
    enum { FILL_CYCLES = 1500, FILL_TERMS = 24 };
    double work = (double)divide_up(blocks, target->processors) * shape->rows * shape->columns *
                  (round_up(terms, shape->depth) + FILL_TERMS);
    return (work / rate / shape->efficiency + FILL_CYCLES) / target->clock;
}

static Chain tiled_chain(Program *program, const Job *job, const Shape *shape, Type value,
                         double rate)
{
    int64_t multiple = larger(shape->depth, larger(shape->rows, shape->columns));
    Chain chain = {program, job, value, round_up(job->size, multiple), launch_product};
    chain.blocks = tile_count(&chain, shape);
    chain.seconds = tiles_seconds(program->target, shape, chain.blocks, job->size, rate);
    return chain;
}

static const char *const too_small = "the card has too little shared memory";

/* A slab's rows are 128 bytes in either type: shorter ones would collide in the banks. */
static Shape deepened(const Shape *shape, Type type)
{
    Shape deep = *shape;
    deep.depth = 128 / type_facts(type)->bytes;
    return deep;
}

static const char *tile_obstacle(const Program *program, const Job *job, const Shape *shape)
{
    if (stages(program->target, shape, job->type) < 2)
        return too_small;
    if (is_costly(job->semiring) && shape->part_rows > 2)
        return "this semiring's steps need the registers";
    if (job->type != MATPOW_F32 &&
        shape->part_rows * shape->part_columns > (program->target->f64_slowdown > 2 ? 16 : 32))
        return "in 64 bits, a part this large costs more registers than it gains";
    return nullptr;
}

static const char *build_tile(Program *program, const Job *job, const Shape *flat)
{
    const Shape deep = deepened(flat, job->type), *shape = &deep;
    const char *obstacle = tile_obstacle(program, job, shape);
    if (obstacle)
        return obstacle;
    Chain chain = tiled_chain(program, job, shape, job->type, term_rate(program->target, job));
    chain.kernel = add_tile_kernel(&chain, shape);
    build_chain(&chain);
    return nullptr;
}

static const char *mma_obstacle(const Program *program, const Job *job, const Shape *shape)
{
    if (!job->semiring->is.arithmetic || !tensor_rate(program->target))
        return "it needs real numbers and fast f64 tensor cores";
    return stages(program->target, shape, MATPOW_F64) < 2 ? too_small : nullptr;
}

static int add_mma_kernel(const Chain *chain, const Shape *shape)
{
    return add_tensor_kernel(chain, shape, "mma", "One product on f64 tensor cores.");
}

/* f32 is widened on the way in: where these cores are fast, they match plain f32's peak. */
static const char *build_mma(Program *program, const Job *job, const Shape *shape)
{
    const char *obstacle = mma_obstacle(program, job, shape);
    if (obstacle)
        return obstacle;
    Chain chain = tiled_chain(program, job, shape, MATPOW_F64, tensor_rate(program->target));
    chain.kernel = add_mma_kernel(&chain, shape);
    build_chain(&chain);
    return nullptr;
}

static const Shape tile_shapes[] = {
    {"128x128", 128, 128, 0, 8, 8, 3, 0.7},
    {"128x64", 128, 64, 0, 8, 4, 3, 0.6},
    {"64x64", 64, 64, 0, 4, 4, 3, 0.5},
    {"32x32", 32, 32, 0, 2, 4, 4, 0.25},
    {},
};

int add_fallback_kernel(const Chain *chain, int64_t *blocks)
{
    int index = chain->value == MATPOW_F32 ? 0 : chain->program->target->f64_slowdown > 2 ? 2 : 1;
    const Shape plain = deepened(&tile_shapes[index], chain->value);
    *blocks = tile_count(chain, &plain);
    return add_tile_kernel(chain, &plain);
}

/* Both kernels are launched for every product, and the operands' ranges tell one to do nothing:
 * the host never waits to find out which. */
typedef struct {
    Chain chain;
    Passes passes;
    int plain_kernel;
    int64_t plain_blocks;
    Argument halves[2];
    Argument next_range; /* zeroed: a Range, then a counter for each column */
} SplitChain;

static int64_t range_bytes(const Chain *chain)
{
    return (int64_t)(sizeof(Range) + chain->side * sizeof(uint32_t));
}

static Argument halve(SplitChain *split, Argument matrix, Argument halves)
{
    Argument range = split->next_range;
    split->next_range = offset(range, range_bytes(&split->chain));
    launch_pass(&split->passes, PASS_PEAK, matrix, integer(0), range, integer(0));
    launch_pass(&split->passes, PASS_HALVE, matrix, halves, range, offset(range, sizeof(Range)));
    return range;
}

static void multiply_halves(Chain *chain, const Operands *operands)
{
    SplitChain *split = (SplitChain *)chain;
    bool square = same_argument(operands->a, operands->b);
    Operands halves = {split->halves[0], split->halves[!square], operands->c, operands->cropped};
    Argument a_range = halve(split, operands->a, halves.a);
    Argument b_range = square ? a_range : halve(split, operands->b, halves.b);
    launch_product_kernel(chain, chain->kernel, chain->blocks, chain->seconds, &halves, a_range,
                          b_range);
    launch_product_kernel(chain, split->plain_kernel, split->plain_blocks, 0, operands, a_range,
                          b_range);
}

static const char *build_split(Program *program, const Job *job, const Shape *shape)
{
    enum { SMALLEST = 256, MOST_SPLITS_A_PRODUCT = 3 };
    const Target *target = program->target;
    if (!job->semiring->is.arithmetic || job->type != MATPOW_F32 || target->arch < 80)
        return "it needs real numbers in f32, and sm_80 or later";
    if (job->count > 1 || job->size < SMALLEST)
        return "only one large matrix has sums long enough to hide the halves' rounding";
    if (stages(target, shape, MATPOW_F32) < 2)
        return too_small;
    if (shape->part_rows > 32 && target->arch != 90)
        return "its registers suffice only on sm_90, whose tensor cores outrun smaller parts";
    double f16_rate = target->f64_slowdown > 2 ? 256 : target->arch == 80 ? 1024 : 2048;
    SplitChain split = {tiled_chain(program, job, shape, MATPOW_F32, f16_rate / 3)};
    Chain *chain = &split.chain;
    chain->multiply = multiply_halves;
    chain->kernel = add_tensor_kernel(chain, shape, "split", "One f32 product, from f16 halves.");
    split.plain_kernel = add_fallback_kernel(chain, &split.plain_blocks);
    split.passes = (Passes){program, job, MATPOW_F32, chain->side};
    for (int i = 0; i < LENGTH(split.halves); i++)
        split.halves[i] =
            add_buffer(program, (double)chain->side * chain->side * sizeof(float), nullptr);
    /* A binary chain, where memory asks for one, has under twice the products of any other. */
    split.next_range =
        add_flags(program, MOST_SPLITS_A_PRODUCT * (2 + 2 * job->sums) * job->schedule.count *
                               range_bytes(chain) / (int64_t)sizeof(uint32_t));
    build_chain(chain);
    return nullptr;
}

static const Shape mma_shapes[] = {
    {"128x128", 128, 128, 32, 64, 32, 3, 0.79},
    {"128x64", 128, 64, 16, 64, 32, 3, 0.83},
    {"64x64", 64, 64, 16, 32, 32, 4, 0.75},
    {"64x32", 64, 32, 32, 16, 16, 4, 0.6},
    {"32x32", 32, 32, 32, 16, 16, 4, 0.5},
    {"16x32", 16, 32, 32, 16, 8, 8, 0.35},
    {},
};

static const Shape split_shapes[] = {
    {"128x128", 128, 128, 32, 64, 32, 4, 0.5},
    {"128x64", 128, 64, 32, 32, 32, 4, 0.4},
    {},
};

const Family cuda_tile = {"tile", .gpu = true, tile_shapes, build_tile};
const Family cuda_mma = {"mma", .gpu = true, mma_shapes, build_mma};
const Family cuda_split = {"split", .gpu = true, split_shapes, build_split};

/* Each product of blocks takes the quickest shape that tiles it, and a shape's kernel is made when
 * it is first wanted. The smallest tiles them all. */
typedef struct {
    Multiplier multiplier;
    bool tensor;
    int kernels[LENGTH(mma_shapes) + LENGTH(tile_shapes)]; /* one more than each index, or 0 */
} Tiler;

static Shape shape_at(const Tiler *tiler, int index)
{
    return tiler->tensor ? mma_shapes[index]
                         : deepened(&tile_shapes[index], tiler->multiplier.job->type);
}

static int64_t tiles_of(const Job *job, const Shape *shape, Layout layout)
{
    return job->count * (layout.rows / shape->rows) * (layout.columns / shape->columns);
}

static double block_seconds(const Tiler *tiler, const Shape *shape, Layout layout)
{
    const Program *program = tiler->multiplier.program;
    const Job *job = tiler->multiplier.job;
    if (layout.rows % shape->rows || layout.columns % shape->columns || shape->rows < GPU_GRAIN ||
        (tiler->tensor ? mma_obstacle : tile_obstacle)(program, job, shape))
        return INFINITY;
    double rate = tiler->tensor ? tensor_rate(program->target) : term_rate(program->target, job);
    return tiles_seconds(program->target, shape, tiles_of(job, shape, layout), layout.terms, rate);
}

static void multiply_tiles(Multiplier *multiplier, const BlockProduct *product)
{
    Tiler *tiler = (Tiler *)multiplier;
    int best = 0;
    double least = INFINITY;
    for (int i = 0; shape_at(tiler, i).name; i++) {
        Shape shape = shape_at(tiler, i);
        double seconds = block_seconds(tiler, &shape, product->layout);
        if (seconds < least)
            least = seconds, best = i;
    }
    Shape shape = shape_at(tiler, best);
    Chain chain = {multiplier->program, multiplier->job, multiplier->job->type};
    if (!tiler->kernels[best])
        tiler->kernels[best] =
            1 + (tiler->tensor ? add_mma_kernel : add_tile_kernel)(&chain, &shape);
    launch_block_product(multiplier->program, tiler->kernels[best] - 1,
                         tiles_of(multiplier->job, &shape, product->layout), least, product, 0, 0);
}

Multiplier *cuda_multiplier(Program *program, const Job *job, const char *forced)
{
    Tiler *tiler = NEW(program->arena, Tiler, 1);
    bool tensor = job->type == MATPOW_F64 &&
                  !mma_obstacle(program, job, mma_shapes + LENGTH(mma_shapes) - 2) &&
                  !(forced && strcmp(forced, "tile") == 0);
    *tiler = (Tiler){{program, job, tensor ? "mma" : "tile", multiply_tiles}, tensor};
    return &tiler->multiplier;
}
