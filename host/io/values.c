/* A matrix's values in the forms that the library takes, scaled and checked. */
#include <math.h>
#include <stdlib.h>

#include "io/allocate.h"
#include "io/matrix.h"

static const char *fit_integer(CellOptions options, bool integers, Value *value)
{
    if (!integers && value->real != truncl(value->real))
        return "is a fraction, and --mod takes only integers";
    if (!integers && fabsl(value->real) >= EXACT_LIMIT)
        return "may have lost digits, being a float from 2^53 on; --mod takes only integers";
    if (value->real >= -0x1p63L && value->real < 0x1p63L)
        return nullptr;
    if (!options.modulus)
        return "does not fit in int64; --dtype f64 rounds it, and --mod reduces it";
    value->real = fmodl(value->real, options.modulus);
    return nullptr;
}

inline const char *value_fit(CellOptions options, bool integers, Value *value)
{
    if (isnan(value->real) || !isfinite(value->imaginary) ||
        (isinf(value->real) && !options.infinities))
        return "is not a finite number";
    if (options.boolean)
        *value = (Value){!value_is(*value, 0)};
    if (options.type == MATPOW_I64)
        return fit_integer(options, integers, value);
    double most = has_short_floats(options.type) ? FLT_MAX : DBL_MAX;
    if ((fabsl(value->real) > most && isfinite(value->real)) || fabs(value->imaginary) > most)
        return "is too large for the type of the arithmetic";
    return nullptr;
}

static bool fail_on_entry(const Matrix *matrix, int64_t row, int64_t column, const char *problem,
                          Error *error)
{
    char from[NUMBER_ROOM], to[NUMBER_ROOM];
    return fail(error, MATPOW_BAD_INPUT, "%s: the entry (%.60s, %.60s) %s", matrix->name,
                node_label(&matrix->nodes, row, from), node_label(&matrix->nodes, column, to),
                problem);
}

/* `sum` is that of the row, in a type wide enough not to overflow. */
static inline const char *settle_value(const Matrix *matrix, CellOptions options, long double sum,
                                       Value *value)
{
    if (options.normalize && value->real != 0) {
        if (sum == 0)
            return "is in a row that sums to 0, which cannot be scaled";
        value->real /= sum;
    }
    return value_fit(options, matrix->integers, value);
}

static bool convert_row(const Matrix *matrix, CellOptions options, int64_t layer, int64_t row,
                        void *cells, int64_t first, Error *error)
{
    int64_t n = matrix->rows;
    long double sum = 0;
    for (int64_t column = 0; options.normalize && column < n; column++)
        sum += matrix_cell(matrix, layer, row, column);
    for (int64_t column = 0; column < n; column++) {
        Value value = matrix_whole_cell(matrix, layer, row, column);
        const char *problem = settle_value(matrix, options, sum, &value);
        if (problem)
            return fail_on_entry(matrix, row, column, problem, error);
        store_typed(cells, options.type, first + column, value);
    }
    return true;
}

bool matrix_rows(const Matrix *matrix, CellOptions options, int64_t first, int64_t count,
                 void *cells, Error *error)
{
    for (int64_t row = 0; row < count; row++)
        if (!convert_row(matrix, options, 0, first + row, cells, row * matrix->rows, error))
            return false;
    return true;
}

static bool is_laid_out(const Array *array, matpow_type type)
{
    int64_t n = array->shape[2];
    int width = type_width(type);
    return array->kind == array_kind(type) && array->width == width && !array->swapped &&
           (uintptr_t)array->data % width == 0 && array->strides[2] == 1 &&
           array->strides[1] == n && (array->shape[0] == 1 || array->strides[0] == n * n);
}

const void *matrix_cells(Matrix *matrix, CellOptions options, Error *error)
{
    if (is_laid_out(&matrix->dense, options.type) && !options.normalize && !options.boolean)
        return matrix->dense.data;
    void *cells = io_allocate(array_size(&matrix->dense), type_width(options.type), error);
    bool converted = cells;
    for (int64_t layer = 0; converted && layer < matrix_count(matrix); layer++)
        for (int64_t row = 0; converted && row < matrix->rows; row++)
            converted = convert_row(matrix, options, layer, row, cells,
                                    (layer * matrix->rows + row) * matrix->rows, error);
    matrix_set_cells(matrix, cells, type_width(options.type));
    matrix->dense.kind = array_kind(options.type);
    return converted ? cells : nullptr;
}

static bool convert_entries(Matrix *matrix, CellOptions options, long double *sums, Error *error)
{
    void *weights = matrix->weights ? matrix->weights : matrix->values;
    for (int64_t i = 0; options.normalize && i < matrix->entries; i++)
        sums[matrix->from[i]] += matrix->values[i];
    for (int64_t i = 0; i < matrix->entries; i++) {
        Value value = matrix_entry(matrix, i);
        const char *problem =
            settle_value(matrix, options, options.normalize ? sums[matrix->from[i]] : 1, &value);
        if (problem)
            return fail_on_entry(matrix, matrix->from[i], matrix->to[i], problem, error);
        store_typed(weights, weight_type(options.type), i, value);
    }
    rests_free(&matrix->rests);
    return true;
}

bool matrix_entries(Matrix *matrix, CellOptions options, Error *error)
{
    if ((matrix->dense.data && !matrix_make_sparse(matrix, false, error)) ||
        (options.normalize && !matrix_weigh(matrix, error)))
        return false;
    if (!matrix->values || matrix->weights)
        return true;
    matpow_type type = weight_type(options.type);
    if (type != MATPOW_F64 &&
        !(matrix->weights = io_allocate(matrix->entries, type_width(type), error)))
        return false;
    long double *sums = io_allocate(options.normalize ? matrix->rows : 0, sizeof *sums, error);
    bool converted = sums && convert_entries(matrix, options, sums, error);
    free(sums);
    return converted;
}
