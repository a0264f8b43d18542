/* The GPU families for semirings whose values fit in less than a float: booleans as bits, lengths
 * as shorts or unsigned floats, and residues as bytes. All read their operands as the chunks of
 * kernels/chunks.cu, a tile to a block. */
#include "base/integers.h"
#include "kernels/flags.h"
#include "plan/cuda_product.h"
#include "plan/multiplier.h"
#include "plan/passes.h"

enum { CHUNK_BYTES = 16, RUN = 16, ARRANGING_THREADS = 256 };

typedef struct {
    Chain chain;
    Shape shape;
    int term_bits;          /* that one entry takes in a chunk */
    Argument rows, columns; /* a and b as chunks */
    Argument range;         /* what all the operands so far are like, or null */
    int arranging_kernel, fallback_kernel;
    int64_t fallback_blocks;
    Passes passes;
} Packed;

static int chunks_in_slab(const Packed *packed)
{
    return packed->shape.depth * packed->term_bits / (8 * CHUNK_BYTES);
}

static int stage_bytes(const Packed *packed)
{
    return chunks_in_slab(packed) * CHUNK_BYTES * (packed->shape.rows + packed->shape.columns);
}

static int stages(const Packed *packed)
{
    return (int)smaller(packed->shape.stages,
                        packed->chain.program->target->shared_per_block / stage_bytes(packed));
}

/* The busiest multiprocessor sets the time. `rate` is its peak, in terms a cycle. */
static Packed packed_chain(Program *program, const Job *job, Shape shape, int term_bits,
                           int64_t multiple, double rate)
{
    enum { FILL_CYCLES = 1500, FILL_SLABS = 1 };
    int64_t side = round_up(job->size, larger(multiple, larger(shape.rows, shape.depth)));
    Packed packed = {{program, job, job->type, side}, shape, term_bits, .range = integer(0)};
    Chain *chain = &packed.chain;
    chain->blocks = job->count * (side / shape.rows) * (side / shape.columns);
    double terms = (double)divide_up(chain->blocks, program->target->processors) * shape.rows *
                   shape.columns * shape.depth * (divide_up(job->size, shape.depth) + FILL_SLABS);
    chain->seconds = (terms / rate / shape.efficiency + FILL_CYCLES) / program->target->clock;
    chain->peak_rate = rate;
    packed.passes = (Passes){program, job, job->type, side};
    return packed;
}

static Source begin_product(const Packed *packed, const char *family, const char *summary)
{
    const Chain *chain = &packed->chain;
    const Shape *shape = &packed->shape;
    int warps = shape->rows / shape->part_rows * (shape->columns / shape->part_columns);
    Source source = begin_product_kernel(chain->program, chain->job, chain->value, 32 * warps,
                                         family, shape->name, summary, false);
    source_constant(&source, "ROWS", shape->rows, "of a block's tile");
    source_constant(&source, "COLUMNS", shape->columns, "of a block's tile");
    source_constant(&source, "DEPTH", shape->depth, "terms in a slab");
    source_constant(&source, "CHUNKS", chunks_in_slab(packed), "that hold them, for each line");
    source_constant(&source, "STAGES", stages(packed), "slabs in shared memory");
    source_constant(&source, "PADDING", 0, "chunks need none");
    source_constant(&source, "PART_ROWS", shape->part_rows, "of the tile, for one warp");
    source_constant(&source, "PART_COLUMNS", shape->part_columns, "likewise");
    source_skeleton(&source, "copy.cu");
    source_skeleton(&source, "pipeline.cu");
    source_skeleton(&source, "chunks.cu");
    return source;
}

/* The last skeleton holds its sums in fragments if `tensor` is set, and otherwise in words. */
static void end_product(Packed *packed, Source *source, bool tensor, const char *skeleton)
{
    Chain *chain = &packed->chain;
    if (tensor) {
        source_skeleton(source, "fragments.cu");
        source_skeleton(source, "warp_tile.cu");
    }
    source_skeleton(source, tensor ? "chunk_fragments.cu" : "word_tile.cu");
    source_skeleton(source, skeleton);
    chain->kernel = add_kernel(chain->program, source, stages(packed) * stage_bytes(packed));
    chain->program->kernels[chain->kernel].tensor = tensor;
}

