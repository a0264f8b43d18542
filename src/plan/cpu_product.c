/* The CPU family that makes one product in a launch, a panel of it to a block. */
#include <math.h>

#include "base/integers.h"
#include "plan/chain.h"
#include "plan/cpu_vectors.h"
#include "plan/multiplier.h"

typedef struct {
    Program *program;
    const Job *job;
    Part part;
    int width, depth; /* values in a vector, and terms in a slab */
    Layout layout;
    int64_t rows, columns; /* of a panel */
    int64_t blocks;
    double seconds;
} Panels;

/* kernels/part.c may then want a register for the number 1. */
static bool multiplies_by_adding(const Semiring *semiring)
{
    return semiring->is.selective && sole_operation(&semiring->multiply) == OP_ADD;
}

static Panels new_panels(Program *program, const Job *job)
{
    enum { DEPTH_BYTES = 4096 };
    const Target *target = program->target;
    int vectors = target->vector_registers / 8;
    return (Panels){
        program,
        job,
        {most_rows(target, job->semiring, vectors) - multiplies_by_adding(job->semiring), vectors},
        vector_width(target, job->type, INT64_MAX),
        DEPTH_BYTES / type_facts(job->type)->bytes};
}

/* A slab of b takes half of a large L2. A small one comes with an L3 that is fast enough to feed
 * the registers, and the wider panel reads a less often. */
static int64_t most_columns(const Panels *panels)
{
    enum { SMALL_CACHE = 512 << 10, SHARE_OF_L3 = 2 << 20 };
    size_t cache = panels->program->target->cache;
    int64_t bytes = cache <= SMALL_CACHE ? SHARE_OF_L3 : smaller((int64_t)cache / 2, SHARE_OF_L3);
    return bytes / panels->depth / type_facts(panels->job->type)->bytes;
}

/* The multiply-adds, then the ends of each part, then the reading of a and the packing of b. */
static double panel_cycles(const Panels *panels)
{
    double n = (double)panels->layout.terms,
           rows = (double)round_up(panels->rows, panels->part.rows);
    int64_t vectors = divide_up(panels->columns, panels->width);
    double row_parts = (double)divide_up(vectors, panels->part.vectors) * rows;
    double slabs = (double)divide_up(panels->layout.terms, panels->depth);
    return term_cycles(panels->job->semiring, rows * vectors * n) * 0.96 + 4 * row_parts * slabs +
           rows * (0.7 * n / panels->width + 6) + n * (1.5 * vectors + 12) + 60;
}

static void cut_panels(Panels *panels, int64_t down, int64_t across)
{
    const Target *target = panels->program->target;
    const Job *job = panels->job;
    int64_t rows = panels->layout.rows, columns = panels->layout.columns;
    panels->rows = round_up(divide_up(rows, down), panels->part.rows);
    panels->columns = round_up(divide_up(columns, across), panels->part.vectors * panels->width);
    panels->blocks =
        job->count * divide_up(rows, panels->rows) * divide_up(columns, panels->columns);
    double turns = (double)divide_up(panels->blocks, target->processors);
    double seconds = turns * panel_cycles(panels) / target->clock;
    /* What one block wrote reaches another by way of main memory, or no faster. */
    double bytes = (double)job->count * rows * columns * type_facts(job->type)->bytes;
    panels->seconds = seconds + (panels->blocks > 1 ? 3 * bytes / target->bandwidth : 0);
}

/* The quickest cut into at least `wanted` panels. */
static void choose_panels(Panels *panels, int64_t wanted)
{
    int threads = panels->program->target->processors;
    int64_t fewest = divide_up(panels->layout.columns, most_columns(panels));
    Panels best = *panels;
    best.seconds = INFINITY;
    for (int64_t down = 1; down <= threads; down++) {
        int64_t least = larger(fewest, divide_up(wanted, down * panels->job->count));
        for (int64_t across = least; across <= least + threads / down; across++) {
            cut_panels(panels, down, across);
            if (panels->seconds < best.seconds)
                best = *panels;
        }
    }
    *panels = best;
}

/* One more row of a covers the padding of them all. */
static int scratch_bytes(const Panels *panels)
{
    int64_t values = (panels->part.rows + 1) * panels->depth +
                     panels->columns * smaller(panels->depth, panels->layout.terms);
    return (int)values * type_facts(panels->job->type)->bytes;
}

static int add_tile_kernel(const Panels *panels, bool rectangular)
{
    Source source = begin_product_kernel(panels->program, panels->job, panels->job->type, 1, "tile",
                                         nullptr, "One matrix product.", rectangular);
    source_constant(&source, "DEPTH", panels->depth, "terms in a slab, at most");
    source_vectors(&source, panels->width);
    text_add(&source.text, "typedef Value Entry;\n");
    if (multiplies_by_adding(panels->job->semiring))
        text_add(&source.text, "#define MULTIPLIES_BY_ADDING\n");
    source_part(&source, panels->part);
    source_skeleton(&source, "transpose.c");
    source_skeleton(&source, "tile.c");
    return add_kernel(panels->program, &source, scratch_bytes(panels));
}

typedef struct {
    Chain chain;
    Panels panels;
} PanelChain;

static void multiply_panels(Chain *chain, const Operands *operands)
{
    const Panels *panels = &((const PanelChain *)chain)->panels;
    launch_product_kernel(chain, chain->kernel, chain->blocks, chain->seconds, operands,
                          integer(panels->rows), integer(panels->columns));
}

/* Where a triangle would pay, each thread is to have two panels, so that it can take a long one and
 * a short one. */
static const char *build_tile(Program *program, const Job *job, const Shape *)
{
    enum { WORTH_A_TRIANGLE = 192 };
    int threads = program->target->processors;
    Panels panels = new_panels(program, job);
    panels.layout = (Layout){job->size, job->size, job->size};
    choose_panels(&panels, job->size < WORTH_A_TRIANGLE || threads == 1 ? 1 : 2 * threads);
    PanelChain whole = {{program, job, job->type, job->size, multiply_panels,
                         add_tile_kernel(&panels, false), panels.blocks, panels.seconds},
                        panels};
    build_chain(&whole.chain);
    return nullptr;
}

const Family cpu_tile = {"tile", .build = build_tile};

typedef struct {
    Multiplier multiplier;
    int kernel; /* NONE until it is wanted */
} PanelMultiplier;

static void multiply_blocks(Multiplier *multiplier, const BlockProduct *product)
{
    Program *program = multiplier->program;
    int *kernel = &((PanelMultiplier *)multiplier)->kernel;
    Panels panels = new_panels(program, multiplier->job);
    panels.layout = product->layout;
    cut_panels(&panels, 1, divide_up(panels.layout.columns, most_columns(&panels)));
    if (panels.seconds > 4 * launch_seconds(program->target))
        choose_panels(&panels, 1);
    if (*kernel == NONE)
        *kernel = add_tile_kernel(&panels, true);
    int *scratch = &program->kernels[*kernel].shared_bytes;
    *scratch = (int)larger(*scratch, scratch_bytes(&panels));
    launch_block_product(program, *kernel, panels.blocks, panels.seconds, product, panels.rows,
                         panels.columns);
}

Multiplier *cpu_multiplier(Program *program, const Job *job)
{
    PanelMultiplier *made = NEW(program->arena, PanelMultiplier, 1);
    *made = (PanelMultiplier){{program, job, "tile", multiply_blocks}, NONE};
    return &made->multiplier;
}
