/* Which values stand for no edge, where the semiring's zero is not 0. */
#include <math.h>

#include "io/allocate.h"
#include "io/reader.h"

typedef struct {
    int64_t gaps, other_infinities, zeros;
    int64_t doubtful_row, doubtful_column; /* of a 0 off the diagonal, from 1; or 0 */
} Census;

static Census take_census(const Matrix *matrix)
{
    Census census = {};
    for (int64_t line = 0; line < matrix_count(matrix) * matrix->rows; line++)
        for (int64_t row = line % matrix->rows, column = 0; column < matrix->columns; column++) {
            double cell = matrix_cell(matrix, line / matrix->rows, row, column);
            census.gaps += isinf(cell) != 0;
            census.other_infinities += isinf(cell) && cell != matrix->zero;
            census.zeros += cell == 0;
            if (cell == 0 && row != column && !census.doubtful_row)
                census.doubtful_row = row + 1, census.doubtful_column = column + 1;
        }
    return census;
}

/* In a copy, since the cells may be the file's own bytes. */
static bool mark_cells(Matrix *matrix, bool zeros, bool infinities, Error *error)
{
    int64_t n = matrix->rows;
    double *cells = io_allocate(array_size(&matrix->dense), sizeof *cells, error);
    if (!cells)
        return false;
    for (int64_t line = 0; line < matrix_count(matrix) * n; line++)
        for (int64_t column = 0; column < n; column++) {
            double cell = matrix_cell(matrix, line / n, line % n, column);
            bool gap = (zeros && cell == 0) || (infinities && isinf(cell));
            cells[line * n + column] = gap ? matrix->zero : cell;
        }
    matrix_set_cells(matrix, cells, sizeof *cells);
    return true;
}

bool mark_dense_gaps(const Reader *reader)
{
    Matrix *matrix = reader->matrix;
    const ReadOptions *options = reader->options;
    if (matrix->zero == 0 || !(options->lengths || options->zeros == ZEROS_ARE_GAPS))
        return true;
    Census census = take_census(matrix);
    bool unsaid = options->zeros == ZEROS_AS_USUAL && !census.gaps;
    if (unsaid && census.doubtful_row && !options->unweighted)
        return fail_at(reader, nullptr,
                       "the 0 in row %ld, column %ld may be no edge, or an edge of length 0; say "
                       "--zeros absent or --zeros edge",
                       census.doubtful_row, census.doubtful_column);
    bool zeros =
        census.zeros && (options->zeros == ZEROS_ARE_GAPS || (unsaid && options->unweighted));
    bool infinities = options->lengths && census.other_infinities;
    return !(zeros || infinities) || mark_cells(matrix, zeros, infinities, reader->error);
}

void mark_sparse_gaps(const Reader *reader)
{
    Matrix *matrix = reader->matrix;
    if (reader->options->zeros != ZEROS_ARE_GAPS || !matrix->values || matrix->zero == 0)
        return;
    for (int64_t i = 0; i < matrix->entries; i++)
        if (matrix->values[i] == 0)
            matrix->values[i] = matrix->zero;
}
