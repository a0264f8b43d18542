/* Checking exact integers modulo a prime that no kernel uses. The columns of A^K X are mixed by
 * random factors into one, which plain loops then reproduce: a wrong digit anywhere shows. */
#include <math.h>
#include <string.h>

#include "compare/baselines.h"
#include "device/machine.h"
#include "run/exact/query.h"
#include "run/long/words.h"

#define PRIME ((1ULL << 61) - 45)

typedef struct {
    Query query;
    const matpow_integers *found;
    int64_t matrix, n;
    uint64_t *start, *x, *next; /* [n + 1], and the last value is 1 */
    uint64_t *square, *spare;   /* [n + 1][n + 1], where squaring is the shorter way */
} Check;

static uint64_t add_term_modulo(uint64_t sum, uint64_t a, uint64_t b)
{
    return (uint64_t)(((TwoWords)a * b + sum) % PRIME);
}

static uint64_t found_residue(const Check *check, int64_t index)
{
    int64_t length = check->found->length;
    const uint64_t *words = check->found->words + index * length;
    uint64_t rest = residue((int64_t)words[length - 1], PRIME);
    for (int64_t i = length - 2; i >= 0; i--)
        rest = (uint64_t)(((TwoWords)rest << 64 | words[i]) % PRIME);
    return rest;
}

/* Never 0, and with no pattern that errors could cancel along. */
static uint64_t column_factor(int64_t column)
{
    uint64_t bits = (column + 1) * 0x9e3779b97f4a7c15ULL;
    return (bits ^ bits >> 29) * 0xbf58476d1ce4e5b9ULL % (PRIME - 1) + 1;
}

static uint64_t weight_of(const Check *check, int64_t edge)
{
    return residue(edge_weight(&check->query, check->matrix, edge), PRIME);
}

/* A sum is made by Horner's rule. */
static void take_step(const Check *check)
{
    Pattern pattern = check->query.pattern;
    for (int64_t node = 0; node < check->n; node++)
        check->next[node] = check->query.sums ? check->start[node] : 0;
    for (int64_t edge = 0; edge < pattern.edges; edge++) {
        uint64_t *sum = &check->next[pattern.rows[edge]];
        *sum = add_term_modulo(*sum, weight_of(check, edge), check->x[pattern.columns[edge]]);
    }
    memcpy(check->x, check->next, check->n * sizeof *check->x);
}

/* b = a b, where a is square. */
static void multiply(const uint64_t *a, uint64_t *b, uint64_t *spare, int64_t side, int64_t columns)
{
    memset(spare, 0, side * columns * sizeof *spare);
    for (int64_t i = 0; i < side; i++)
        for (int64_t k = 0; k < side; k++)
            for (int64_t j = 0; j < columns && a[i * side + k]; j++)
                spare[i * columns + j] =
                    add_term_modulo(spare[i * columns + j], a[i * side + k], b[k * columns + j]);
    memcpy(b, spare, side * columns * sizeof *b);
}

/* A step is a matrix with one more column, for what a sum adds. Low bit first. */
static void take_steps_by_squaring(const Check *check, uint64_t k)
{
    Pattern pattern = check->query.pattern;
    int64_t side = check->n + 1;
    uint64_t *square = memset(check->square, 0, side * side * sizeof *square);
    for (int64_t edge = 0; edge < pattern.edges; edge++) {
        uint64_t *sum = &square[pattern.rows[edge] * side + pattern.columns[edge]];
        *sum = add_term_modulo(*sum, weight_of(check, edge), 1);
    }
    for (int64_t node = 0; node < side && check->query.sums; node++)
        square[node * side + check->n] = check->start[node];
    for (; k; k /= 2) {
        if (k % 2)
            multiply(square, check->x, check->next, side, 1);
        if (k > 1)
            multiply(square, square, check->spare, side, side);
    }
}

static void begin_columns(const Check *check, int64_t first, int64_t end)
{
    for (int64_t node = 0; node < check->n; node++) {
        check->start[node] = 0;
        for (int64_t column = first; column < end; column++)
            check->start[node] =
                add_term_modulo(check->start[node], column_factor(column),
                                residue(start_value(&check->query, node, column), PRIME));
    }
    check->start[check->n] = 1;
}

