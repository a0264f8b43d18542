/* Values under a semiring's formulas, and square matrices of them. The same code computes on
 * numbers and writes a program on names. */
#pragma once

#include "algebra/matrix.h"
#include "algebra/power.h"
#include "algebra/semiring.h"

typedef struct {
    Algebra algebra;
    Lets *lets;
    const Semiring *semiring;
} Values;

Values values_under(Lets *lets, const Semiring *semiring);

/* Inputs called name[0][0], name[0][1] and so on. */
Matrix matrix_of_names(Lets *lets, const char *name, int rows, int columns);
Matrix matrix_of_numbers(Arena *arena, int rows, int columns, Scalar diagonal, Scalar elsewhere);

static inline Val *value_at(Matrix matrix, int row, int column)
{
    return &entry(matrix, row, column)->value;
}

/* Square matrices under multiplication; the elements are pointers to Matrix. */
typedef struct {
    Monoid monoid;
    Values values;
    int size;
    Val stochastic; /* 1 to bring each product's rows back to a sum of 1, else 0 */
} MatrixMonoid;

MatrixMonoid matrix_monoid(Lets *lets, const Semiring *semiring, int size, Val stochastic);

/* a += b, for sum_of_powers. */
void *add_matrices(Monoid *monoid, void *a, void *b);
