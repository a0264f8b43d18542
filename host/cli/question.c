/* --from, --to, --times and --diag. */
#include "cli/question.h"

#include <stdlib.h>

#include "io/allocate.h"

bool question_read(Run *run, Question *question, Error *error)
{
    const Request *request = run->request;
    const Nodes *nodes = &run->matrix.nodes;
    *question = (Question){.diagonal = request->diagonal, .stacked = run->matrix.stacked};
    Vectors *left = &question->left, *right = &question->right;
    double one = run->semiring.one;
    if ((request->start &&
         !vectors_read_for(&run->input, one, request->start, nodes, ROW_VECTORS, left, error)) ||
        (request->times && !vectors_read_for(&run->input, one, request->times, nodes,
                                             COLUMN_VECTORS, right, error)) ||
        (request->targets && !vectors_list(request->targets, nodes, right, error)))
        return false;
    if (right->caution)
        run_note(run, "%s: %s", input_name(request->times), right->caution);
    if (left->values && right->values)
        return fail(error, MATPOW_USAGE, "with --times, --from takes only nodes");
    return !(question->stacked && (left->values || right->values)) ||
           fail(error, MATPOW_USAGE,
                "a stack of matrices takes --from NODES, --to and --diag, "
                "but no vectors");
}

void question_free(Question *question)
{
    vectors_free(&question->left);
    vectors_free(&question->right);
}

bool question_has_integers(const Question *question)
{
    return (!question->left.count || question->left.integers) &&
           (!question->right.count || question->right.integers);
}

/* Between two lists of nodes, the shorter is the less work. */
matpow_question question_kind(const Question *question)
{
    const Vectors *left = &question->left, *right = &question->right;
    if (question->stacked || !(question->diagonal || left->count || right->count))
        return MATPOW_WHOLE;
    if (question->diagonal)
        return MATPOW_DIAGONAL;
    if (left->listed && right->listed)
        return left->count <= right->count ? MATPOW_ROWS : MATPOW_COLUMNS;
    return right->values || !left->count ? MATPOW_COLUMNS : MATPOW_ROWS;
}

int64_t question_width(const Question *question)
{
    matpow_question kind = question_kind(question);
    return kind == MATPOW_ROWS      ? question->left.count
           : kind == MATPOW_COLUMNS ? question->right.count
                                    : 0;
}

/* Stores one vector, whose nodes lie `stride` apart from `first` on. Returns what rules a value
 * out, or null. */
static const char *store_vector(const Vectors *side, int64_t index, CellOptions options,
                                const matpow_semiring *semiring, void *x, int64_t first,
                                int64_t stride)
{
    for (int64_t node = 0; (side->values || semiring->zero != 0) && node < side->length; node++) {
        Value value = {semiring->zero};
        if (side->values)
            value = value_load(side->values, &side->rests, index * side->length + node);
        const char *problem = side->values ? value_fit(options, side->integers, &value) : nullptr;
        if (problem)
            return problem;
        store_typed(x, options.type, first + node * stride, value);
    }
    if (side->listed)
        store_value(x, options.type, first + side->listed[index] * stride, semiring->one);
    return nullptr;
}

void *question_vectors(const Question *question, CellOptions options,
                       const matpow_semiring *semiring, Error *error)
{
    bool rows = question_kind(question) == MATPOW_ROWS;
    const Vectors *side = rows ? &question->left : &question->right;
    int64_t width = question_width(question), n = side->length;
    void *x = io_allocate(width * n, type_width(options.type), error);
    for (int64_t i = 0; x && i < width; i++) {
        const char *problem =
            store_vector(side, i, options, semiring, x, rows ? i * n : i, rows ? 1 : width);
        if (problem) {
            error_set(error, MATPOW_BAD_INPUT, "a value of %s %s", rows ? "--from" : "--times",
                      problem);
            free(x);
            return nullptr;
        }
    }
    return x;
}

static void add_side(const Vectors *side, bool applied, Cells *cells)
{
    if (!side->count || !applied)
        cells_add_axis(cells, every_node(cells->nodes));
    else if (side->batched)
        cells_add_axis(cells, (Axis){side->count, side->listed, side->listed});
}

void question_add_axes(const Question *question, bool asked, Cells *cells)
{
    matpow_question kind = question_kind(question);
    add_side(&question->left, !asked || kind == MATPOW_ROWS, cells);
    if (!(asked ? kind == MATPOW_DIAGONAL : question->diagonal))
        add_side(&question->right, !asked || kind == MATPOW_COLUMNS, cells);
}

bool question_picks(const Question *question)
{
    return question->diagonal + !!question->left.count + !!question->right.count >
           !question->stacked;
}

void *question_pick(const Question *question, const Cells *answer, const Cells *result,
                    Error *error)
{
    const Vectors *left = &question->left, *right = &question->right;
    matpow_question kind = question_kind(question);
    int64_t n = answer->nodes->count, count = cells_count(result);
    int64_t height = kind == MATPOW_ROWS ? left->count : n;
    int64_t width = kind == MATPOW_COLUMNS ? right->count : n;
    int64_t rows = left->count ? left->count : n;
    int64_t columns = question->diagonal ? 1 : right->count ? right->count : n;
    size_t bytes = cell_width(answer);
    char *picked = io_allocate(count, bytes, error);
    for (int64_t i = 0; picked && i < count; i++) {
        int64_t table = i / columns / rows, row = i / columns % rows, column = i % columns;
        if (left->listed && kind != MATPOW_ROWS)
            row = left->listed[row];
        if (right->listed && kind != MATPOW_COLUMNS)
            column = right->listed[column];
        if (question->diagonal)
            column = row;
        int64_t place = (table * height + row) * width + column;
        memcpy(picked + i * bytes, (const char *)answer->data + place * bytes, bytes);
    }
    return picked;
}
