/* Telling from the sums of its lines whether a matrix is stochastic. */
#include "mpi/balance.h"

#include "kernels/flags.h"

#define FUNCTION static inline
typedef double Stored;
typedef int64_t Index;
#include "kernels/stochastic.h"

uint64_t longest_exponent(const matpow_power_job *job)
{
    uint64_t longest = 0;
    for (int i = 0; i < job->exponent_count; i++)
        longest = job->exponents[i] > longest ? job->exponents[i] : longest;
    return longest;
}

bool may_rescale(const matpow_power_job *job)
{
    matpow_semiring semiring;
    return job->type <= MATPOW_F32 && job->series == MATPOW_POWER &&
           longest_exponent(job) > LONGEST_WITHOUT_RESCALING &&
           matpow_describe_semiring(job->semiring, &semiring, &(matpow_error){}) && semiring.real;
}

static bool adds_up(Line line, double slack)
{
    return is_distribution(line.sum, line.negatives, line.ones, (Index)line.entries, slack);
}

/* A node with no edges holds nothing that could drift. */
Balance balance_of_lines(const matpow_power_job *job, const Line *lines)
{
    double slack = (double)job->size * (job->type == MATPOW_F32 ? FLT_EPSILON : DBL_EPSILON);
    bool by_rows = true, by_columns = true, drains = true;
    for (int64_t i = 0; i < job->size; i++) {
        Line row = lines[i], column = lines[job->size + i];
        bool isolated = !row.entries && !column.entries;
        by_rows &= isolated || adds_up(row, slack);
        by_columns &= isolated || adds_up(column, slack);
        drains &= !row.entries || adds_up(row, slack);
    }
    return by_rows ? BY_ROWS : by_columns ? BY_COLUMNS : drains ? DRAINING : AS_TYPED;
}
