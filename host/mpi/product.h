/* The product of two matrices that each have a band of rows on every rank. */
#pragma once

#include "mpi/power.h"

/* A band is [height][n]. Where a rank has a row fewer, the last is the semiring's zero. */
typedef struct {
    Team *team;
    matpow_type type;
    int64_t n, height;
    size_t row_bytes;
    MPI_Datatype row;
    char *block;       /* [height][height] of the left factor */
    char *visitors[2]; /* other ranks' bands: one is multiplied while the other arrives */
} Product;

/* Makes the run's plan, with no other rank. Close it whether or not this succeeds. */
bool product_open(Product *product, Team *team, const matpow_power_job *job, Error *error);
void product_close(Product *product);

/* All ranks call it together. One that fails goes on with the exchange, so that none is left
 * waiting, and only its own `error` tells. */
void product_run(const Product *product, const void *a, const void *b, void *result, Error *error);
