/* A closure, and the route to it. A sparse matrix is searched if its semiring is selective, solved
 * for a few vectors if it is large, and otherwise closed as a dense copy by an inner plan. */
#include "device/machine.h"
#include "run/closure/dense.h"
#include "run/closure/overflow.h"
#include "run/closure/search.h"
#include "run/closure/solve.h"

enum { LARGEST_ALWAYS_DENSE = 1024, LARGEST_EVER_DENSE = 12000 }; /* for a few vectors */

typedef struct {
    DenseClosure *dense; /* for a dense order, which has nothing else */
    SparseJob sparse;
    Searches *searches;
    bool solves;
    Graph graph; /* for a question with vectors, unless it is searched */
    Reach reach;
    void *matrix, *whole; /* the inner plan's input, and its output if that is not the caller's */
} Closure;

static bool plan_copy(matpow_plan *plan, Closure *closure, Error *error)
{
    Order order = {{plan->order.job.power}, .dense = true};
    order.job.power.strategy.method = MATPOW_AUTO;
    if (!plan_inner(plan, &order, error))
        return false;
    size_t bytes = plan->strategy.explain_only ? 0 : (size_t)stack_bytes(&closure->sparse.job);
    closure->matrix = arena_array(&plan->arena, bytes, 1);
    closure->whole =
        closure->sparse.question == MATPOW_WHOLE ? nullptr : arena_array(&plan->arena, bytes, 1);
    return true;
}

/* With its share of compiling, and of making the copy. */
static double eliminating_seconds(const matpow_plan *plan, const Job *job)
{
    const Target *target = &plan->target;
    double n = (double)job->size,
           rate = 0.7 * term_rate(target, job) * target->processors * target->clock;
    if (3 * stack_bytes(job) > (double)target->memory || !target->compiles)
        return INFINITY;
    return n * n * n / rate + host_seconds(plan, 3 * stack_bytes(job)) + 1e-3;
}

static bool prefers_searches(matpow_plan *plan, const SparseJob *sparse)
{
    double searching = searching_seconds(sparse, host_threads(plan)),
           eliminating = eliminating_seconds(plan, &sparse->job);
    if (isfinite(eliminating))
        plan->routes = format_text(
            &plan->arena, "searches on the host would take %s, and dense elimination %s",
            format_seconds(&plan->arena, searching), format_seconds(&plan->arena, eliminating));
    return searching < eliminating;
}

static bool prefers_solving(const SparseJob *sparse)
{
    int64_t n = sparse->job.size;
    return n > LARGEST_ALWAYS_DENSE && (n > LARGEST_EVER_DENSE || 64 * sparse->width < n);
}

static bool choose_route(matpow_plan *plan, Closure *closure, Error *error)
{
    const SparseJob *sparse = &closure->sparse;
    const Semiring *semiring = sparse->job.semiring;
    bool only_steps = plan->strategy.method == MATPOW_STEP;
    bool may_step = only_steps || (plan->strategy.method == MATPOW_AUTO && !plan->strategy.kernel);
    plan->report.method = "step";
    if (semiring->is.selective && may_step && (only_steps || prefers_searches(plan, sparse))) {
        plan->report.choice = "search";
        plan->report.seconds.predicted = searching_seconds(sparse, host_threads(plan));
        closure->searches = new_searches(&plan->arena, sparse, host_threads(plan));
        return true;
    }
    if (has_vectors(sparse)) {
        closure->graph = new_graph(&plan->arena, sparse);
        closure->reach = new_reach(&plan->arena, sparse->job.size);
    }
    bool solvable = has_vectors(sparse) && !semiring->is.selective && may_step;
    if (solvable && semiring->modulus && sparse->job.size > LARGEST_EVER_DENSE)
        return fail(
            error, MATPOW_NO_RESOURCE,
            "a closure with a modulus is dense, and part of one is found only up to %d nodes",
            LARGEST_EVER_DENSE);
    closure->solves = solvable && !semiring->modulus && (only_steps || prefers_solving(sparse));
    if (only_steps && !closure->solves)
        return fail(
            error, MATPOW_USAGE,
            "in this semiring, only rows or columns of a closure of floats can be found by steps");
    if (!closure->solves)
        return plan_copy(plan, closure, error);
    plan->report.choice = "solve";
    plan->routes = "the series is summed on the host, or if it is slow to settle, the nodes are "
                   "eliminated one by one";
    return true;
}

static bool build(matpow_plan *plan, Error *error)
{
    Arena *arena = &plan->arena;
    const matpow_sparse_job *request = &plan->order.job;
    Closure *closure = plan->state = NEW(arena, Closure, 1);
    const Semiring *semiring =
        find_semiring(arena, request->power.semiring, request->power.modulus, error);
    if (!semiring)
        return false;
    if (!semiring->star && !semiring->modulus)
        return fail(error, MATPOW_USAGE,
                    "1 + a + a a + ... has no known sum in this semiring, whose add is not always "
                    "a or b; a sum of powers up to some K can be had");
    if (plan->order.dense)
        return (closure->dense = new_dense_closure(plan, error));
    const SparseJob *sparse = &closure->sparse;
    return make_sparse_job(arena, request, &closure->sparse, error) &&
           check_host_memory(arena,
                             result_values(sparse) * type_facts(sparse->job.type)->bytes +
                                 80.0 * sparse->job.size + 20.0 * request->edges,
                             error) &&
           choose_route(plan, closure, error);
}

