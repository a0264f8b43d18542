/* Planning a random walk: all of G^K, by squaring or by panels, or x G^K alone by sparse steps. */
#include <math.h>
#include <string.h>

#include "base/integers.h"
#include "run/batch.h"
#include "run/classes.h"
#include "run/hub.h"
#include "run/transitions.h"

enum { ALWAYS_WHOLE = 2048, MOST_SPARSE_STEPS = 1000000000 };

static Pattern pattern_of(const matpow_walk_job *job)
{
    return (Pattern){job->nodes, job->edges, job->from, job->to};
}

static bool check_job(Arena *arena, const matpow_walk_job *job, Error *error)
{
    if (job->nodes < 1 || job->nodes >= INT32_MAX || job->edges < 0)
        return fail(error, MATPOW_USAGE, "a walk needs from 1 to %d nodes", INT32_MAX - 1);
    if (!(job->damping >= 0 && job->damping <= 1))
        return fail(error, MATPOW_USAGE, "the damping must be from 0 to 1");
    if (!(job->tolerance >= 0) || (job->type != MATPOW_F64 && job->type != MATPOW_F32))
        return fail(error, MATPOW_USAGE,
                    "a walk needs a tolerance that is not negative, and f32 or f64");
    if (job->queries < 0 || (job->queries > 1 && job->whole))
        return fail(error, MATPOW_USAGE, "a whole walk has one query");
    if (job->row_count &&
        !(job->whole && (job->steps || job->tolerance > 0) && job->first_row >= 0 &&
          job->row_count > 0 && job->row_count < job->nodes &&
          job->first_row <= job->nodes - job->row_count))
        return fail(error, MATPOW_USAGE,
                    "rows are some, and not all, of a whole walk that takes a step");
    return check_host_memory(arena, 84.0 * job->nodes + (job->weighted ? 24.0 : 8.0) * job->edges,
                             error) &&
           check_edges(pattern_of(job), error);
}

static Walk *new_walk(Arena *arena, const matpow_walk_job *job)
{
    Walk *walk = NEW(arena, Walk, 1);
    *walk = (Walk){*job, gather_in_edges(arena, pattern_of(job))};
    walk->job.queries = larger(job->queries, 1);
    double **vectors[] = {&walk->start, &walk->restart, &walk->gains, &walk->spare, &walk->next};
    for (int i = 0; i < LENGTH(vectors); i++)
        *vectors[i] = NEW(arena, double, job->nodes);
    if (job->weighted) {
        walk->probabilities = NEW(arena, double, job->edges);
        walk->leaving = NEW(arena, long double, job->nodes);
        walk->cursors = NEW(arena, int64_t, job->nodes);
    } else {
        set_unweighted_gains(walk);
    }
    if (job->damping == 1)
        walk->classes = new_classes(arena, &walk->graph);
    return walk;
}

/* The ways to make G^K that the strategy allows and the device can take, with their times. */
typedef struct {
    Power *power;
    double squaring, stepping;
    Error obstacle;
} Whole;

static bool is_forced(const matpow_plan *plan, const char *kernel)
{
    return plan->strategy.kernel && strcmp(plan->strategy.kernel, kernel) == 0;
}

/* The rows of G^K that fit at once: all, or a window that leaves room for its copies. */
static int64_t rows_that_fit(const matpow_plan *plan)
{
    enum { COPIES = 6, LARGEST_WINDOW = 256 << 20 };
    const matpow_walk_job *job = &plan->walk->job;
    double room = fmin((double)plan->target.memory, (double)matpow_host_memory());
    double row = (job->nodes + 1.0) * type_facts(job->type)->bytes;
    if (!job->whole || (!job->row_count && row * job->nodes < 0.75 * room))
        return job->nodes;
    int64_t fit = larger(1, (int64_t)(fmin(room / COPIES, LARGEST_WINDOW) / row));
    int64_t rows = job->row_count ? job->row_count : larger(1, job->nodes - 1);
    return divide_up(rows, divide_up(rows, fit));
}

