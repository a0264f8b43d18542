/* Integer weights under a semiring of paths, which computes in f64. While all have one sign, no
 * part of a path weighs more than the whole, so a result under 2^53 was never rounded. Lengths of
 * both signs may cancel, and must be short enough beforehand. */
#include <math.h>

#include "cli/power.h"

static bool refuse_rounding(const char *what, Error *error)
{
    return fail(error, MATPOW_NO_ANSWER,
                "%s 2^53, past which a --semiring rounds integers; --dtype f64 allows that", what);
}

static void widen(Range *range, double value)
{
    if (isfinite(value))
        *range = (Range){fmin(range->least, value), fmax(range->most, value)};
}

static Range range_of_weights(const Matrix *matrix)
{
    Range range = {};
    int64_t count = matrix->dense.data ? array_size(&matrix->dense) : matrix->entries;
    for (int64_t i = 0; i < count; i++)
        widen(&range, matrix->dense.data ? array_at(&matrix->dense, i) : matrix_value(matrix, i));
    return range;
}

static void widen_by_vectors(Range *range, const Vectors *vectors)
{
    for (int64_t i = 0; vectors->values && i < vectors->count * vectors->length; i++)
        widen(range, vectors->values[i]);
}

static double most_edges(const Run *run)
{
    double most = run->request->command == CLOSURE ? (double)run->matrix.rows : 0;
    for (int i = 0; i < run->request->exponent_count; i++)
        most = fmax(most, (double)run->request->exponents[i]);
    return most;
}

bool power_watch_digits(Run *run, const Question *question, Error *error)
{
    const Request *request = run->request;
    run->watches_digits = run->semiring.paths && !run->semiring.boolean && run->matrix.integers &&
                          question_has_integers(question) && request->type == UNSET &&
                          !request->normalize;
    if (!run->watches_digits || !run->input.lengths)
        return true;
    Range weights = range_of_weights(&run->matrix), ends = {};
    widen_by_vectors(&ends, &question->left);
    widen_by_vectors(&ends, &question->right);
    double least = most_edges(run) * weights.least + ends.least;
    double most = most_edges(run) * weights.most + ends.most;
    return least == 0 || most == 0 || fmax(-least, most) < EXACT_LIMIT ||
           refuse_rounding("a path of these lengths may reach", error);
}

bool power_check_digits(const Run *run, const Cells *result, Error *error)
{
    if (!run->watches_digits)
        return true;
    int64_t count = result->data ? cells_count(result) : 0;
    const double *values = result->data;
    if (result->entries)
        count = result->entries->count, values = result->entries->values;
    for (int64_t i = 0; i < count; i++)
        if (fabs(values[i]) >= EXACT_LIMIT && isfinite(values[i]))
            return refuse_rounding("the result reaches", error);
    return true;
}
