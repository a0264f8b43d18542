/* The CPU families for values that the plain tile handles poorly: booleans, as bits, and wide
 * residues, as limbs in f64 or as whole words. A block makes a panel of one product. */
#include "base/integers.h"
#include "plan/chain.h"
#include "plan/cpu_vectors.h"
#include "plan/multiplier.h"

typedef struct {
    Chain chain;
    int64_t rows, columns; /* of a panel */
} Panels;

static void multiply_panels(Chain *chain, const Operands *operands)
{
    const Panels *panels = (const Panels *)chain;
    launch_product_kernel(chain, chain->kernel, chain->blocks, chain->seconds, operands,
                          integer(panels->rows), integer(panels->columns));
}

/* Panels are as tall as they may be, unless that leaves threads idle. Each pays to prepare its
 * columns of b, so none is made shorter than `least`. */
static void cut_rows(Panels *panels, int least, int most, int multiple)
{
    Chain *chain = &panels->chain;
    int64_t across = chain->job->count * divide_up(chain->side, panels->columns);
    int64_t wanted = divide_up(chain->program->target->processors, across);
    int64_t down = larger(divide_up(chain->side, most), smaller(wanted, chain->side / least));
    panels->rows = round_up(divide_up(chain->side, down), multiple);
    chain->blocks = across * divide_up(chain->side, panels->rows);
}

static void build_panels(Panels *panels, Source *source, int scratch_bytes, double panel_cycles)
{
    Chain *chain = &panels->chain;
    const Target *target = chain->program->target;
    chain->seconds =
        (double)divide_up(chain->blocks, target->processors) * panel_cycles / target->clock;
    chain->kernel = add_kernel(chain->program, source, scratch_bytes);
    build_chain(chain);
}

static const char *build_bits(Program *program, const Job *job, const Shape *)
{
    enum { STRIP_BITS = 256, LEAST_ROWS = 256, MOST_ROWS = 2048 };
    enum { DEPTH = 64, GROUP = 6, TABULATING_CYCLES = 900, ROW_CYCLES = 12 };
    if (!job->semiring->is.boolean)
        return "it needs booleans";
    Panels panels = {
        {program, job, job->type, round_up(job->size, STRIP_BITS), multiply_panels, .packed = true},
        .columns = STRIP_BITS};
    panels.chain.peak_rate = 2.0 * STRIP_BITS * GROUP; /* two look-ups a cycle */
    cut_rows(&panels, LEAST_ROWS, MOST_ROWS, 2);       /* two rows fill a line of the cache */
    Source source = begin_product_kernel(program, job, job->type, 1, "bits", nullptr,
                                         "One boolean product, on bits.", false);
    source_constant(&source, "DEPTH", DEPTH, "terms that one word chooses among");
    source_constant(&source, "GROUP", GROUP, "terms in a table, so that all the tables fit in L1");
    source_constant(&source, "MOST_ROWS", MOST_ROWS, "in a panel");
    source_skeleton(&source, "bits.h");
    source_skeleton(&source, "bits.c");
    double slab = TABULATING_CYCLES + ROW_CYCLES * (double)smaller(panels.rows, job->size);
    int table_bytes = (int)divide_up(DEPTH, GROUP) * (STRIP_BITS / 8 << GROUP);
    build_panels(&panels, &source, table_bytes + MOST_ROWS * (int)sizeof(int),
                 (double)divide_up(job->size, DEPTH) * slab + 2.0 * panels.rows);
    return nullptr;
}

enum { LARGEST_BY_WORDS = 18 }; /* a larger product pays for splitting and joining limbs */

static void build_words(Program *program, const Job *job)
{
    enum { LEAST_ROWS = 16, REDUCING_CYCLES = 14 };
    int64_t n = job->size;
    Panels panels = {{program, job, job->type, n, multiply_panels}, .columns = n};
    cut_rows(&panels, LEAST_ROWS, (int)n, 1);
    Source source = begin_product_kernel(program, job, job->type, 1, "limbs", "whole",
                                         "One small product of residues, in two words.", false);
    source_constant(&source, "MOST_TERMS", LARGEST_BY_WORDS, "in a sum");
    source_vectors(&source, 1);
    source_skeleton(&source, "words.c");
    build_panels(&panels, &source, 0, (double)panels.rows * n * (2.0 * n + REDUCING_CYCLES));
}

/* Limbs have at most 22 bits, so that f64 sums more than a slab of their products exactly. */
static void build_planes(Program *program, const Job *job)
{
    enum { WIDEST_LIMB = 22, DEPTH = 256, PART_ROWS = 6, MOST_ROWS = 192, MOST_COLUMNS = 128 };
    enum { JOINING_CYCLES = 25 };
    int bits = 64 - __builtin_clzll(job->semiring->modulus - 1);
    int limbs = (int)divide_up(bits, WIDEST_LIMB), planes = limbs * (limbs + 1) / 2;
    int width = vector_width(program->target, MATPOW_F64, INT64_MAX);
    int vectors = program->target->vector_registers / 8;
    int64_t n = job->size, columns = divide_up(n, divide_up(n, MOST_COLUMNS));
    Panels panels = {{program, job, job->type, n, multiply_panels},
                     .columns = round_up(columns, (int64_t)vectors * width)};
    panels.chain.peak_rate = plain_rate(program->target, MATPOW_F64) / planes;
    cut_rows(&panels, 4 * PART_ROWS, MOST_ROWS, PART_ROWS);

    Source source = begin_product_kernel(program, job, job->type, 1, "limbs", nullptr,
                                         "One product of residues, from limbs in f64.", false);
    source_constant(&source, "LIMBS", limbs, "in a residue");
    source_constant(&source, "LIMB_BITS", divide_up(bits, limbs), "in each");
    source_constant(&source, "DEPTH", DEPTH, "terms in a slab, at most");
    source_constant(&source, "MOST_ROWS", MOST_ROWS, "in a panel");
    source_constant(&source, "MOST_COLUMNS", MOST_COLUMNS, "in a panel");
    source_constant(&source, "PART_ROWS", PART_ROWS, "of a product, held in registers");
    source_constant(&source, "PART_VECTORS", vectors, "in each of those rows");
    source_vectors(&source, width);
    source_skeleton(&source, "limbs.c");
    int reals = (PART_ROWS + MOST_COLUMNS) * DEPTH + planes * MOST_ROWS * MOST_COLUMNS;
    double entries = (double)panels.rows * panels.columns;
    double plane = (0.5 * entries + 3.0 * (panels.rows + panels.columns)) * (n + 8) / width;
    build_panels(&panels, &source, reals * (int)sizeof(double),
                 planes * plane + JOINING_CYCLES * (double)smaller(panels.rows, n) * columns);
}

static const char *build_limbs(Program *program, const Job *job, const Shape *)
{
    if (job->semiring->modulus <= NARROW_MODULI)
        return "it needs a modulus above 2^31";
    (job->size <= LARGEST_BY_WORDS ? build_words : build_planes)(program, job);
    return nullptr;
}

const Family cpu_bits = {"bits", .build = build_bits};
const Family cpu_limbs = {"limbs", .build = build_limbs};
