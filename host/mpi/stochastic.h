/* Telling a stochastic matrix from parts of it, and keeping its powers stochastic. */
#pragma once

#include "cli/power.h"
#include "mpi/balance.h"
#include "mpi/ranks.h"

/* Some rows of an n x n matrix of floats. */
typedef struct {
    void *cells;
    matpow_type type;
    Share rows;
    int64_t n;
} Band;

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
