/* The library's rule for what is stochastic, applied to a matrix that it never sees whole. */
#pragma once

#include "base/rules.h"

typedef enum {
    AS_TYPED,
    BY_ROWS,
    BY_COLUMNS,
    DRAINING /* rows sum to 1, but some lead to empty ones */
} Balance;

/* A row or a column. Its counts are doubles too, so that ranks add it up in one call. */
typedef struct {
    double sum, entries, ones, negatives;
} Line;

static inline void add_to_line(Line *line, double x)
{
    *line = (Line){line->sum + x, line->entries + (x != 0), line->ones + (x == 1),
                   line->negatives + (x < 0)};
}

uint64_t longest_exponent(const matpow_power_job *job);
bool may_rescale(const matpow_power_job *job);

/* `lines` is the rows and then the columns. */
Balance balance_of_lines(const matpow_power_job *job, const Line *lines);
