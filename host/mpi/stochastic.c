/* The library's rule for what is stochastic, for a matrix that the library never sees whole. */
#include "mpi/stochastic.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "io/allocate.h"

enum { LONGEST_WITHOUT_RESCALING = 64 };

const char rescaled_note[] =
    "The matrix is stochastic, and its powers were rescaled to keep it so.";

/* A row or a column. Its counts are doubles too, so that ranks add it up in one call. */
typedef struct {
    double sum, entries, ones, negatives;
} Line;

uint64_t longest_exponent(const matpow_power_job *job)
{
    uint64_t longest = 0;
    for (int i = 0; i < job->exponent_count; i++)
        longest = job->exponents[i] > longest ? job->exponents[i] : longest;
    return longest;
}

static bool may_rescale(const matpow_power_job *job)
{
    matpow_semiring semiring;
    return job->type <= MATPOW_F32 && job->series == MATPOW_POWER &&
           longest_exponent(job) > LONGEST_WITHOUT_RESCALING &&
           matpow_describe_semiring(job->semiring, &semiring, &(Error){0}) && semiring.real;
}

static void add_to_line(Line *line, double x)
{
    *line = (Line){line->sum + x, line->entries + (x != 0), line->ones + (x == 1),
                   line->negatives + (x < 0)};
}

/* An exact 1 beside other entries was typed that way, however small they are. */
static bool sums_to_one(Line line, double slack)
{
    return !line.negatives && !(line.ones && line.entries > 1) && fabs(line.sum - 1) <= slack;
}

/* `lines` is the rows and then the columns. A node with no edges holds nothing that could drift. */
static Balance judge(const matpow_power_job *job, const Line *lines)
{
    double slack = (double)job->size * (job->type == MATPOW_F32 ? FLT_EPSILON : DBL_EPSILON);
    bool by_rows = true, by_columns = true, drains = true;
    for (int64_t i = 0; i < job->size; i++) {
        Line row = lines[i], column = lines[job->size + i];
        bool isolated = !row.entries && !column.entries;
        by_rows &= isolated || sums_to_one(row, slack);
        by_columns &= isolated || sums_to_one(column, slack);
        drains &= !row.entries || sums_to_one(row, slack);
    }
    return by_rows ? BY_ROWS : by_columns ? BY_COLUMNS : drains ? DRAINING : AS_TYPED;
}

bool balance_of_entries(const matpow_power_job *job, const Matrix *matrix, Balance *balance,
                        Error *error)
{
    *balance = AS_TYPED;
    if (!may_rescale(job))
        return true;
    Line *lines = io_allocate(2 * job->size, sizeof *lines, error);
    if (!lines)
        return false;
    for (int64_t i = 0; i < matrix->entries; i++) {
        add_to_line(&lines[matrix->from[i]], matrix_value(matrix, i));
        add_to_line(&lines[job->size + matrix->to[i]], matrix_value(matrix, i));
    }
    *balance = judge(job, lines);
    free(lines);
    return true;
}

static inline double band_at(Band band, int64_t row, int64_t column)
{
    int64_t at = row * band.n + column;
    return band.type == MATPOW_F32 ? ((float *)band.cells)[at] : ((double *)band.cells)[at];
}

bool balance_of_bands(const Ranks *ranks, const matpow_power_job *job, Band band, Balance *balance,
                      Error *error)
{
    *balance = AS_TYPED;
    if (!may_rescale(job))
        return true;
    Line *lines = io_allocate(2 * band.n, sizeof *lines, error);
    bool ready = ranks_agree(ranks, error) && lines;
    for (int64_t row = 0; ready && row < band.rows.count; row++)
        for (int64_t column = 0; column < band.n; column++) {
            add_to_line(&lines[band.rows.first + row], band_at(band, row, column));
            add_to_line(&lines[band.n + column], band_at(band, row, column));
        }
    if (ready) {
        ranks_combine(lines, 2 * band.n * (sizeof(Line) / sizeof(double)), MPI_DOUBLE, MPI_SUM);
        *balance = judge(job, lines);
    }
    free(lines);
    return ready;
}

static inline void divide_cell(Band band, int64_t row, int64_t column, double sum)
{
    int64_t at = row * band.n + column;
    if (sum > 0 && band.type == MATPOW_F32)
        ((float *)band.cells)[at] = (float)(((float *)band.cells)[at] / sum);
    else if (sum > 0)
        ((double *)band.cells)[at] /= sum;
}

void rescale_rows(Band band)
{
#pragma omp parallel for if (band.n > 512)
    for (int64_t row = 0; row < band.rows.count; row++) {
        double sum = 0;
        for (int64_t column = 0; column < band.n; column++)
            sum += band_at(band, row, column);
        for (int64_t column = 0; column < band.n; column++)
            divide_cell(band, row, column, sum);
    }
}

void rescale_columns(Band band, double *sums)
{
    memset(sums, 0, band.n * sizeof *sums);
    for (int64_t row = 0; row < band.rows.count; row++)
        for (int64_t column = 0; column < band.n; column++)
            sums[column] += band_at(band, row, column);
    ranks_combine(sums, band.n, MPI_DOUBLE, MPI_SUM);
#pragma omp parallel for if (band.n > 512)
    for (int64_t row = 0; row < band.rows.count; row++)
        for (int64_t column = 0; column < band.n; column++)
            divide_cell(band, row, column, sums[column]);
}