static bool matches(const Check *check, int result, int64_t first, int64_t end)
{
    const Query *query = &check->query;
    int64_t offset = first_value(query, result, check->matrix);
    for (int64_t node = 0; node < check->n; node++) {
        if (place_of(query, node, first) < 0)
            continue;
        uint64_t sum = 0;
        for (int64_t column = first; column < end; column++)
            sum = add_term_modulo(sum, column_factor(column),
                                  found_residue(check, offset + place_of(query, node, column)));
        if (sum != check->x[node])
            return false;
    }
    return true;
}

/* An exponent that is no smaller than the one before goes on from there. */
static bool columns_agree(const Check *check, int64_t first, int64_t end)
{
    const matpow_power_job *job = &check->query.order->job.power;
    begin_columns(check, first, end);
    uint64_t step = 0;
    for (int result = 0; result < job->exponent_count; result++) {
        uint64_t k = job->exponents[result];
        if (result == 0 || k < step)
            memcpy(check->x, check->start, (check->n + 1) * sizeof *check->x), step = 0;
        if (check->square)
            take_steps_by_squaring(check, k - step), step = k;
        for (; step < k; step++)
            take_step(check);
        if (!matches(check, result, first, end))
            return false;
    }
    return true;
}

/* A diagonal holds too little to mix, so its columns are checked one by one. */
static bool check_all(Arena *arena, Check *check, matpow_comparison *comparison, Error *error)
{
    constexpr double affordable_terms = 1e8;
    if (setjmp(arena->escape))
        return out_of_memory(error);
    Query *query = &check->query;
    int64_t n = check->n, side = n + 1;
    list_edges(arena, query);
    check->start = NEW(arena, uint64_t, 3 * side);
    check->x = check->start + side, check->next = check->x + side;
    double steps = (double)query->last * (double)(query->pattern.edges + n);
    double squares = log2((double)query->last + 2) * pow((double)side, 3);
    if (squares < steps)
        check->square = NEW(arena, uint64_t, side *side),
        check->spare = NEW(arena, uint64_t, side *side);
    bool diagonal = query->order->job.question == MATPOW_DIAGONAL;
    int64_t probes = diagonal ? n : query->order->job.power.count;
    int64_t skip =
        1 + (int64_t)((double)probes * fmin(0.25, fmin(steps, squares) / affordable_terms));
    *comparison = (matpow_comparison){
        "loop", skip > 1 ? "samples, modulo a prime" : "modulo a prime", .agrees = true};
    for (int64_t i = 0; i < probes && comparison->agrees; i += skip) {
        check->matrix = diagonal ? 0 : i;
        comparison->agrees =
            diagonal ? columns_agree(check, i, i + 1) : columns_agree(check, 0, query->width);
    }
    comparison->max_error = !comparison->agrees;
    return true;
}

static bool compare_integers(matpow_plan *plan, Data data, const matpow_integers *found,
                             matpow_comparison *comparison, Error *error)
{
    if (found->count != order_results(&plan->order) || found->length < 1 ||
        (order_vectors(&plan->order) && !data.vectors))
        return fail(error, MATPOW_USAGE, "these are not the arrays of a run of this plan");
    Arena arena = {};
    Check check = {query_of(&plan->order, data), found, .n = plan->order.job.power.size};
    double start = now();
    bool done = check_all(&arena, &check, comparison, error);
    comparison->seconds = now() - start;
    arena_free(&arena);
    return done;
}

bool compare_exact(matpow_plan *plan, Data data, matpow_comparison *comparison, Error *error)
{
    matpow_integers found = {order_results(&plan->order), 1, data.output};
    return compare_integers(plan, data, &found, comparison, error);
}

bool matpow_compare_exact(matpow_plan *plan, const int64_t *entries, const int64_t *vectors,
                          const matpow_integers *result, matpow_comparison *comparison,
                          matpow_error *error)
{
    return begin_comparison(plan, plan->kind == &exact_kind ? plan : nullptr, error) &&
           end_comparison(
               plan, compare_integers(plan, (Data){entries, vectors}, result, comparison, error));
}
