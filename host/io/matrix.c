/* A matrix's storage, sparse or dense. */
#include "io/matrix.h"

#include <stdlib.h>

#include "io/allocate.h"

static void free_entries(Matrix *matrix)
{
    free(matrix->from);
    free(matrix->to);
    free(matrix->values);
    free(matrix->weights);
    rests_free(&matrix->rests);
    matrix->from = matrix->to = nullptr;
    matrix->values = matrix->weights = nullptr;
    matrix->entries = 0;
}

void matrix_free(Matrix *matrix)
{
    free_entries(matrix);
    nodes_free(&matrix->nodes);
    bytes_free(&matrix->storage);
}

void matrix_set_cells(Matrix *matrix, void *cells, int width)
{
    free_entries(matrix);
    bytes_free(&matrix->storage);
    matrix->storage.data = cells;
    matrix->dense = (Array){.data = cells,
                            .kind = 'f',
                            .width = width,
                            .axes = 3,
                            .shape = {matrix_count(matrix), matrix->rows, matrix->columns}};
    array_set_strides(&matrix->dense, false);
    matrix->rests.room = array_size(&matrix->dense);
}

bool matrix_reserve(Matrix *matrix, int64_t count, bool weighted, Error *error)
{
    /* One request, so that the limit on memory sees the sum: fresh pages count for nothing. */
    if (!io_has_room((double)count * (2 * sizeof(int32_t) + weighted * sizeof(double)), error))
        return false;
    int32_t **ends[] = {&matrix->from, &matrix->to};
    for (int i = 0; i < LENGTH(ends); i++) {
        int32_t *grown = io_grow(*ends[i], matrix->entries, count, sizeof *grown, error);
        if (!grown)
            return false;
        *ends[i] = grown;
    }
    if (!weighted)
        return true;
    double **parts[] = {&matrix->values, &matrix->rests.data};
    for (int i = 0; i < (matrix->rests.data ? 2 : 1); i++) {
        double *grown = io_grow(*parts[i], matrix->entries, count, sizeof *grown, error);
        if (!grown)
            return false;
        *parts[i] = grown;
    }
    matrix->rests.room = count;
    return true;
}

bool matrix_weigh(Matrix *matrix, Error *error)
{
    if (matrix->values)
        return true;
    matrix->values = io_allocate(matrix->entries, sizeof *matrix->values, error);
    for (int64_t i = 0; matrix->values && i < matrix->entries; i++)
        matrix->values[i] = 1;
    return matrix->values;
}

/* Counts the cells that are entries and, if there is room for them, stores them. */
static bool gather_cells(const Matrix *dense, bool triangle, Matrix *sparse, Error *error)
{
    int64_t count = 0;
    for (int64_t row = 0; row < dense->rows; row++)
        for (int64_t column = 0; column < (triangle ? row + 1 : dense->columns); column++) {
            Value value = matrix_whole_cell(dense, 0, row, column);
            if (value_is(value, dense->zero))
                continue;
            if (sparse->values) {
                sparse->from[count] = row;
                sparse->to[count] = column;
                if (!value_store(sparse->values, &sparse->rests, count, value, error))
                    return false;
            }
            count++;
        }
    sparse->entries = count;
    return true;
}

bool matrix_make_sparse(Matrix *matrix, bool triangle, Error *error)
{
    Matrix dense = *matrix, counted = {};
    matrix->dense = (Array){};
    matrix->rests = (Rests){};
    matrix->stacked = false;
    bool made = gather_cells(&dense, triangle, &counted, error) &&
                matrix_reserve(matrix, counted.entries, true, error) &&
                gather_cells(&dense, triangle, matrix, error);
    rests_free(&dense.rests);
    bytes_free(&matrix->storage);
    return made;
}
