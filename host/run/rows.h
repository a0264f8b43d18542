/* Matrices kept as compressed rows on the host, as a monoid. */
#pragma once

#include "run/sparse.h"

/* A float in f64, or an integer. */
typedef union {
    double real;
    int64_t whole;
} Weight;

/* Only the last product's rows are in order. */
typedef struct {
    int64_t *offsets; /* [n + 1] */
    int32_t *columns;
    Weight *values;
    int64_t room;
    uint64_t exponent;
} Rows;

typedef struct Slot Slot;

enum { MOST_PARTS = 16 };

/* `power` keeps only its base and its latest product, so two matrices take turns as that. A failure
 * is null, which every later product passes on. */
typedef struct {
    Monoid monoid;
    const Job *job; /* of MATPOW_I64 with no modulus for exact integers */
    unsigned flags; /* of its survey */
    Weight zero;
    int64_t most, products;
    Rows base, turns[2], parts[MOST_PARTS];
    int threads;
    Slot *slots; /* [threads][n] */
    double *sums;
    Error *error;
} RowsMonoid;

/* Fill in `most` and `error` first, and free it whether or not this succeeds. */
bool open_rows(RowsMonoid *rows, Arena *arena, const SparseJob *job, const void *weights);
void free_rows(RowsMonoid *rows);
