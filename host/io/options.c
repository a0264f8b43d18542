/* From what the file says to what was asked for: dense to sparse, mirror images, the transpose. */
#include <math.h>
#include <stdlib.h>

#include "io/reader.h"

static inline bool is_allowed(const ReadOptions *options, double value)
{
    return options->exotic ? !isnan(value) : isfinite(value);
}

static bool fail_on_value(const Reader *reader, double value, int64_t row, int64_t column)
{
    return fail_at(reader, nullptr, "row %ld, column %ld (counting from 1) holds %g; %s", row + 1,
                   column + 1, value,
                   isfinite(value) ? "a walk cannot take that, but --unweighted ignores weights"
                                   : "expected a finite number");
}

static bool check_type(const Reader *reader)
{
    const ReadOptions *options = reader->options;
    return !has_two_parts(reader->matrix->type) || options->unweighted ||
           options->purpose != FOR_WALK ||
           fail_at(reader, nullptr,
                   "a walk cannot take complex weights; --unweighted ignores weights");
}

static bool check_cells(const Reader *reader)
{
    const Matrix *matrix = reader->matrix;
    bool pairs = matrix->dense.kind == 'c';
    for (int64_t layer = 0; !matrix->integers && layer < matrix_count(matrix); layer++)
        for (int64_t row = 0; row < matrix->rows; row++)
            for (int64_t column = 0; column < matrix->rows; column++) {
                double value = matrix_cell(matrix, layer, row, column);
                if (pairs && isfinite(value))
                    value = matrix_whole_cell(matrix, layer, row, column).imaginary;
                if (!is_allowed(reader->options, value))
                    return fail_on_value(reader, value, row, column);
            }
    return true;
}

/* Text was checked line by line; binary input and negated mirror images were not. */
static bool check_entries(const Reader *reader)
{
    const Matrix *matrix = reader->matrix;
    if (!matrix->values || (reader->first_entry.at && matrix->symmetry != SKEW_SYMMETRIC))
        return true;
    for (int64_t i = 0; i < matrix->entries; i++) {
        double value = matrix->values[i];
        if (matrix->rests.imaginary && isfinite(value))
            value = matrix->rests.data[i];
        if (!is_allowed(reader->options, value) ||
            (value < 0 && reader->options->purpose == FOR_WALK))
            return fail_on_value(reader, value, matrix->from[i], matrix->to[i]);
    }
    return true;
}

/* Of a symmetric matrix it takes the lower triangle, as its sparse form would have had. */
static bool make_sparse(const Reader *reader)
{
    Matrix *matrix = reader->matrix;
    if (matrix_count(matrix) > 1)
        return fail_at(reader, nullptr,
                       "expected one graph, found a stack of %ld matrices; power raises each",
                       matrix_count(matrix));
    return matrix_make_sparse(matrix, matrix->symmetry != GENERAL, reader->error);
}

/* Gives `image` the value that lies across the diagonal from `entry`. */
static inline void mirror_value(const Matrix *matrix, int64_t entry, int64_t image)
{
    const Rests *rests = &matrix->rests;
    Value signs = mirror_image(matrix->symmetry, (Value){1, 1});
    if (matrix->values)
        matrix->values[image] = (double)signs.real * matrix->values[entry];
    if (rests->data)
        rests->data[image] =
            (rests->imaginary ? signs.imaginary : (double)signs.real) * rests->data[entry];
}

/* So that an undirected edge given both ways is seen to be repeated. */
static void fold_below_diagonal(Matrix *matrix)
{
    bool changes = matrix->symmetry != SYMMETRIC;
#pragma omp parallel for if (matrix->entries > MANY)
    for (int64_t i = 0; i < matrix->entries; i++) {
        int32_t from = matrix->from[i], to = matrix->to[i];
        matrix->from[i] = larger(from, to);
        matrix->to[i] = smaller(from, to);
        if (changes && from < to)
            mirror_value(matrix, i, i);
    }
}

static bool add_mirror_images(const Reader *reader)
{
    Matrix *matrix = reader->matrix;
    if (!matrix_reserve(reader->matrix, 2 * matrix->edges, matrix->values, reader->error))
        return false;
    for (int64_t i = 0; i < matrix->edges; i++) {
        if (matrix->from[i] == matrix->to[i])
            continue;
        mirror_value(matrix, i, matrix->entries);
        matrix->from[matrix->entries] = matrix->to[i];
        matrix->to[matrix->entries++] = matrix->from[i];
    }
    return true;
}

static bool settle_entries(const Reader *reader)
{
    Matrix *matrix = reader->matrix;
    if (reader->options->unweighted) {
        free(matrix->values);
        matrix->values = nullptr;
        matrix->integers = true;
        matrix->type = has_two_parts(matrix->type) ? MATPOW_F64 : matrix->type;
    }
    if (reader->options->unweighted || reader->options->purpose == FOR_WALK)
        rests_free(&matrix->rests);
    if (reader->options->undirected && matrix->symmetry == GENERAL)
        matrix->symmetry = SYMMETRIC;
    if (matrix->symmetry != GENERAL)
        fold_below_diagonal(matrix);
    if (!settle_repeats(reader))
        return false;
    matrix->edges = matrix->entries;
    return (matrix->symmetry == GENERAL || add_mirror_images(reader)) && check_entries(reader);
}

static void transpose(Matrix *matrix)
{
    int32_t *from = matrix->from;
    matrix->from = matrix->to;
    matrix->to = from;
    int64_t *strides = matrix->dense.strides, row_stride = strides[1];
    strides[1] = strides[2];
    strides[2] = row_stride;
}

bool apply_options(const Reader *reader)
{
    Matrix *matrix = reader->matrix;
    const ReadOptions *options = reader->options;
    bool as_graph = options->purpose == FOR_WALK || options->undirected || options->unweighted;
    if (!check_type(reader))
        return false;
    if (matrix->dense.data &&
        !(check_cells(reader) && mark_dense_gaps(reader) && (!as_graph || make_sparse(reader))))
        return false;
    if (!matrix->dense.data && !settle_entries(reader))
        return false;
    mark_sparse_gaps(reader);
    if (options->transpose)
        transpose(matrix);
    return true;
}
