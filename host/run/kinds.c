/* From a public job to the kind of plan that carries it out. */
#include "run/kinds.h"

#include <string.h>

#include "base/integers.h"
#include "run/sparse.h"

static bool is_complex(const matpow_power_job *job)
{
    return job->type == MATPOW_C128 || job->type == MATPOW_C64;
}

/* Each kind takes away its own part of an order, and leaves the rest to those after it. */
static const Kind *kind_of(const Order *order)
{
    const matpow_power_job *job = &order->job.power;
    if (is_complex(job))
        return &complex_kind;
    if (job->inverse)
        return &inverse_kind;
    if (job->series == MATPOW_CLOSURE)
        return &closure_kind;
    if (job->type == MATPOW_I64 && !job->modulus)
        return &exact_kind;
    return order->dense ? &dense_kind : &sparse_kind;
}

static bool check_numbers(Arena *arena, const matpow_power_job *job, Error *error)
{
    if (job->type > MATPOW_C64 || job->series > MATPOW_CLOSURE)
        return fail(error, MATPOW_USAGE, "the job has no such type or series");
    if (job->modulus && job->type != MATPOW_I64)
        return fail(error, MATPOW_USAGE, "a modulus needs integers");
    const Semiring *semiring = find_semiring(arena, job->semiring, 0, error);
    if (!semiring)
        return false;
    if (!semiring->is.arithmetic && (job->type > MATPOW_F32 || job->inverse))
        return fail(
            error, MATPOW_USAGE,
            "a modulus, an inverse, exact integers and complex numbers need the real semiring");
    if (job->type == MATPOW_I64 && !job->modulus && (job->inverse || job->series == MATPOW_CLOSURE))
        return fail(error, MATPOW_USAGE, "an inverse or a closure needs floats or a modulus");
    return true;
}

/* As a job of plain numbers, which has the same limits. */
static bool check_shape(Arena *arena, const Order *order, Error *error)
{
    matpow_sparse_job plain = order->job;
    plain.power.type = MATPOW_F64, plain.power.modulus = 0, plain.power.semiring = nullptr;
    return order->dense ? make_job(arena, &plain.power, &(Job){}, error)
                        : make_sparse_job(arena, &plain, &(SparseJob){}, error);
}

static bool build_order(matpow_plan *plan, const void *order, Error *error)
{
    static const uint64_t once = 1;
    Arena *arena = &plan->arena;
    plan->order = *(const Order *)order;
    matpow_power_job *job = &plan->order.job.power;
    if (job->series == MATPOW_CLOSURE)
        job->exponents = &once, job->exponent_count = 1;
    if (!check_numbers(arena, job, error) || !check_shape(arena, &plan->order, error))
        return false;
    job->count = larger(job->count, 1);
    job->exponents = memcpy(NEW(arena, uint64_t, job->exponent_count), job->exponents,
                            job->exponent_count * sizeof(uint64_t));
    job->semiring = job->semiring ? format_text(arena, "%s", job->semiring) : nullptr;
    job->strategy = plan->strategy;
    plan->kind = kind_of(&plan->order);
    return plan->kind->build(plan, error);
}

static matpow_plan *plan_order(matpow_context *context, const Order *order, Error *error)
{
    return new_plan(context, order->job.power.strategy, build_order, order, error);
}

static bool run_order(matpow_plan *plan, bool dense, Data data, Outcome *outcome, Error *error)
{
    if (!begin_run(plan, plan->order.dense == dense ? plan->kind : nullptr, error))
        return false;
    plan->last = data;
    bool done = plan->kind->run(plan, data, outcome, error);
    end_run(plan, outcome);
    return done;
}

matpow_plan *matpow_plan_power(matpow_context *context, const matpow_power_job *job,
                               matpow_error *error)
{
    return plan_order(context, &(Order){{*job}, .dense = true}, error);
}

matpow_plan *matpow_plan_sparse(matpow_context *context, const matpow_sparse_job *job,
                                matpow_error *error)
{
    return plan_order(context, &(Order){*job}, error);
}

bool matpow_run_power(matpow_plan *plan, const void *input, void *output, matpow_error *error)
{
    return run_order(plan, true, (Data){input, nullptr, output}, &(Outcome){}, error);
}

bool matpow_run_sparse(matpow_plan *plan, const void *weights, const void *vectors, void *output,
                       matpow_error *error)
{
    return run_order(plan, false, (Data){weights, vectors, output}, &(Outcome){}, error);
}

static void take_notes(matpow_plan *outer, const matpow_plan *inner)
{
    for (int i = 0; i < inner->report.note_count; i++)
        add_note(outer, inner->notes[i]);
}

matpow_plan *plan_inner(matpow_plan *outer, const Order *order, Error *error)
{
    matpow_plan *inner = plan_order(outer->context, order, error);
    if (!inner)
        return nullptr;
    inner->next_inner = outer->inner;
    outer->inner = inner;
    matpow_report *report = &outer->report;
    report->method = inner->report.method;
    report->choice = inner->report.choice;
    report->chain = inner->report.chain;
    report->compiled += inner->report.compiled;
    report->bytes += inner->report.bytes;
    report->seconds.compile += inner->report.seconds.compile;
    report->seconds.predicted += inner->report.seconds.predicted;
    for (int i = 0; i < inner->report.kernel_count; i++)
        report_kernel(outer, inner->report.kernels[i]);
    take_notes(outer, inner);
    return inner;
}

void drop_inner(matpow_plan *outer, matpow_plan *inner)
{
    matpow_plan **link = &outer->inner;
    while (*link != inner)
        link = &(*link)->next_inner;
    *link = inner->next_inner;
    matpow_free(inner);
}

bool run_inner(matpow_plan *outer, matpow_plan *inner, Data data, Outcome *outcome, Error *error)
{
    Outcome own = {};
    bool done = run_order(inner, inner->order.dense, data, &own, error);
    outcome->products += own.products;
    outcome->steps += own.steps;
    outcome->launches += own.launches;
    outcome->transfer_seconds += own.transfer_seconds;
    outcome->compute_seconds += own.compute_seconds;
    take_notes(outer, inner);
    return done;
}

int64_t order_entries(const Order *order)
{
    const matpow_power_job *job = &order->job.power;
    return order->dense ? job->count * job->size * job->size : order->job.edges;
}

int64_t order_vectors(const Order *order)
{
    matpow_question question = order->job.question;
    bool given = question == MATPOW_ROWS || question == MATPOW_COLUMNS;
    return given * order->job.width * order->job.power.size;
}

int64_t order_results(const Order *order)
{
    const matpow_power_job *job = &order->job.power;
    int64_t each = order->job.question == MATPOW_WHOLE      ? job->count * job->size * job->size
                   : order->job.question == MATPOW_DIAGONAL ? job->size
                                                            : order_vectors(order);
    return each * job->exponent_count;
}

static bool describe(Arena *arena, const char *name, matpow_semiring *about, Error *error)
{
    if (setjmp(arena->escape))
        return out_of_memory(error);
    const Semiring *found = find_semiring(arena, name, 0, error);
    if (found)
        *about = (matpow_semiring){found->zero, found->one, found->is.arithmetic, found->is.boolean,
                                   found->is.selective};
    return found;
}

bool matpow_describe_semiring(const char *semiring, matpow_semiring *about, matpow_error *error)
{
    Arena arena = {};
    bool found = describe(&arena, semiring, about, error);
    arena_free(&arena);
    return found;
}
