/* Values under a semiring's formulas, and the monoid of their square matrices. */
#include "algebra/values.h"

#include "base/text.h"

static Element take_step(Algebra *algebra, Element a, Element b, Element sum)
{
    const Values *values = (const Values *)algebra;
    const Semiring *semiring = values->semiring;
    const Formula *step = semiring->span ? &semiring->lazy_step : &semiring->step;
    return (Element){apply_formula(values->lets, step, a.value, b.value, sum.value)};
}

static Element close_sum(Algebra *algebra, Element sum)
{
    const Values *values = (const Values *)algebra;
    return (Element){
        apply_formula(values->lets, &values->semiring->close, sum.value, known(0), known(0))};
}

Values values_under(Lets *lets, const Semiring *semiring)
{
    return (Values){{take_step, close_sum, semiring->span}, lets, semiring};
}

Matrix matrix_of_numbers(Arena *arena, int rows, int columns, Scalar diagonal, Scalar elsewhere)
{
    return new_matrix(arena, rows, columns, (Element){known(diagonal)},
                      (Element){known(elsewhere)});
}

Matrix matrix_of_names(Lets *lets, const char *name, int rows, int columns)
{
    Matrix matrix = matrix_of_numbers(lets->arena, rows, columns, 0, 0);
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < columns; j++)
            *value_at(matrix, i, j) =
                stage_input(lets, format_text(lets->arena, "%s[%d][%d]", name, i, j));
    return matrix;
}

/* The sum is within rounding of 1, so x (1 + deficit) is x / sum with no division. When `wanted`
 * is 0 the deficit is exactly 0, which spares emitted code a branch; a known 0 folds it all away.
 */
static void rescale_rows(Lets *lets, Matrix x, Val wanted)
{
    Val minus = stage_binary(lets, OP_SUBTRACT, known(0), wanted);
    for (int i = 0; i < x.rows; i++) {
        Val deficit = wanted;
        for (int j = 0; j < x.columns; j++)
            deficit = stage_op(lets, OP_FMA, *value_at(x, i, j), minus, deficit);
        for (int j = 0; j < x.columns; j++) {
            Val *value = value_at(x, i, j);
            *value = stage_op(lets, OP_FMA, *value, deficit, *value);
        }
    }
}

static Matrix *diagonal_matrix(const MatrixMonoid *matrices, double diagonal)
{
    Arena *arena = matrices->values.lets->arena;
    Matrix *matrix = NEW(arena, Matrix, 1);
    *matrix = matrix_of_numbers(arena, matrices->size, matrices->size, diagonal,
                                matrices->values.semiring->zero);
    return matrix;
}

static void *identity(Monoid *monoid)
{
    const MatrixMonoid *matrices = (const MatrixMonoid *)monoid;
    return diagonal_matrix(matrices, matrices->values.semiring->one);
}

static void *multiply(Monoid *monoid, void *a, void *b)
{
    MatrixMonoid *matrices = (MatrixMonoid *)monoid;
    Values *values = &matrices->values;
    Matrix *product = diagonal_matrix(matrices, values->semiring->zero);
    matmul(&values->algebra, *(Matrix *)a, *(Matrix *)b, *product);
    if (values->semiring->is.arithmetic)
        rescale_rows(values->lets, *product, matrices->stochastic);
    return product;
}

void *add_matrices(Monoid *monoid, void *a, void *b)
{
    const Values *values = &((const MatrixMonoid *)monoid)->values;
    const Matrix *sum = a, *term = b;
    for (size_t i = 0; i < (size_t)sum->rows * sum->columns; i++)
        sum->entries[i].value =
            apply_formula(values->lets, &values->semiring->add, sum->entries[i].value,
                          term->entries[i].value, known(0));
    return a;
}

MatrixMonoid matrix_monoid(Lets *lets, const Semiring *semiring, int size, Val stochastic)
{
    return (MatrixMonoid){{identity, multiply}, values_under(lets, semiring), size, stochastic};
}
