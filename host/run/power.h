/* A^K, in the parts that walks and sparse jobs use too. */
#pragma once

#include "run/kinds.h"

/* Lists the candidates and takes the cheapest, touching no device. null if there is none. */
Power *sketch_power(matpow_plan *plan, const matpow_power_job *request, Error *error);

/* Tries, tunes, compiles and allocates. */
bool adopt_power(matpow_plan *plan, Power *power, Error *error);
bool compute_power(matpow_plan *plan, const void *input, void *output, Outcome *outcome,
                   Error *error);

/* Where paths add up, one too long for the type would pass for no path. So a result that says "no
 * path" is refused if the job's longest path, of these entries, could overflow. */
bool could_overflow(const Job *job, const void *entries, Type type, size_t count);
bool refuse_if_any_is_zero(const Job *job, const void *output, size_t count, Error *error);

/* Turns what a run found into an error, or into notes. */
bool conclude(matpow_plan *plan, Type type, const Outcome *outcome, Error *error);

static inline Domain domain_of(const Job *job)
{
    return (Domain){job->type, job->semiring->modulus};
}

/* Settles power->chosen by running things: see trial.c. */
bool choose_by_trial(matpow_plan *plan, Power *power, Error *error);

/* `power` on numbers, with no kernel. */
bool interpret_power(const Job *job, const void *input, void *output, Outcome *outcome,
                     Error *error);

/* The NOT_ flags of one of the job's matrices. */
unsigned survey_matrix(const double *matrix, int64_t size, Type type);

/* The difference that rounding explains in a power k, over its largest entry. */
double rounding_allowance(Type type, int64_t size, double k);

bool compare_power(matpow_plan *plan, const Job *job, const void *input, const void *output,
                   matpow_comparison *comparison, Error *error);
