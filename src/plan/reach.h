/* How far columns of the identity spread through a sparse matrix: see kernels/reach.h. */
#pragma once

#include "plan/pieces.h"

enum { TERMS_A_ROW = 3 }; /* what a row costs a step, beside its entries */

/* The pattern by columns. Rows are counted from their piece's first. */
typedef struct {
    long long *first; /* [nodes + 1], by place */
    int *rows;        /* [edges] */
} Readers;

Readers list_readers(Arena *arena, const Pieces *pieces);

/* The work of steps that follow their reach, as a share of steps that take every live row. It is
 * sampled in the largest piece, for panels of so many columns. */
double reached_share(Arena *arena, const Pieces *pieces, Readers readers, int columns,
                     int64_t steps);

/* The room that a Reach takes in that piece, with a second set of bits. */
static inline int64_t reach_bytes(const Pieces *pieces)
{
    int64_t rows = pieces->pieces->nodes;
    return 4 * (2 * (rows / 32 + 1) + rows + 1);
}