static double sketch_hub(matpow_plan *plan, uint64_t k, Error *obstacle)
{
    Walk *walk = plan->walk;
    int64_t rows = rows_that_fit(plan);
    Pattern pattern = hub_pattern(&plan->arena, &walk->graph);
    matpow_sparse_job request = {{pattern.nodes, 1, &k, 1, walk->job.type},
                                 pattern.edges,
                                 pattern.rows,
                                 pattern.columns,
                                 rows < walk->job.nodes ? MATPOW_ROWS : MATPOW_WHOLE,
                                 rows};
    if (!make_sparse_job(&plan->arena, &request, &walk->stepping.job, obstacle))
        return INFINITY;
    walk->stepping.panels = sketch_panels(plan, &walk->stepping.job);
    if (!can_step(plan, walk->stepping.panels, obstacle))
        return INFINITY;
    return stepping_seconds(walk->stepping.panels) * divide_up(walk->job.nodes, rows) +
           host_seconds(plan, stack_bytes(&walk->whole));
}

static Whole sketch_whole(matpow_plan *plan)
{
    Walk *walk = plan->walk;
    uint64_t k = walk->job.tolerance > 0 ? most_steps(&walk->job) : walk->job.steps;
    matpow_power_job request = {walk->job.nodes, 1, &k, 1, walk->job.type};
    bool only_steps =
        plan->strategy.method == MATPOW_STEP || is_forced(plan, "panel") || walk->job.row_count;
    bool only_squares =
        !only_steps && (plan->strategy.method == MATPOW_SQUARE || plan->strategy.kernel);
    Whole whole = {.squaring = INFINITY, .stepping = INFINITY};
    if (!make_job(&plan->arena, &request, &walk->whole, &whole.obstacle) ||
        (!walk->job.whole &&
         !check_host_memory(&plan->arena, stack_bytes(&walk->whole), &whole.obstacle)))
        return whole;
    if (!only_steps || k == 0)
        whole.power = sketch_power(plan, &request, &whole.obstacle);
    whole.squaring = squaring_seconds(plan, whole.power);
    if (!only_squares && k > 0)
        whole.stepping = sketch_hub(plan, most_steps(&walk->job), &whole.obstacle);
    return whole;
}

static bool adopt_stepping(matpow_plan *plan, Route route, Error *error)
{
    Walk *walk = plan->walk;
    walk->route = route;
    walk->hub_weights = NEW(&plan->arena, double, walk->stepping.job.pattern.edges);
    plan->report.method = "step", plan->report.choice = "panel";
    return adopt_panels(plan, &walk->stepping, error);
}

/* A batch cannot stop early, so for a tolerance it takes the steps that the damping makes sure of.
 * Returns the time for all the queries. */
static double sketch_batch(matpow_plan *plan)
{
    enum { MOST_BYTES = 64 << 20 };
    Walk *walk = plan->walk;
    const matpow_walk_job *job = &walk->job;
    uint64_t k = most_steps(job);
    if (job->tolerance > 0)
        k = (uint64_t)fmin((double)k, 2 + fabs(log(settled_change(job) / 2) / log(job->damping)));
    int64_t width = smaller(job->queries, larger(16, MOST_BYTES / sizeof(double) / job->nodes));
    Pattern pattern = batch_pattern(&plan->arena, &walk->graph);
    matpow_sparse_job request = {{pattern.nodes, 1, &k, 1, job->type},
                                 pattern.edges,
                                 pattern.rows,
                                 pattern.columns,
                                 MATPOW_ROWS,
                                 width};
    if (k == 0 || !make_sparse_job(&plan->arena, &request, &walk->stepping.job, &(Error){}))
        return INFINITY;
    walk->stepping.job.restarts = true;
    walk->stepping.panels = sketch_panels(plan, &walk->stepping.job);
    return stepping_seconds(walk->stepping.panels) * divide_up(job->queries, width);
}

static bool adopt_whole(matpow_plan *plan, const Whole *whole, Error *error)
{
    Walk *walk = plan->walk;
    if (!isfinite(fmin(whole->squaring, whole->stepping)))
        return fail(error, whole->obstacle.status, "%s", whole->obstacle.message);
    explain_routes(plan, whole->stepping, whole->squaring);
    if (!prefers_steps(whole->stepping, whole->squaring))
        return adopt_power(plan, whole->power, error);
    return adopt_stepping(plan, has_vectors(&walk->stepping.job) ? BY_WINDOWS : BY_PANELS, error);
}

