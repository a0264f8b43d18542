/* The ways in which ranks make their parts of one matrix's power. */
#pragma once

#include "mpi/parts.h"
#include "mpi/stochastic.h"

/* ---- panels.c ---- */

/* Is given some rows of the power with this place in the job's list. */
typedef bool TakeRows(void *state, int power, Band rows, Error *error);

/* These rows of the powers of the run's sparse matrix, a window at a time, with no other rank. */
bool rows_by_steps(Team *team, matpow_power_job job, Share rows, TakeRows *take, void *state,
                   Error *error);

bool power_by_panels(Parts *parts, const matpow_power_job *job, Balance balance, Error *error);

/* ---- squaring.c ---- */

/* From the run's matrix, dense or sparse. */
bool power_by_squaring(Parts *parts, const PowerOrder *order, Error *error);

static inline void fill_cells(void *cells, matpow_type type, int64_t count, double value)
{
    if (value == 0)
        memset(cells, 0, count * type_width(type));
    for (int64_t i = 0; value != 0 && i < count; i++)
        store_value(cells, type, i, value);
}
