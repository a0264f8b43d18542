/* Matrices over anything that can be added and multiplied. Nothing here knows what an element is:
 * a number, a name in a let-list, a long integer or a regular expression. */
#pragma once

#include "base/arena.h"
#include "stage/value.h"

typedef union {
    Val value;
    void *object;
} Element;

/* An instance embeds this as its first member. */
typedef struct Algebra Algebra;
struct Algebra {
    /* sum + a b. It may change and return the object that `sum` points to. */
    Element (*step)(Algebra *algebra, Element a, Element b, Element sum);

    /* If `span` is not 0, a sum must be closed after that many steps, and before it is used. */
    Element (*close)(Algebra *algebra, Element sum);
    int span;
};

typedef struct {
    int rows, columns;
    Element *entries; /* row after row */
} Matrix;

static inline Element *entry(Matrix matrix, int row, int column)
{
    return &matrix.entries[(size_t)row * matrix.columns + column];
}

Matrix new_matrix(Arena *arena, int rows, int columns, Element diagonal, Element elsewhere);

/* sum = sum + a b. */
void matmul(Algebra *algebra, Matrix a, Matrix b, Matrix sum);
