/* The closures of a dense stack. */
#pragma once

#include "run/inverse/inverse.h"

typedef struct DenseClosure DenseClosure;

DenseClosure *new_dense_closure(matpow_plan *plan, Error *error);

/* The plan's arena must have its escape set: input that needs pivoting brings an inner plan. */
bool run_dense_closure(matpow_plan *plan, DenseClosure *closure, const void *input, void *output,
                       Outcome *outcome, Error *error);

/* By `star`, for a semiring that has one. Real matrices are f64, and have no negative entry. */
typedef struct {
    Job job;
    Elimination elimination; /* with no program if it is interpreted */
    void *pivots;
} Star;

bool adopt_star(matpow_plan *plan, Type type, Star *star, Error *error);
bool run_star(matpow_plan *plan, const Star *star, const void *input, void *output,
              Outcome *outcome, Error *error);
