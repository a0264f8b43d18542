/* Negative powers: the inverse, and then an inner plan that raises it. Floats are inverted in f64
 * whatever their type. */
#include "run/inverse/inverse.h"

#include <string.h>

#include "device/machine.h"

typedef struct {
    Job job;          /* of the stack, in the order's type */
    SparseJob sparse; /* if the order is not dense */
    Inverter *inverter;
    void *matrix;         /* a copy of the input that is dense, and f64 or reduced */
    void *inverse, *wide; /* in the order's type, and on its way to f32 */
    void *powers;         /* whole, where the question is about a part */
} Inverse;

static bool is_only_inverted(const matpow_power_job *job)
{
    return job->exponent_count == 1 && job->exponents[0] == 1 && job->series == MATPOW_POWER;
}

static bool plan_power(matpow_plan *plan, Error *error)
{
    Order order = {{plan->order.job.power}, .dense = true, .doubled = plan->order.doubled};
    order.job.power.inverse = false;
    return is_only_inverted(&order.job.power) || plan_inner(plan, &order, error);
}

static bool build(matpow_plan *plan, Error *error)
{
    Arena *arena = &plan->arena;
    const Order *order = &plan->order;
    Type type = order->job.power.type;
    Inverse *inverse = plan->state = NEW(arena, Inverse, 1);
    if (plan->strategy.method == MATPOW_STEP)
        return fail(error, MATPOW_USAGE, "an inverse is dense, so its powers cannot step");
    if (!make_stack_job(plan, type, &inverse->job, error) ||
        (!order->dense && !make_sparse_job(arena, &order->job, &inverse->sparse, error)))
        return false;
    plan->report.method = "square", plan->report.choice = "host";
    plan->routes = type == MATPOW_I64
                       ? "the inverse is found on the host, by elimination"
                       : "the inverse is found by elimination with partial pivoting, in f64";
    if ((type != MATPOW_I64 && !(inverse->inverter = new_inverter(plan, error))) ||
        !plan_power(plan, error))
        return false;
    size_t bytes = plan->strategy.explain_only ? 0 : (size_t)stack_bytes(&inverse->job);
    inverse->matrix = arena_array(arena, order->dense && type == MATPOW_F64 ? 0 : bytes,
                                  type == MATPOW_F32 ? 2 : 1);
    inverse->inverse = arena_array(arena, bytes, 1);
    inverse->wide = type == MATPOW_F32 ? arena_array(arena, bytes, 2) : nullptr;
    if (order->job.question != MATPOW_WHOLE)
        inverse->powers = arena_array(arena, bytes, order->job.power.exponent_count);
    return true;
}

/* The input as the inverters take it. */
static const void *prepare(const Inverse *inverse, bool dense, const void *entries, size_t count)
{
    const Job *job = &inverse->job;
    if (!dense) {
        void *matrix = inverse->wide ? inverse->wide : inverse->matrix;
        densify(&inverse->sparse, entries, job->size, matrix);
        entries = matrix;
    }
    for (size_t i = 0; i < count && job->type == MATPOW_F32; i++)
        ((double *)inverse->matrix)[i] = ((const float *)entries)[i];
    for (size_t i = 0; i < count && job->type == MATPOW_I64; i++)
        ((int64_t *)inverse->matrix)[i] =
            residue(((const int64_t *)entries)[i], job->semiring->modulus);
    return job->type == MATPOW_F64 ? entries : inverse->matrix;
}

static bool invert(matpow_plan *plan, const void *entries, void *result, Outcome *outcome,
                   Error *error)
{
    const Inverse *inverse = plan->state;
    const Job *job = &inverse->job;
    size_t count = job->count * job->size * job->size;
    const void *input = prepare(inverse, plan->order.dense, entries, count);
    if (job->type == MATPOW_I64) {
        double start = now();
        bool done = invert_residues(job, inverse->matrix, result, plan->context->watcher, error);
        outcome->compute_seconds += now() - start;
        return done;
    }
    if (!run_inverter(plan, inverse->inverter, input, inverse->wide ? inverse->wide : result,
                      outcome, error))
        return false;
    for (size_t i = 0; i < count && inverse->wide; i++)
        ((float *)result)[i] = (float)((const double *)inverse->wide)[i];
    return !inverse->wide || check_result(job, result, count, error);
}

static bool check_input(const matpow_plan *plan, Data data, Error *error)
{
    const Inverse *inverse = plan->state;
    const Job *job = &inverse->job;
    return plan->order.dense
               ? check_stack(job->semiring, data.entries, job->type, job->size, job->count, error)
               : check_weights(&inverse->sparse, data.entries, error) &&
                     check_vectors(&inverse->sparse, data.vectors, error);
}

static bool run(matpow_plan *plan, Data data, Outcome *outcome, Error *error)
{
    const Inverse *inverse = plan->state;
    char *whole = inverse->powers ? inverse->powers : data.output;
    if (!check_input(plan, data, error) ||
        !invert(plan, data.entries, plan->inner ? inverse->inverse : whole, outcome, error) ||
        (plan->inner &&
         !run_inner(plan, plan->inner, (Data){inverse->inverse, nullptr, whole}, outcome, error)))
        return false;
    for (int i = 0; inverse->powers && i < plan->order.job.power.exponent_count; i++) {
        size_t bytes =
            (size_t)result_values(&inverse->sparse) * type_facts(inverse->job.type)->bytes;
        if (!answer_question(&inverse->sparse, whole + i * (size_t)stack_bytes(&inverse->job),
                             data.vectors, (char *)data.output + i * bytes, error))
            return false;
    }
    return true;
}

const void *last_inverse(const matpow_plan *plan, const void *output)
{
    const Inverse *inverse = plan->state;
    return plan->inner ? inverse->inverse : inverse->powers ? inverse->powers : output;
}

const Kind inverse_kind = {build, run};
