/* The baselines of a comparison. They share no code with the kernels or their schedule. */
#pragma once

#include "run/plan.h"

/* For each kind of order: checks the data of a run. The device has been entered. */
typedef bool Comparer(matpow_plan *plan, Data data, matpow_comparison *comparison, Error *error);
Comparer compare_order, compare_sparse, compare_closure, compare_inverse, compare_exact;

/* Scales the rows, or else the columns, to sum 1 if the survey's flags allow. */
void keep_stochastic(double *matrix, int64_t size, unsigned flags);

/* A float of either type, widened, or a residue. */
typedef union {
    double real;
    int64_t residue;
} Cell;

static inline Cell cell_of(const Job *job, Scalar value)
{
    return job->type == MATPOW_I64 ? (Cell){.residue = (int64_t)value} : (Cell){(double)value};
}

/* sum += factor row. */
void add_multiple(const Semiring *semiring, Cell *sum, Cell factor, const Cell *row, int64_t count);

/* x^k, or the sum up to it, by plain loops: the `rows` rows 0, spacing, 2 spacing, ... of it, one
 * after another. */
bool loop_power(const Job *job, const Cell *x, uint64_t k, int64_t rows, int64_t spacing,
                Cell *result, Error *error);

/* How many rows are worth asking `loop_power` for. */
int64_t affordable_rows(const Job *job, uint64_t k);

/* x^k of the stack by cuBLAS, high bit first. Adds the median time of `repeat` replays of its
 * graph to the comparison, and sets its mode. */
bool cublas_power(Device *device, const Job *job, const void *x, uint64_t k, int repeat,
                  void *result, matpow_comparison *comparison, Error *error);

/* Adds to `seconds` the median time of `repeat` replays of the work, as a graph. */
bool time_replays(Device *device, Queue *queue, Enqueue *enqueue, void *work, int repeat,
                  double *seconds, Error *error);
