/* Closing a dense stack by `star`, and judging from its pivots whether the series converges. */
#include <string.h>

#include "algebra/star_values.h"
#include "base/integers.h"
#include "device/machine.h"
#include "run/closure/dense.h"
#include "run/closure/overflow.h"
#include "run/closure/search.h"

bool adopt_star(matpow_plan *plan, Type type, Star *star, Error *error)
{
    enum { WORTH_COMPILING = 2000 }; /* terms */
    const Job *job = &star->job;
    const char *forced = plan->strategy.kernel;
    if (!make_stack_job(plan, type, &star->job, error))
        return false;
    bool tiny = (double)job->count * job->size * job->size * job->size < WORTH_COMPILING;
    if (plan->target.compiles && (forced ? strcmp(forced, "interpreter") != 0 : !tiny))
        return adopt_elimination(plan, plan_star, job, forced, &star->elimination, &star->pivots,
                                 error);
    if (!plan->target.compiles)
        add_note(plan, "There is no C compiler, so the closure is interpreted, slowly.");
    plan->report.choice = "interpreter";
    star->elimination.side = job->size;
    star->pivots = arena_array(&plan->arena, job->count * job->size, type_facts(type)->bytes);
    return true;
}

static bool interpret(Arena *arena, const Star *star, const void *input, void *output, Error *error)
{
    if (setjmp(arena->escape))
        return out_of_memory(error);
    const Job *job = &star->job;
    int64_t n = job->size;
    Lets lets = semiring_lets(arena, job->semiring, job->type);
    StarValues values = star_values_under(&lets, job->semiring);
    Matrix x = matrix_of_numbers(arena, (int)n, (int)n, 0, 0);
    for (int64_t matrix = 0; matrix < job->count; matrix++) {
        for (int64_t i = 0; i < n * n; i++)
            x.entries[i].value = known(get_value(input, job->type, matrix * n * n + i));
        for (int node = 0; node < n; node++) {
            set_scalar(star->pivots, job->type, matrix * n + node, value_at(x, node, node)->number);
            eliminate(&values.kleene, x, node);
        }
        for (int64_t i = 0; i < n * n; i++)
            set_scalar(output, job->type, matrix * n * n + i, x.entries[i].value.number);
    }
    return true;
}

/* One matrix of the stack, and what was made of it. */
typedef struct {
    const Job *job;
    int64_t index;
    const void *input, *pivots;
    void *output;
} Closed;

/* An improving pivot may be only the rounding of a cycle that gains nothing, which elimination
 * magnifies. A search can tell which it is. */
static bool search_instead(Arena *arena, const matpow_plan *plan, Closed closed, Error *error)
{
    if (setjmp(arena->escape))
        return out_of_memory(error);
    const Job *job = closed.job;
    int64_t n = job->size, edges = 0;
    int32_t *from = NEW(arena, int32_t, n *n), *to = NEW(arena, int32_t, n *n);
    double *weights = NEW(arena, double, (n * n));
    for (int64_t i = 0; i < n * n; i++) {
        from[edges] = (int32_t)(i / n), to[edges] = (int32_t)(i % n);
        weights[edges] = get_value(closed.input, job->type, i);
        edges += weights[edges] != job->semiring->zero;
    }
    SparseJob sparse = {*job, {n, edges, from, to}};
    Quest quest = {{weights, nullptr, closed.output}, job, closed.index, plan->context->watcher};
    return run_searches(new_searches(arena, &sparse, host_threads(plan)), &quest, error);
}

static bool judge_paths(const matpow_plan *plan, Closed closed, Error *error)
{
    const Job *job = closed.job;
    Ranking ranking = ranking_of(job->semiring);
    bool improving = false;
    for (int64_t node = 0; node < job->size; node++) {
        improving |= ranking.sign * get_value(closed.pivots, job->type, node) < ranking.one;
        set_value(closed.output, job->type, node * job->size + node, job->semiring->one);
    }
    Arena arena = {};
    bool done = !improving || search_instead(&arena, plan, closed, error);
    arena_free(&arena);
    return done;
}

/* The first pivot to diverge is that of a node whose own returns do. */
static bool judge_sums(const matpow_plan *plan, Closed closed, Error *error)
{
    const Job *job = closed.job;
    double margin = 2 * sqrt((double)job->size) * type_facts(job->type)->epsilon;
    for (int64_t node = 0; node < job->size; node++) {
        double pivot = get_value(closed.pivots, job->type, node);
        if (isnan(pivot))
            return refuse_overflow(job->type, error);
        if (!converges(job->semiring, pivot, margin))
            return refuse_at(job, closed.index, node, diverges_at, error);
    }
    size_t count = job->size * job->size;
    if (!job->semiring->is.arithmetic ||
        first_stranger(job->semiring, closed.output, job->type, count) < count)
        return true;
    Doubt doubt = doubt_of(closed.input, closed.output, job->size);
    return (!is_lost(doubt) && type_facts(plan->order.job.power.type)->epsilon * doubt.total < 1) ||
           refuse_at(job, closed.index, doubt.row, diverges_at, error);
}

static bool judge(const matpow_plan *plan, const Star *star, const char *input, char *output,
                  Error *error)
{
    const Job *job = &star->job;
    size_t bytes = type_facts(job->type)->bytes, entries = job->size * job->size,
           count = entries * job->count;
    for (int64_t i = 0; i < job->count; i++) {
        Closed closed = {job, i, input + i * entries * bytes,
                         (const char *)star->pivots + i * star->elimination.side * bytes,
                         output + i * entries * bytes};
        if (!(job->semiring->is.selective ? judge_paths : judge_sums)(plan, closed, error))
            return false;
    }
    return check_result(job, output, count, error) && check_dense_gaps(job, input, output, error);
}

bool run_star(matpow_plan *plan, const Star *star, const void *input, void *output,
              Outcome *outcome, Error *error)
{
    bool compiled = star->elimination.program;
    if (compiled &&
        !run_elimination(plan, &star->elimination, input, output, star->pivots, outcome, error))
        return false;
    Arena arena = {};
    double start = now();
    bool done = (compiled || interpret(&arena, star, input, output, error)) &&
                judge(plan, star, input, output, error);
    arena_free(&arena);
    outcome->compute_seconds += now() - start;
    return done;
}
