/* Inverting matrices, in the parts that closures use too. */
#pragma once

#include "plan/elimination.h"
#include "run/sparse.h"

/* The job of a dense stack of the order's size, in this type. */
bool make_stack_job(matpow_plan *plan, Type type, Job *job, Error *error);

/* Plans it, checks that it fits, and loads it. Its records get room on the host. */
bool adopt_elimination(matpow_plan *plan, Eliminator *eliminator, const Job *job,
                       const char *forced, Elimination *elimination, void **records, Error *error);
bool run_elimination(matpow_plan *plan, const Elimination *elimination, const void *input,
                     void *output, void *records, Outcome *outcome, Error *error);

/* The host's threads that the plan may use. */
int host_threads(const matpow_plan *plan);

/* Does the work as often as the plan's strategy asks, and adds the median time to the outcome. */
bool repeat_on_host(const matpow_plan *plan, Enqueue *compute, void *work, Outcome *outcome,
                    Error *error);

/* Fails with MATPOW_NO_ANSWER, naming a row of one of the job's matrices. */
bool refuse_at(const Job *job, int64_t matrix, int64_t row, const char *what, Error *error);

/* Fails if so many values of the job's type have overflowed anywhere. */
bool check_result(const Job *job, const void *values, size_t count, Error *error);

/* The diagonal of |x| |a|, where x is the inverse or the closure of a. Its total bounds how far
 * rounding each entry of `a` moves the determinant, in roundings of that. Unlike a condition
 * number, it does not change when rows or columns are scaled. */
typedef struct {
    double total, most;
    int64_t row; /* that has the most */
} Doubt;

Doubt doubt_of(const double *a, const double *x, int64_t n);

/* Elimination's own roundings are enough to have made x out of a singular system. */
static inline bool is_lost(Doubt doubt)
{
    return !(4 * DBL_EPSILON * doubt.total < 1);
}

/* The answer to a sparse job's question, from its whole result. */
bool answer_question(const SparseJob *sparse, const void *whole, const void *vectors, void *output,
                     Error *error);

/* Whether some row is far from 1 in size; scaling each to near it; and undoing that in the inverse.
 */
bool is_lopsided(const double *stack, int64_t n, int64_t count);
void balance_rows(const double *stack, int64_t n, int64_t count, double *balanced, int *shifts);
bool restore_columns(double *inverses, int64_t n, int64_t count, const int *shifts, Error *error);

/* Inverts a stack of f64, whose entries were rounded to the type of the plan's order. */
typedef struct Inverter Inverter;
Inverter *new_inverter(matpow_plan *plan, Error *error);
bool run_inverter(matpow_plan *plan, const Inverter *inverter, const double *input, double *output,
                  Outcome *outcome, Error *error);

/* Inverts a stack of residues, which it spoils. */
bool invert_residues(const Job *job, uint64_t *stack, uint64_t *inverses, Watcher watcher,
                     Error *error);

/* The inverse that an inverse plan made in its last run, which had this output. */
const void *last_inverse(const matpow_plan *plan, const void *output);
