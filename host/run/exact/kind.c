/* Planning exact integers, and choosing the route of each run. */
#include <math.h>
#include <stdlib.h>

#include "base/integers.h"
#include "device/machine.h"
#include "run/exact/exact.h"

static double largest_degree(Arena *arena, const Order *order)
{
    Pattern pattern = query_of(order, (Data){}).pattern;
    if (order->dense)
        return (double)pattern.nodes;
    int64_t *degrees = NEW(arena, int64_t, pattern.nodes), largest = 1;
    for (int64_t edge = 0; edge < pattern.edges; edge++)
        largest = larger(largest, ++degrees[pattern.rows[edge]]);
    return (double)largest;
}

static bool build(matpow_plan *plan, Error *error)
{
    Arena *arena = &plan->arena;
    Exact *exact = plan->state = NEW(arena, Exact, 1);
    exact->floats = plan_variant(plan, plan->order, MATPOW_F64, nullptr, 0, error);
    plan->routes = "floats while nothing can be rounded; past that, primes or long integers";
    if (!exact->floats || plan->strategy.explain_only)
        return exact->floats;
    exact->entries = NEW(arena, double, order_entries(&plan->order));
    exact->vectors = NEW(arena, double, order_vectors(&plan->order));
    exact->degree = largest_degree(arena, &plan->order);
    return true;
}

/* With negative entries, terms may cancel, and a bound from below shows nothing. */
static bool may_fit(const Work *work)
{
    return work->negative || check_length(work, work->bits.least);
}

static double host_seconds(const Work *work)
{
    return fmin(recurrence_seconds(work), fmin(squares_seconds(work), steps_seconds(work)));
}

static bool needs_measuring(const Work *work)
{
    constexpr double worth_a_kernel = 0.2;
    bool is_tight = work->bits.most < 1.5 * work->bits.least + 64;
    bool is_past_primes = work->negative && work->bits.least > MOST_PRIMES * PRIME_BITS;
    return !is_tight && !is_past_primes &&
           (host_seconds(work) > worth_a_kernel || !work->longs.gmp);
}

/* Bounds are taken as late as their cost allows: most jobs end at the floats. */
static Attempt try_floats_or_measure(Work *work)
{
    survey_input(work);
    bool bound_first = work->bits.most > 53 &&
                       growth_seconds(work) < work->exact->floats->report.seconds.predicted / 8;
    if (bound_first)
        bound_growth(work, true);
    if (!may_fit(work))
        return FAILED;
    Attempt attempt = work->bits.least < 53 ? try_floats(work) : DECLINED;
    if (attempt != DECLINED)
        return attempt;
    open_longs(&work->longs, &work->arena);
    if (!bound_first && work->bits.least < 53)
        bound_growth(work, true);
    work->host_bits = work->bits.most;
    if (!may_fit(work) || (needs_measuring(work) && !measure_by_logarithms(work)))
        return FAILED;
    if (work->query.order->job.question != MATPOW_DIAGONAL) /* which leaves long entries out */
        work->host_bits = work->bits.most;
    return may_fit(work) ? DECLINED : FAILED;
}

/* Where the powers are too long to hold, vectors that they leave alone still have an answer. */
static bool take_squares_or_cycles(Work *work)
{
    Error *error = work->error, refusal = {};
    work->error = &refusal;
    bool done = take_squares(work);
    work->error = error;
    if (!done && refusal.status == MATPOW_NO_RESOURCE && work->query.data.vectors)
        done = try_steps(work, true) == DONE;
    return done || fail(error, refusal.status, "%s", refusal.message);
}

/* More steps than could ever be taken are begun only in case the values repeat. */
static bool take_steps(Work *work)
{
    const uint64_t most_steps = 1ULL << 32;
    return try_steps(work, work->query.last > most_steps) == DONE ||
           fail(work->error, MATPOW_NO_RESOURCE,
                "not enough memory to square a matrix of long integers, "
                "which floats or a modulus would avoid");
}

static bool run_on_host(Work *work)
{
    matpow_method method = work->query.order->job.power.strategy.method;
    double squares = squares_seconds(work), recurrence = recurrence_seconds(work), start = now();
    double squaring = fmin(squares, recurrence);
    bool steps = isinf(squaring) || method == MATPOW_STEP ||
                 (method == MATPOW_AUTO && steps_seconds(work) < squaring);
    bool polynomials = !steps && recurrence < squares;
    list_edges(&work->arena, &work->query);
    report_route(work, &(matpow_report){steps ? "step" : "square", "long"},
                 polynomials ? "The digits come from the characteristic polynomial, on the CPU."
                             : "The digits come from long integers, on the CPU.");
    bool done = (steps ? take_steps : polynomials ? take_recurrence : take_squares_or_cycles)(work);
    double seconds = now() - start;
    work->outcome->compute_seconds += seconds, work->exact->credit += seconds;
    return done;
}

static bool choose_route(Work *work)
{
    Error *const error = work->error; /* which a route may have replaced when it jumps */
    if (setjmp(work->arena.escape))
        return out_of_memory(error);
    if (setjmp(work->plan->arena.escape))
        return out_of_memory(error);
    if (order_vectors(work->query.order) && !work->query.data.vectors)
        return fail(work->error, MATPOW_USAGE, "this question needs vectors");
    report_route(work, &work->exact->floats->report, nullptr);
    Attempt attempt = try_floats_or_measure(work);
    if (attempt != DECLINED)
        return attempt == DONE;
    bool wants_kernels = work->plan->strategy.kernel || !work->longs.gmp;
    double rival = wants_kernels ? INFINITY : host_seconds(work);
    if (primes_seconds(work) < rival)
        attempt = try_primes(work, rival);
    return (attempt == DECLINED ? run_on_host(work) : attempt == DONE) && finish_digits(work);
}

/* The digits are left in `result`, for free(), even after a failure. */
static bool run_work(matpow_plan *plan, Data data, matpow_integers *result, Outcome *outcome,
                     Error *error)
{
    Work work = {plan,    plan->state, query_of(&plan->order, data),
                 outcome, error,       {.advise = prefer_huge_pages}};
    bool done = choose_route(&work);
    close_longs(&work.longs);
    arena_free(&work.arena);
    *result = work.digits;
    return done;
}

static bool run(matpow_plan *plan, Data data, Outcome *outcome, Error *error)
{
    matpow_integers digits;
    bool done = run_work(plan, data, &digits, outcome, error);
    free(digits.words);
    return done;
}

const Kind exact_kind = {build, run};

bool matpow_run_exact(matpow_plan *plan, const int64_t *entries, const int64_t *vectors,
                      matpow_integers *result, matpow_error *error)
{
    *result = (matpow_integers){};
    if (!begin_run(plan, plan->kind == &exact_kind ? plan : nullptr, error))
        return false;
    Outcome outcome = {};
    bool done = run_work(plan, (Data){entries, vectors}, result, &outcome, error);
    end_run(plan, &outcome);
    if (!done)
        free(result->words), *result = (matpow_integers){};
    return done;
}
