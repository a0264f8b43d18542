/* The figures that describe a matrix: its loops, weights and row sums. */
#include <math.h>
#include <stdlib.h>

#include "io/allocate.h"
#include "io/matrix.h"

typedef struct {
    double sum;
    int32_t owner; /* the row, plus 1 */
    bool has_weight;
} Row;

static void widen(Range *range, double value)
{
    range->least = value < range->least ? value : range->least;
    range->most = value > range->most ? value : range->most;
}

static void add_weight(Summary *summary, Row *row, double weight)
{
    widen(&summary->weights, weight);
    summary->fractional |= fabs(weight) < EXACT_LIMIT && weight != (double)(int64_t)weight;
    row->sum += weight;
    row->has_weight |= weight != 0;
}

static void add_row(Summary *summary, Row row)
{
    widen(&summary->sums, row.sum);
    summary->dangling += !row.has_weight;
}

static double size_of(Value value)
{
    return hypot((double)value.real, value.imaginary);
}

static void summarise_dense(const Matrix *matrix, bool transposed, Summary *summary)
{
    bool pairs = has_two_parts(matrix->type);
    for (int64_t layer = 0; layer < matrix_count(matrix); layer++)
        for (int64_t i = 0; i < matrix->rows; i++) {
            Row row = {};
            for (int64_t j = 0; j < matrix->rows; j++) {
                int64_t down = transposed ? j : i, across = transposed ? i : j;
                double cell = pairs ? size_of(matrix_whole_cell(matrix, layer, down, across))
                                    : matrix_cell(matrix, layer, down, across);
                if (cell == matrix->zero)
                    continue;
                add_weight(summary, &row, cell);
                summary->entries++;
                summary->loops += i == j;
            }
            add_row(summary, row);
        }
}

/* With fewer slots than nodes, the rows are a hash table. */
static Row *row_of(Row *rows, int64_t slots, int64_t nodes, int32_t node)
{
    int64_t slot = slots == nodes ? node : (uint32_t)(node * 0x9e3779b9U) * slots >> 32;
    while (slots < nodes && rows[slot].owner && rows[slot].owner != node + 1)
        slot = (slot + 1) % slots;
    rows[slot].owner = node + 1;
    return &rows[slot];
}

static bool summarise_sparse(const Matrix *matrix, bool transposed, Summary *summary, Error *error)
{
    const int32_t *from = transposed ? matrix->to : matrix->from;
    bool pairs = has_two_parts(matrix->type);
    int64_t count = matrix->entries, loops = 0;
    int64_t slots = smaller(matrix->rows, 2 * count + 1); /* a header can declare any size */
    Row *rows = io_allocate(slots, sizeof *rows, error);
    if (!rows)
        return false;
#pragma omp simd reduction(+ : loops)
    for (int64_t i = 0; i < count; i++)
        loops += matrix->from[i] == matrix->to[i];
    for (int64_t start = 0, end = 0; start < count; start = end) {
        while (end < count && from[end] == from[start])
            end++;
        Row *row = row_of(rows, slots, matrix->rows, from[start]);
        for (int64_t i = start; matrix->values && i < end; i++)
            add_weight(summary, row, pairs ? size_of(matrix_entry(matrix, i)) : matrix->values[i]);
        if (!matrix->values)
            *row = (Row){row->sum + (double)(end - start), row->owner, true};
    }
    if (!matrix->values)
        widen(&summary->weights, 1);
    for (int64_t slot = 0; slot < slots; slot++)
        add_row(summary, rows[slot]);
    summary->dangling += matrix->rows - slots;
    summary->entries = count;
    summary->loops = loops;
    free(rows);
    return true;
}

bool matrix_summarise(const Matrix *matrix, bool transposed, Summary *summary, Error *error)
{
    *summary = (Summary){.weights = {INFINITY, -INFINITY}, .sums = {INFINITY, -INFINITY}};
    if (!matrix->dense.data)
        return summarise_sparse(matrix, transposed, summary, error);
    summarise_dense(matrix, transposed, summary);
    return true;
}
