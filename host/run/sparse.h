/* A^K of a sparse matrix, in the parts that a whole walk uses too. */
#pragma once

#include "base/rules.h"
#include "run/power.h"
#include "run/survey.h"

/* The obstacle covers the compiler and the memory too. */
Panels sketch_panels(matpow_plan *plan, const SparseJob *job);

/* Fails with the obstacle, if there is one. */
bool can_step(const matpow_plan *plan, Panels panels, Error *error);

/* What each route is held to cost when they are compared; infinite if it cannot be taken. */
double stepping_seconds(Panels panels);
double squaring_seconds(const matpow_plan *plan, const Power *power);
bool prefers_steps(double stepping, double squaring);
void explain_routes(matpow_plan *plan, double stepping, double squaring);

/* For the host to make or read so many bytes, and to move them to or from a GPU. */
double host_seconds(const matpow_plan *plan, double bytes);

/* Loads the program into a free executor, and allocates its input. */
bool adopt_panels(matpow_plan *plan, Stepping *stepping, Error *error);

/* `weights` may be null, for all ones. The power 0 is left to the caller. */
bool run_panels(const Stepping *stepping, const void *weights, const void *vectors, void *output,
                Outcome *outcome, Error *error);

/* The matrix, with repeats combined, in the corner of a square of this side. */
void densify(const SparseJob *job, const void *weights, int64_t side, void *matrix);

/* With no weights, every edge weighs 1. */
static inline Scalar weight_at(const Job *job, const void *weights, int64_t edge)
{
    Domain domain = {job->type == MATPOW_I64 ? MATPOW_I64 : MATPOW_F64, job->semiring->modulus};
    return weights ? get_scalar(weights, domain, edge) : domain.modulus != 1;
}

bool build_sparse(matpow_plan *plan, Error *error);
bool make_sparse_job(Arena *arena, const matpow_sparse_job *request, SparseJob *job, Error *error);
bool check_edges(Pattern pattern, Error *error);
bool check_weights(const SparseJob *job, const void *weights, Error *error);
bool check_vectors(const SparseJob *job, const void *vectors, Error *error);
