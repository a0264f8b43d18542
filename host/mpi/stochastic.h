/* Telling a stochastic matrix from parts of it, and keeping its powers stochastic. */
#pragma once

#include "cli/power.h"
#include "mpi/ranks.h"

typedef enum {
    AS_TYPED,
    BY_ROWS,
    BY_COLUMNS,
    DRAINING /* rows sum to 1, but some lead to empty ones */
} Balance;

enum { LONGEST_DRAINING = 1024 }; /* past this K, only one process can keep such a chain accurate */

/* Some rows of an n x n matrix of floats. */
typedef struct {
    void *cells;
    matpow_type type;
    Share rows;
    int64_t n;
} Band;

uint64_t longest_exponent(const matpow_power_job *job);

/* Of a sparse matrix that the rank has whole. A chain that is not rescaled takes it as typed. */
bool balance_of_entries(const matpow_power_job *job, const Matrix *matrix, Balance *balance,
                        Error *error);

/* Of a matrix that has a band on each rank. All ranks call it together. */
bool balance_of_bands(const Ranks *ranks, const matpow_power_job *job, Band band, Balance *balance,
                      Error *error);

void rescale_rows(Band band);

/* All ranks call it together. `sums` has room for n. */
void rescale_columns(Band band, double *sums);

extern const char rescaled_note[];
