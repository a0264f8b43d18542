/* Weighing the panel program against squaring, running it, and the host's small services around it.
 */
#include <math.h>
#include <string.h>

#include "run/sparse.h"

Panels sketch_panels(matpow_plan *plan, const SparseJob *job)
{
    Panels panels = plan_panels(&plan->arena, &plan->target, job);
    if (!panels.obstacle)
        panels.obstacle = target_obstacle(panels.program);
    return panels;
}

bool can_step(const matpow_plan *plan, Panels panels, Error *error)
{
    bool too_large = program_bytes(panels.program) > (double)plan->target.memory;
    return !panels.obstacle ||
           fail(error, too_large ? MATPOW_NO_RESOURCE : MATPOW_USAGE, "%s: %s",
                too_large ? "not enough memory for this job" : "sparse steps cannot do this job",
                panels.obstacle);
}

/* Steps do not rescale as they go, so a long chain of them must win by far. */
double stepping_seconds(Panels panels)
{
    return panels.obstacle ? INFINITY
                           : panels.program->seconds *
                                 (panels.program->stretches[0].steps > MOST_UNSCALED ? 10 : 1);
}

double squaring_seconds(const matpow_plan *plan, const Power *power)
{
    return power
               ? power->chosen->program->seconds + host_seconds(plan, 2 * stack_bytes(&power->job))
               : INFINITY;
}

/* Squaring's time is the better known of the two, and it may stop early. */
bool prefers_steps(double stepping, double squaring)
{
    return 1.5 * stepping < squaring;
}

void explain_routes(matpow_plan *plan, double stepping, double squaring)
{
    if (isfinite(stepping + squaring))
        plan->routes = format_text(&plan->arena, "sparse steps would take %s, and squaring %s",
                                   format_seconds(&plan->arena, stepping),
                                   format_seconds(&plan->arena, squaring));
}

double host_seconds(const matpow_plan *plan, double bytes)
{
    return bytes / (plan->target.gpu ? 2e9 : 8e9);
}

bool adopt_panels(matpow_plan *plan, Stepping *stepping, Error *error)
{
    const Program *program = stepping->panels.program;
    stepping->executor = free_executor(plan);
    if (!plan->strategy.explain_only)
        stepping->input =
            arena_array(&plan->arena, (size_t)program->buffers[BUFFER_INPUT].bytes, 1);
    return adopt_program(plan, program, error);
}

static void load_weights(const Stepping *stepping, const void *weights, void *entries)
{
    const Job *job = &stepping->job.job;
    const Slices *slices = &stepping->panels.slices;
    fill_scalars(entries, job->type, slices->entries, job->semiring->zero);
    for (int64_t edge = 0; edge < stepping->job.pattern.edges; edge++)
        set_scalar(entries, job->type, slices->entry_of[edge], weight_at(job, weights, edge));
}

bool run_panels(const Stepping *stepping, const void *weights, const void *vectors, void *output,
                Outcome *outcome, Error *error)
{
    const Job *job = &stepping->job.job;
    size_t values = (size_t)vector_values(&stepping->job),
           bytes = values * type_facts(job->type)->bytes;
    Arrays arrays = whole_arrays(stepping->panels.program, stepping->input, output);
    if (stepping->weights_loaded && values)
        arrays.input_bytes = bytes;
    else
        load_weights(stepping, weights, (char *)stepping->input + bytes);
    if (values)
        memcpy(stepping->input, vectors, bytes);
    for (size_t i = 0; i < values && job->type == MATPOW_I64; i++)
        set_scalar(stepping->input, job->type, i, get_scalar(vectors, domain_of(job), i));
    return execute(stepping->executor, arrays, outcome, error);
}

void densify(const SparseJob *sparse, const void *weights, int64_t side, void *matrix)
{
    const Job *job = &sparse->job;
    Pattern pattern = sparse->pattern;
    fill_scalars(matrix, job->type, side * side, job->semiring->zero);
    for (int64_t edge = 0; edge < pattern.edges; edge++)
        add_to_entry(job->semiring, matrix, job->type,
                     pattern.rows[edge] * side + pattern.columns[edge],
                     weight_at(job, weights, edge), job->semiring->one);
}