static double entry_count(const Chain *chain)
{
    return (double)chain->job->count * chain->side * chain->side;
}

static Argument add_chunks(const Packed *packed)
{
    return add_buffer(packed->chain.program, entry_count(&packed->chain) * packed->term_bits / 8,
                      nullptr);
}

static Source begin_arranging(const Packed *packed)
{
    const Chain *chain = &packed->chain;
    Source source = begin_kernel(chain->program, chain->job, chain->value, ARRANGING_THREADS,
                                 "arrange", nullptr, "Rewrites two operands as chunks.");
    source_constant(&source, "RUN", RUN, "terms for each thread");
    source_skeleton(&source, "arrange.cu");
    return source;
}

static void end_arranging(Packed *packed, Source *source, const char *skeleton)
{
    source_skeleton(source, skeleton);
    packed->arranging_kernel = add_kernel(packed->chain.program, source, 0);
    packed->rows = add_chunks(packed);
    packed->columns = add_chunks(packed);
}

static void multiply_arranged(Chain *chain, const Operands *operands)
{
    const Packed *packed = (const Packed *)chain;
    double entries = 2 * entry_count(chain);
    double bytes = entries * (type_facts(chain->value)->bytes + packed->term_bits / 8.0);
    LAUNCH(chain->program, packed->arranging_kernel, (int64_t)(entries / RUN / ARRANGING_THREADS),
           bytes / chain->program->target->bandwidth, operands->a, operands->b, packed->rows,
           packed->columns, integer(chain->side), packed->range);
    Operands chunks = *operands;
    chunks.a = packed->rows, chunks.b = packed->columns;
    launch_product_kernel(chain, chain->kernel, chain->blocks, chain->seconds, &chunks,
                          packed->range, packed->range);
}

/* Multiply-adds of bytes that mma.sync completes in a cycle on one multiprocessor. */
static double byte_rate(const Target *target)
{
    return target->arch == 90 ? 2560 : target->f64_slowdown > 2 ? 1024 : 2048;
}

/* ---- Booleans ---- */

/* The rows of a buffer of bits are chunks already. */
static void multiply_bits(Chain *chain, const Operands *operands)
{
    Packed *packed = (Packed *)chain;
    Operands chunks = *operands;
    chunks.b = packed->columns;
    launch_pass(&packed->passes, PASS_FLIP, operands->b, chunks.b, integer(0), integer(0));
    launch_product(chain, &chunks);
}

/* sm_75 has only XOR on its tensor cores. After sm_90, AND is eight products of bytes and a routine
 * to feed them, which plain logic outruns. */
static const char *build_bits(Program *program, const Job *job, const Shape *shape)
{
    enum { LOGIC_RATE = 64 * 32 };
    const Target *target = program->target;
    bool tensor = target->arch >= 80 && target->arch <= 90;
    if (!job->semiring->is.boolean)
        return "it needs booleans";
    if (!tensor && shape->rows > 128)
        return "only tensor cores are fast enough to need a tile this large";
    Packed packed =
        packed_chain(program, job, *shape, 1, 1, tensor ? 8 * byte_rate(target) : LOGIC_RATE);
    packed.chain.multiply = multiply_bits;
    packed.chain.packed = packed.passes.packed = true;
    Source source = begin_product(&packed, "bits", "One boolean product, on bits.");
    source.resident = tensor && shape->rows <= 128 ? 2 : 1; /* one block's ends hide in another */
    source_skeleton(&source, "bits.h");
    end_product(&packed, &source, tensor, tensor ? "bits_tensor.cu" : "bits_logic.cu");
    packed.columns = add_chunks(&packed);
    build_chain(&packed.chain);
    return nullptr;
}

/* ---- Min-plus ---- */

/* The plain tile is launched too, and the range tells one of the two to do nothing. Lengths seldom
 * shrink along a chain, so one range serves all of it. */
static void multiply_lengths(Chain *chain, const Operands *operands)
{
    Packed *packed = (Packed *)chain;
    launch_pass(&packed->passes, PASS_GAUGE, operands->a, integer(0), packed->range, integer(0));
    if (!same_argument(operands->a, operands->b))
        launch_pass(&packed->passes, PASS_GAUGE, operands->b, integer(0), packed->range,
                    integer(0));
    multiply_arranged(chain, operands);
    launch_product_kernel(chain, packed->fallback_kernel, packed->fallback_blocks, 0, operands,
                          packed->range, packed->range);
}

