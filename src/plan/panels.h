/* Planning A^K X for a sparse A, by steps on panels of X's columns. */
#pragma once

#include "plan/family.h"
#include "plan/pieces.h"

enum { MOST_PANEL_STEPS = 1 << 20 };

typedef struct {
    Job job; /* of one matrix */
    Pattern pattern;
    matpow_question question;
    int64_t width;
    bool restarts; /* see run/batch.h: a second set of vectors, times the last node, joins each step
                    */
} SparseJob;

/* The values in one result, and in the vectors. */
double result_values(const SparseJob *sparse);
double vector_values(const SparseJob *sparse);

static inline bool has_vectors(const SparseJob *sparse)
{
    return sparse->question == MATPOW_ROWS || sparse->question == MATPOW_COLUMNS;
}

/* The program's input is the vectors, then a weight for each of the slices' entries. It delivers
 * each exponent above 0 at its first place in the list. */
typedef struct {
    Program *program;
    Slices slices;
    const char *obstacle; /* why it cannot be used, or null */
} Panels;

Panels plan_panels(Arena *arena, const Target *target, const SparseJob *sparse);