static bool adopt_steps(matpow_plan *plan, const Program *program, Error *error)
{
    Arena *arena = &plan->arena;
    if (most_steps(&plan->walk->job) > MOST_SPARSE_STEPS)
        return fail(error, MATPOW_USAGE, "a walk by sparse steps takes at most %d of them",
                    MOST_SPARSE_STEPS);
    if (program_bytes(program) > (double)plan->target.memory)
        return fail(error, MATPOW_NO_RESOURCE,
                    "not enough memory for this walk: it needs %s, and there is %s",
                    format_bytes(arena, program_bytes(program)),
                    format_bytes(arena, (double)plan->target.memory));
    plan->report.method = plan->report.choice = "step";
    plan->walk->route = plan->target.compiles ? BY_STEPS : BY_HOST;
    if (plan->target.compiles)
        return adopt_program(plan, program, error);
    add_note(plan, "There is no C compiler, so the walk takes plain steps, slowly.");
    return adopt_program(plan, new_program(arena, &plan->target, 0, 0), error);
}

/* G^K gives the saturation, so it is made whenever it is cheap, and otherwise when it is the
 * quicker way to x_K. */
static bool choose_route(matpow_plan *plan, Error *error)
{
    const matpow_walk_job *job = &plan->walk->job;
    bool vector_only = is_forced(plan, "step") && !job->whole;
    bool batch = job->queries > 1 && plan->strategy.method != MATPOW_SQUARE;
    if (job->whole || (!vector_only && !batch &&
                       (plan->strategy.kernel || plan->strategy.method == MATPOW_SQUARE))) {
        Whole whole = sketch_whole(plan);
        return adopt_whole(plan, &whole, error);
    }
    plan->walk->steps = plan_steps(&plan->arena, &plan->target, job, &plan->walk->graph,
                                   find_semiring(&plan->arena, nullptr, 0, error));
    const Program *steps = plan->walk->steps.program;
    if (batch && !vector_only && (job->tolerance == 0 || job->damping < 1) &&
        sketch_batch(plan) < (is_forced(plan, "panel") ? INFINITY : steps->seconds * job->queries))
        return adopt_stepping(plan, BY_BATCH, error);
    bool small = job->nodes <= ALWAYS_WHOLE,
         endless = steps->seconds > 0.1 || most_steps(job) > MOST_SPARSE_STEPS;
    double moving =
        host_seconds(plan, (double)job->nodes * job->nodes * type_facts(job->type)->bytes);
    bool wanted = !job->has_start && !batch && (small || (plan->target.gpu && moving < 1));
    if (vector_only || job->tolerance > 0 ||
        !(wanted || (endless && most_steps(job) > (uint64_t)job->nodes)))
        return adopt_steps(plan, steps, error);
    Whole whole = sketch_whole(plan);
    double seconds = fmin(whole.squaring, whole.stepping);
    bool cheap = seconds < (small && plan->target.compiles ? INFINITY : 1);
    return (wanted && cheap) || (endless && seconds < steps->seconds)
               ? adopt_whole(plan, &whole, error)
               : adopt_steps(plan, steps, error);
}

static void add_arrays(matpow_plan *plan)
{
    Walk *walk = plan->walk;
    const Buffer *buffers = plan->program->buffers;
    bool panels = walk->stepping.executor;
    double input = panels ? vector_values(&walk->stepping.job) * type_facts(walk->job.type)->bytes
                          : buffers[BUFFER_INPUT].bytes;
    walk->input = arena_array(&plan->arena, (size_t)input, 1);
    walk->output = arena_array(&plan->arena, (size_t)buffers[BUFFER_OUTPUT].bytes, 1);
}

static bool build_walk(matpow_plan *plan, const void *job, Error *error)
{
    if (!check_job(&plan->arena, job, error))
        return false;
    Walk *walk = plan->walk = new_walk(&plan->arena, job);
    if (!choose_route(plan, error))
        return false;
    /* A symmetric matrix is not stochastic, so a chain that must be rescaled cannot use one. */
    if (plan->program->seeks_symmetry && !walk->whole.rescale && walk->job.tolerance == 0)
        walk->roots = NEW(&plan->arena, double, 3 * walk->job.nodes);
    if (!plan->strategy.explain_only)
        add_arrays(plan);
    return true;
}

matpow_plan *matpow_plan_walk(matpow_context *context, const matpow_walk_job *job,
                              matpow_error *error)
{
    return new_plan(context, job->strategy, build_walk, job, error);
}
