/* What inversion with partial pivoting notes of each matrix. No row is moved: once the columns have
 * been eliminated in place, entry (i, j) of the inverse lies at (row_of[i], column_of[j] - 1). */
#pragma once

typedef struct {
    unsigned *row_of;    /* [side]: each column's pivot */
    unsigned *column_of; /* [side]: one more than the column whose pivot each row is, or 0 */
    unsigned *stuck;     /* one more than the first column that had no pivot but 0, or 0 */
} Records;

#define RECORD_WORDS(side) (2 * (side) + 1)

FUNCTION Records records_of(unsigned *words, long long matrix, long long side)
{
    words += matrix * RECORD_WORDS(side);
    Records records = {words, words + side, words + 2 * side};
    return records;
}

FUNCTION void record_pivot(Records records, long long row, long long column, double pivot)
{
    records.row_of[column] = (unsigned)row;
    records.column_of[row] = (unsigned)column + 1;
    if (pivot == 0 && !*records.stuck)
        *records.stuck = (unsigned)column + 1;
}
