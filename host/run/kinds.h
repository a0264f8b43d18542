/* The kinds of order. Dense and sparse powers run programs of their own. The others may also be
 * built on inner plans, of a simpler order that they translate to. */
#pragma once

#include "run/plan.h"

extern const Kind dense_kind, sparse_kind, complex_kind, inverse_kind, closure_kind, exact_kind;

/* A plan that the outer one owns, and whose kernels, memory and notes join its report. This
 * uses the outer arena, whose escape must be set; the outer report borrows the inner's texts. */
matpow_plan *plan_inner(matpow_plan *outer, const Order *order, Error *error);
void drop_inner(matpow_plan *outer, matpow_plan *inner);

/* Adds its work to the outcome, and its notes to the outer plan's. */
bool run_inner(matpow_plan *outer, matpow_plan *inner, Data data, Outcome *outcome, Error *error);

/* The values in the order's entries, in its vectors, and in all its results. */
int64_t order_entries(const Order *order);
int64_t order_vectors(const Order *order);
int64_t order_results(const Order *order);
