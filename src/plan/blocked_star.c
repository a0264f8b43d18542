/* `star`, run twice over: on a 2 x 2 matrix of blocks, where each operation adds launches to a
 * program, and on one of names, which writes the kernel for the smallest blocks. */
#include "algebra/star_values.h"
#include "base/integers.h"
#include "plan/cpu_vectors.h"
#include "plan/elimination.h"
#include "plan/passes.h"
#include "stage/print.h"

typedef struct {
    Kleene kleene;
    Halving halving;
    Argument pivots;
    int leaf_kernel;
} Blocks;

/* A product cannot replace its own operand, so it goes to the same place in the other buffer. Each
 * block off the diagonal is multiplied twice, and so ends where it began. */
typedef struct {
    Span rows, columns;
    bool in_shadow;
} Block;

static Element new_block(const Blocks *blocks, Block block)
{
    Block *made = NEW(blocks->halving.program->arena, Block, 1);
    *made = block;
    return (Element){.object = made};
}

static Argument place_of(const Halving *halving, const Block *block)
{
    return place_in(halving, block->in_shadow ? halving->shadow : halving->matrix,
                    block->rows.first, block->columns.first);
}

static void launch_product(const Halving *halving, const Block *a, const Block *b, const Block *c,
                           bool adds)
{
    BlockProduct product = {place_of(halving, a), place_of(halving, b), place_of(halving, c),
                            block_layout(halving, a->rows, a->columns, b->columns, adds)};
    halving->multiplier->launch(halving->multiplier, &product);
}

static Element add_product(Algebra *algebra, Element a, Element b, Element sum)
{
    launch_product(&((Blocks *)algebra)->halving, a.object, b.object, sum.object, true);
    return sum;
}

/* One of the two is on the diagonal, and those are never in the shadow. */
static Element multiply(Kleene *kleene, Element left, Element right)
{
    const Blocks *blocks = (const Blocks *)kleene;
    const Block *a = left.object, *b = right.object;
    Element product =
        new_block(blocks, (Block){a->rows, b->columns, !a->in_shadow && !b->in_shadow});
    launch_product(&blocks->halving, a, b, product.object, false);
    return product;
}

static void close_leaf(const Blocks *blocks, const Block *block)
{
    const Halving *halving = &blocks->halving;
    const Target *target = halving->program->target;
    const Job *job = halving->job;
    double size = (double)block->rows.count, terms = size * size * size * (2 + job->semiring->cost);
    double cycles = target->gpu ? terms / 64 + 100 * size : terms;
    LAUNCH(halving->program, blocks->leaf_kernel, job->count,
           (double)divide_up(job->count, target->processors) * cycles / target->clock,
           place_of(halving, block), place_in(halving, blocks->pivots, 0, block->rows.first),
           integer(block->rows.count), integer(halving->side));
}

static Element close_block(Kleene *kleene, Element square)
{
    const Blocks *blocks = (const Blocks *)kleene;
    const Block *block = square.object;
    if (block->rows.count <= blocks->halving.leaf)
        return close_leaf(blocks, block), square;
    Span halves[2];
    halve_span(&blocks->halving, block->rows, halves);
    Element quarters[4];
    for (int i = 0; i < LENGTH(quarters); i++)
        quarters[i] = new_block(blocks, (Block){halves[i / 2], halves[i % 2]});
    star(kleene, (Matrix){2, 2, quarters});
    return square;
}

/* Formulas on a CPU take vectors, here of one lane. */
static void source_elimination(Source *source)
{
    bool vectors = source->dialect == DIALECT_C;
    Lets lets = semiring_lets(source->text.arena, source->semiring, source->value);
    StarValues values = star_values_under(&lets, source->semiring);
    Matrix x = matrix_of_names(&lets, "x", 2, 2);
    eliminate(&values.kleene, x, 0);

    if (vectors)
        source_vectors(source, 1);
    Text *text = &source->text;
    text_add(text, "typedef %s Sum;\n\nFUNCTION void eliminate(Sum x[2][2])\n{\n",
             vectors ? "Vector" : "Value");
    print_lets(text, &lets, 0, lets.count, "Sum");
    for (int i = 0; i < 4; i++)
        text_add(text, "    x[%d][%d] = %s(%s);\n", i / 2, i % 2, vectors ? "SPREAD" : "",
                 spell_value(&lets, x.entries[i].value));
    text_add(text, "}\n");
}

static int add_leaf_kernel(const Halving *halving)
{
    const Job *job = halving->job;
    int64_t leaf = halving->leaf;
    Source source = begin_kernel(halving->program, job, job->type, 8 * (int)leaf, "star", nullptr,
                                 "The closure of a small square.");
    source_constant(&source, "LEAF", leaf, "rows of the square, at most");
    source_elimination(&source);
    source_skeleton(&source, "star.h");
    return add_kernel(halving->program, &source,
                      (int)(leaf * (leaf + 2)) * type_facts(job->type)->bytes);
}

bool plan_star(Arena *arena, const Target *target, const Job *job, const char *forced,
               Elimination *elimination, Error *error)
{
    Blocks blocks = {{{add_product}, multiply, close_block}};
    Halving *halving = &blocks.halving;
    if (!begin_halving(arena, target, job, forced, halving, error))
        return false;
    halving->leaf = !target->gpu || job->size <= 16 ? 16 : 2 * GPU_GRAIN;
    bool whole = job->size <= halving->leaf;
    int64_t side = halving->side = whole ? job->size : halving->side;
    halving->matrix = side == job->size ? buffer(BUFFER_OUTPUT) : add_matrix_buffer(halving);
    halving->shadow = whole ? integer(0) : add_matrix_buffer(halving);
    blocks.pivots = add_buffer(halving->program,
                               (double)job->count * side * type_facts(job->type)->bytes, nullptr);
    blocks.leaf_kernel = add_leaf_kernel(halving);

    Passes passes = {halving->program, job, job->type, side};
    launch_pass(&passes, PASS_PAD, buffer(BUFFER_INPUT), halving->matrix, integer(0), integer(0));
    close_block(&blocks.kleene, new_block(&blocks, (Block){{0, side}, {0, side}}));
    if (side != job->size)
        launch_pass(&passes, PASS_CROP, halving->matrix, buffer(BUFFER_OUTPUT), integer(0),
                    integer(0));
    *elimination =
        (Elimination){halving->program, halving->multiplier->family, side, blocks.pivots};
    return true;
}
