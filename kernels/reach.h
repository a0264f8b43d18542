/* The rows of a panel that can be other than ZERO. Columns of the identity start in a few rows, and
 * each step adds the rows that read those. The planner follows a few panels with the same code. */
#pragma once

typedef struct {
    const long long *first_reader; /* row r's readers start here, and end at the next row's */
    const int *readers;
    unsigned *reached; /* a bit for each row, all clear to begin with */
    int *rows;         /* in the order in which they were reached */
    int count, spread; /* of those rows, and of those whose readers are among them */
} Reach;

/* Returns whether it was clear. */
static inline int set_bit(unsigned *bits, int index)
{
    unsigned word = bits[index / 32U];
    bits[index / 32U] |= 1U << index % 32U;
    return !(word >> index % 32U & 1);
}

/* No branch could foresee the answer, so `rows` has a spare place for a row that is not new. */
static inline void reach_row(Reach *reach, int row)
{
    reach->rows[reach->count] = row;
    reach->count += set_bit(reach->reached, row);
}

static inline Reach spread(Reach reach)
{
    for (int end = reach.count; reach.spread < end; reach.spread++) {
        const long long *first = reach.first_reader + reach.rows[reach.spread];
        for (long long reader = first[0]; reader < first[1]; reader++)
            reach_row(&reach, reach.readers[reader]);
    }
    return reach;
}
