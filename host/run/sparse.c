/* Planning A^K of a sparse matrix: by steps, by squaring a dense copy, or A^m by steps and then its
 * power by squaring. */
#include "run/sparse.h"

#include <math.h>
#include <string.h>

#include "base/integers.h"

bool check_edges(Pattern pattern, Error *error)
{
    int64_t first = pattern.edges;
#pragma omp parallel for reduction(min : first) if (pattern.edges > 1 << 20)
    for (int64_t edge = 0; edge < pattern.edges; edge++)
        if ((uint32_t)pattern.rows[edge] >= pattern.nodes ||
            (uint32_t)pattern.columns[edge] >= pattern.nodes)
            first = smaller(first, edge);
    return first == pattern.edges ||
           fail(error, MATPOW_BAD_INPUT, "edge %lld leaves the graph", (long long)first + 1);
}

bool make_sparse_job(Arena *arena, const matpow_sparse_job *request, SparseJob *job, Error *error)
{
    int64_t nodes = request->power.size;
    matpow_power_job scalar = request->power; /* its size is checked here, as it may be huge */
    scalar.size = smaller(nodes, 1), scalar.strategy.method = MATPOW_AUTO;
    *job = (SparseJob){.pattern = {nodes, request->edges, request->from, request->to},
                       request->question,
                       request->width};
    if (!make_job(arena, &scalar, &job->job, error))
        return false;
    job->job.size = nodes;
    if (nodes > INT32_MAX || job->job.count > 1 || request->edges < 0 ||
        request->question > MATPOW_DIAGONAL ||
        (has_vectors(job) && (request->width < 1 || request->width > INT32_MAX)))
        return fail(
            error, MATPOW_USAGE,
            "a sparse job is one matrix of at most %d rows, and at least one vector if it has any",
            INT32_MAX);
    return check_edges(job->pattern, error);
}

static matpow_power_job dense_request(const matpow_plan *plan, const uint64_t *exponents)
{
    matpow_power_job request = plan->order.job.power;
    request.exponents = exponents;
    request.strategy.method = MATPOW_AUTO;
    return request;
}

/* A step costs the same each time, and a squaring doubles the exponent for the price of many, so a
 * middling K is best begun by steps. Returns how many, a divisor of K, or 0. */
static uint64_t steps_before_squaring(Arena *arena, const Sparse *sparse, double stepping,
                                      double squaring)
{
    const Job *job = &sparse->job.job;
    uint64_t k = job->exponents[0], best = 0;
    if (sparse->job.question != MATPOW_WHOLE || job->exponent_count > 1 || job->sums ||
        !isfinite(stepping + squaring))
        return 0;
    double least = 0.9 * fmin(stepping, squaring);
    for (uint64_t m = 2; m <= 64 && m < k; m++) {
        uint64_t rest = k / m;
        Schedule schedule = make_schedule(arena, &rest, 1, false);
        double seconds = stepping * (double)m / (double)k + squaring *
                                                                (product_count(&schedule) + 0.25) /
                                                                product_count(&job->schedule);
        if (k % m == 0 && seconds < least)
            least = seconds, best = m;
    }
    return best;
}

static bool adopt_dense(matpow_plan *plan, Power *power, Error *error)
{
    Sparse *sparse = plan->sparse;
    size_t bytes = (size_t)stack_bytes(&power->job);
    if (!plan->strategy.explain_only) {
        sparse->dense = arena_array(&plan->arena, bytes, 1);
        if (sparse->job.question != MATPOW_WHOLE || power->job.size > sparse->job.job.size)
            sparse->powers = arena_array(&plan->arena, bytes, power->job.exponent_count);
    }
    return adopt_power(plan, power, error);
}

static bool adopt_mixed(matpow_plan *plan, uint64_t steps, Error *error)
{
    Sparse *sparse = plan->sparse;
    uint64_t *exponents = NEW(&plan->arena, uint64_t, 2);
    exponents[0] = steps, exponents[1] = sparse->job.job.exponents[0] / steps;
    sparse->stepping.job.job.exponents = exponents;
    sparse->stepping.panels = sketch_panels(plan, &sparse->stepping.job);
    matpow_power_job request = dense_request(plan, exponents + 1);
    Power *power = sketch_power(plan, &request, error);
    if (!power || !adopt_dense(plan, power, error) || !adopt_panels(plan, &sparse->stepping, error))
        return false;
    plan->report.method = "mixed";
    add_note(plan,
             format_text(&plan->arena,
                         "The power %llu is made by sparse steps, and then raised by squaring.",
                         (unsigned long long)steps));
    return true;
}

static bool adopt_steps(matpow_plan *plan, Error *error)
{
    Stepping *stepping = &plan->sparse->stepping;
    plan->report.method = "step", plan->report.choice = "panel";
    return can_step(plan, stepping->panels, error) && adopt_panels(plan, stepping, error);
}

static bool has_empty_row(Arena *arena, Pattern pattern)
{
    bool *filled = NEW(arena, bool, pattern.nodes);
    for (int64_t edge = 0; edge < pattern.edges; edge++)
        filled[pattern.rows[edge]] = true;
    return memchr(filled, false, pattern.nodes);
}

static bool choose_route(matpow_plan *plan, Error *error)
{
    Sparse *sparse = plan->sparse;
    const char *kernel = plan->strategy.kernel;
    bool only_steps =
        plan->strategy.method == MATPOW_STEP || (kernel && strcmp(kernel, "panel") == 0);
    bool only_squares = !only_steps && (plan->strategy.method == MATPOW_SQUARE || kernel);
    matpow_power_job request = dense_request(plan, sparse->job.job.exponents);
    bool sink = sparse->job.job.rescale && has_empty_row(&plan->arena, sparse->job.pattern);
    request.size += sink;
    Power *power =
        only_steps ? nullptr : sketch_power(plan, &request, only_squares ? error : &(Error){});
    if (only_squares)
        return power && adopt_dense(plan, power, error);
    sparse->stepping = (Stepping){sparse->job, sketch_panels(plan, &sparse->job)};
    double stepping = stepping_seconds(sparse->stepping.panels),
           squaring = squaring_seconds(plan, power);
    if (!power)
        return adopt_steps(plan, error);
    explain_routes(plan, stepping, squaring);
    double all_steps =
        sparse->stepping.panels.obstacle ? INFINITY : sparse->stepping.panels.program->seconds;
    bool room_for_both =
        program_bytes(power->chosen->program) + program_bytes(sparse->stepping.panels.program) <
        (double)plan->target.memory;
    uint64_t first = room_for_both && !sink
                         ? steps_before_squaring(&plan->arena, sparse, all_steps, squaring)
                         : 0;
    if (first)
        return adopt_mixed(plan, first, error);
    return prefers_steps(stepping, squaring) ? adopt_steps(plan, error)
                                             : adopt_dense(plan, power, error);
}

bool build_sparse(matpow_plan *plan, Error *error)
{
    const matpow_sparse_job *request = &plan->order.job;
    Sparse *sparse = plan->sparse = NEW(&plan->arena, Sparse, 1);
    if (!make_sparse_job(&plan->arena, request, &sparse->job, error))
        return false;
    const Job *job = &sparse->job.job;
    double bytes = result_values(&sparse->job) * job->exponent_count * type_facts(job->type)->bytes;
    if (!check_host_memory(&plan->arena, bytes + 150.0 * job->size + 20.0 * request->edges, error))
        return false;
    sparse->sums = NEW(&plan->arena, double, 2 * job->size * job->rescale);
    return choose_route(plan, error);
}
