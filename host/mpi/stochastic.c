/* Summing the lines of a matrix that the ranks share, and rescaling them. */
#include "mpi/stochastic.h"

#include <stdlib.h>

#include "io/allocate.h"

const char rescaled_note[] =
    "The matrix is stochastic, and its powers were rescaled to keep it so.";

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
    *balance = balance_of_lines(job, lines);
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
        *balance = balance_of_lines(job, lines);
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
