/* The straight-line functions of a prelude: `matmul` and `power`, run on names. */
#include "emit/source.h"
#include "stage/print.h"

static void finish_function(Source *source, Text *body, const Lets *lets, const char *name,
                            Matrix result)
{
    text_add(body, "\n");
    for (int i = 0; i < result.rows; i++)
        for (int j = 0; j < result.columns; j++)
            text_add(body, "    %s[%d][%d] = %s;\n", name, i, j,
                     spell_value(lets, *value_at(result, i, j)));
    text_add(body, "}\n");
    text_add(&source->text, "\n%s", body->chars);
    text_add(&source->staged, "%s", body->chars);
}

static void stage_tile(Source *source, int rows, int depth, int columns, const char *wide,
                       bool open)
{
    Lets lets = semiring_lets(source->text.arena, source->semiring, source->value);
    Values values = values_under(&lets, source->semiring);
    if (open)
        values.algebra.span = 0;
    Matrix a = matrix_of_names(&lets, "a", rows, depth);
    Matrix b = matrix_of_names(&lets, "b", depth, columns);
    Matrix sum = matrix_of_names(&lets, "sum", rows, columns);
    matmul(&values.algebra, a, b, sum);

    Text body = {lets.arena};
    text_add(&body, "FUNCTION void accumulate(%s sum[%d][%d], %s a[%d][%d], %s b[%d][%d])\n{\n",
             wide, rows, columns, wide, rows, depth, wide, depth, columns);
    print_lets(&body, &lets, 0, lets.count, wide);
    finish_function(source, &body, &lets, "sum", sum);
}

void source_register_tile(Source *source, int rows, int depth, int columns, const char *wide)
{
    stage_tile(source, rows, depth, columns, wide, false);
}

void source_open_row(Source *source, int columns, const char *wide)
{
    stage_tile(source, 1, 1, columns, wide, true);
}

/* The matrix monoid, printing each product under its exponent as it is made. */
typedef struct {
    Monoid monoid;
    MatrixMonoid matrices;
    Text *body;
    const char *wide;
} Narrator;

typedef struct {
    Matrix *matrix;
    unsigned long long exponent;
} Power;

static Power *new_power(const Narrator *narrator, Matrix *matrix, unsigned long long exponent)
{
    Power *made = NEW(narrator->body->arena, Power, 1);
    *made = (Power){matrix, exponent};
    return made;
}

static void *narrate_one(Monoid *monoid)
{
    Narrator *narrator = (Narrator *)monoid;
    Monoid *matrices = &narrator->matrices.monoid;
    return new_power(narrator, matrices->one(matrices), 0);
}

static void *narrate_multiply(Monoid *monoid, void *left, void *right)
{
    Narrator *narrator = (Narrator *)monoid;
    Monoid *matrices = &narrator->matrices.monoid;
    const Lets *lets = narrator->matrices.values.lets;
    const Power *a = left, *b = right;
    int first = lets->count;
    Power *product = new_power(narrator, matrices->multiply(matrices, a->matrix, b->matrix),
                               a->exponent + b->exponent);
    text_add(narrator->body, "\n    /* x^%llu = x^%llu x^%llu */\n", product->exponent, a->exponent,
             b->exponent);
    print_lets(narrator->body, lets, first, lets->count, narrator->wide);
    return product;
}

void source_whole_power(Source *source, int size, uint64_t k, bool rescale, const char *wide)
{
    Lets lets = semiring_lets(source->text.arena, source->semiring, source->value);
    Matrix x = matrix_of_names(&lets, "x", size, size);
    Val stochastic = rescale ? stage_input(&lets, "stochastic") : known(0);

    Text body = {lets.arena};
    text_add(&body, "FUNCTION void raise(%s x[%d][%d], %s stochastic)\n{", wide, size, size, wide);
    Narrator narrator = {{narrate_one, narrate_multiply},
                         matrix_monoid(&lets, source->semiring, size, stochastic),
                         &body,
                         wide};
    const Power *result = power(&narrator.monoid, new_power(&narrator, &x, 1), k);
    finish_function(source, &body, &lets, "x", *result->matrix);
}