/* Nodes that the vectors do not reach lose their edges, and with them any cycle or singularity. */
static bool close_copy(matpow_plan *plan, const Closure *closure, Data data, Outcome *outcome,
                       Error *error)
{
    const SparseJob *sparse = &closure->sparse;
    const Job *job = &sparse->job;
    Pattern pattern = sparse->pattern;
    densify(sparse, data.entries, job->size, closure->matrix);
    for (int64_t edge = 0; edge < pattern.edges && has_vectors(sparse); edge++)
        if (!closure->reach.has[pattern.rows[edge]] || !closure->reach.has[pattern.columns[edge]])
            set_scalar(closure->matrix, job->type,
                       pattern.rows[edge] * job->size + pattern.columns[edge], job->semiring->zero);
    void *whole = closure->whole ? closure->whole : data.output;
    return run_inner(plan, plan->inner, (Data){closure->matrix, nullptr, whole}, outcome, error) &&
           answer_question(sparse, whole, data.vectors, data.output, error);
}

/* The series gets a short try first. Before a dense copy, neither way gets longer than that would
 * take. A term of elimination costs many of a sweep, and so does one of an interpreted formula. */
static Verdict try_solving(Arena *arena, const Equations *equations, bool last_resort,
                           int64_t *steps, Error *error)
{
    enum { QUICK_SWEEPS = 400, SLOWER = 30, DENSE_IS_QUICKER = 80 };
    if (setjmp(arena->escape))
        return (void)out_of_memory(error), FAILED;
    double n = (double)equations->graph->nodes, sweep = n + (double)equations->graph->edges;
    double patience = (equations->sparse->job.semiring->is.arithmetic ? 1e10 : 1e10 / SLOWER) +
                      10 * QUICK_SWEEPS * sweep;
    patience = last_resort ? patience : fmin(patience, n * n * n / DENSE_IS_QUICKER);
    Verdict verdict =
        sum_series(arena, equations, fmin(QUICK_SWEEPS * sweep, patience), steps, error);
    if (verdict == GAVE_UP)
        verdict = eliminate_nodes(arena, equations, patience / SLOWER, error);
    if (verdict == GAVE_UP && patience > QUICK_SWEEPS * sweep)
        verdict = sum_series(arena, equations, patience, steps, error);
    return verdict;
}

static bool solve(matpow_plan *plan, Closure *closure, Data data, Outcome *outcome, Error *error)
{
    const SparseJob *sparse = &closure->sparse;
    const Job *job = &sparse->job;
    bool last_resort = plan->strategy.method == MATPOW_STEP || job->size > LARGEST_EVER_DENSE;
    Equations equations = {sparse, &closure->graph, &closure->reach, data, plan->context->watcher};
    Arena arena = {};
    double start = now();
    load_weights(&closure->graph, data.entries);
    Verdict verdict = try_solving(&arena, &equations, last_resort, &outcome->steps, error);
    arena_free(&arena);
    outcome->compute_seconds += now() - start;
    size_t count = (size_t)result_values(sparse);
    if (verdict != GAVE_UP)
        return verdict == SOLVED && check_result(job, data.output, count, error);
    if (last_resort)
        return fail(error, MATPOW_NO_RESOURCE,
                    "the series diverges or settles too slowly, and sparse elimination would be "
                    "too long or not safe; the method 'square' eliminates a dense copy");
    closure->solves = !plan_copy(plan, closure, error);
    return !closure->solves && close_copy(plan, closure, data, outcome, error);
}

typedef struct {
    Searches *searches;
    Quest quest;
} Searching;

static bool search(void *work, Error *error)
{
    Searching *searching = work;
    return run_searches(searching->searches, &searching->quest, error);
}

static bool follow_route(matpow_plan *plan, Closure *closure, Data data, Outcome *outcome,
                         Error *error)
{
    const SparseJob *sparse = &closure->sparse;
    if (closure->searches) {
        Searching searching = {closure->searches, {data, &sparse->job, 0, plan->context->watcher}};
        outcome->steps += vector_count(sparse); /* each goes over the edges about once */
        return repeat_on_host(plan, search, &searching, outcome, error);
    }
    if (has_vectors(sparse))
        find_reach(&closure->graph, sparse, data.entries, data.vectors, &closure->reach);
    return closure->solves ? solve(plan, closure, data, outcome, error)
                           : close_copy(plan, closure, data, outcome, error);
}

static bool run_sparse(matpow_plan *plan, Closure *closure, Data data, Outcome *outcome,
                       Error *error)
{
    const SparseJob *sparse = &closure->sparse;
    return check_weights(sparse, data.entries, error) &&
           check_vectors(sparse, data.vectors, error) &&
           follow_route(plan, closure, data, outcome, error) &&
           check_sparse_gaps(sparse, data, error);
}

/* What the values turn out to be may call for an inner plan, which later runs then keep. */
static bool run(matpow_plan *plan, Data data, Outcome *outcome, Error *error)
{
    Closure *closure = plan->state;
    if (setjmp(plan->arena.escape))
        return out_of_memory(error);
    return closure->dense
               ? run_dense_closure(plan, closure->dense, data.entries, data.output, outcome, error)
               : run_sparse(plan, closure, data, outcome, error);
}

const Kind closure_kind = {build, run};
