/* The ways in which ranks make their parts of one matrix's power. */
#pragma once

#include "mpi/parts.h"
#include "mpi/stochastic.h"

/* ---- panels.c ---- */

/* How many of its rows or columns a rank steps at once, where a CPU's window has these bytes. */
int64_t window_lines(const Team *team, const matpow_power_job *job, int64_t lines, double bytes);
bool plan_window(Run *run, matpow_power_job job, matpow_question side, int64_t lines, Error *error);

/* Is given some rows of the power with this place in the job's list. */
typedef bool TakeRows(void *state, int power, Band rows, Error *error);

/* These rows of the powers of the run's sparse matrix, a window at a time, with no other rank. */
bool rows_by_steps(Team *team, matpow_power_job job, Share rows, TakeRows *take, void *state,
                   Error *error);

bool power_by_rows(Parts *parts, const matpow_power_job *job, Balance balance, Error *error);

/* ---- columns.c ---- */

/* The same power, by its columns where that is much less work, and otherwise by its rows. */
bool power_by_steps(Parts *parts, const matpow_power_job *job, Balance balance, Error *error);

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