static void source_narrow(Source *source, const Target *target)
{
    source_constant(source, "SHORTS", target->arch >= 90, "the card adds pairs of them");
    source_skeleton(source, "narrow.h");
}

/* The values are not known yet. Floats take three instructions for two terms; f64, which narrows
 * only when it is whole, is taken to do so half of the time. */
static const char *build_narrow(Program *program, const Job *job, const Shape *shape)
{
    enum { FALLBACK_SIDE = 128 };
    const Target *target = program->target;
    if (!job->semiring->is.tropical || (job->type == MATPOW_F32 && target->arch < 90))
        return "it needs min-plus, and for f32 sm_90 or later";
    double rate = job->type == MATPOW_F32 ? plain_rate(target, MATPOW_F32) / 1.5
                                          : 1.5 * term_rate(target, job);
    Packed packed = packed_chain(program, job, *shape, 32, FALLBACK_SIDE, rate);
    packed.chain.multiply = multiply_lengths;
    packed.chain.peak_rate = plain_rate(target, MATPOW_F32) / (target->arch >= 90 ? 1 : 2);
    Source source = begin_product(&packed, "narrow", "One min-plus product, in narrower numbers.");
    source_narrow(&source, target);
    end_product(&packed, &source, false, "narrow.cu");
    source = begin_arranging(&packed);
    source_narrow(&source, target);
    end_arranging(&packed, &source, "narrow_arrange.cu");
    packed.fallback_kernel = add_fallback_kernel(&packed.chain, &packed.fallback_blocks);
    packed.range = add_flags(program, sizeof(Range) / sizeof(uint32_t));
    build_chain(&packed.chain);
    return nullptr;
}

/* ---- Residues ---- */

static const char *build_limbs(Program *program, const Job *job, const Shape *flat)
{
    enum { MOST_SUMS = 144 }; /* that a thread's registers hold beside its operands */
    uint64_t modulus = job->semiring->modulus;
    if (!modulus || program->target->arch < 75)
        return "it needs a modulus, and sm_75 or later";
    int limbs = (int)divide_up(64 - __builtin_clzll((modulus - 1) | 1), 8);
    if (flat->part_rows * flat->part_columns / 32 * (2 * limbs - 1) > MOST_SUMS)
        return "this modulus has too many bytes for a part this large";
    Shape shape = *flat;
    shape.depth = limbs > 4 ? 32 : 64;
    Packed packed = packed_chain(program, job, shape, 8 * limbs, 1,
                                 byte_rate(program->target) / (limbs * limbs));
    if (stages(&packed) < 2)
        return "the card has too little shared memory";
    packed.chain.multiply = multiply_arranged;
    Source source = begin_product(&packed, "limbs", "One product of residues, from their bytes.");
    source_constant(&source, "LIMBS", limbs, "bytes in a residue");
    end_product(&packed, &source, true, "limbs.cu");
    source = begin_arranging(&packed);
    source_constant(&source, "LIMBS", limbs, "bytes in a residue");
    end_arranging(&packed, &source, "limbs_arrange.cu");
    build_chain(&packed.chain);
    return nullptr;
}

static const Shape bits_shapes[] = {
    {"256x128", 256, 128, 512, 64, 64, 4, 0.8},
    {"128x128", 128, 128, 512, 64, 32, 3, 0.7},
    {"64x64", 64, 64, 512, 32, 32, 4, 0.4},
    {},
};

static const Shape narrow_shapes[] = {
    {"128x128", 128, 128, 16, 16, 128, 4, 0.8},
    {"64x64", 64, 64, 16, 8, 64, 4, 0.6},
    {},
};

static const Shape limbs_shapes[] = {
    {"128x64", 128, 64, 0, 32, 32, 3, 0.8},
    {"64x64", 64, 64, 0, 32, 16, 3, 0.75},
    {"64x32", 64, 32, 0, 16, 16, 4, 0.6},
    {},
};

const Family cuda_bits = {"bits", .gpu = true, bits_shapes, build_bits};
const Family cuda_narrow = {"narrow", .gpu = true, narrow_shapes, build_narrow};
const Family cuda_limbs = {"limbs", .gpu = true, limbs_shapes, build_limbs};
