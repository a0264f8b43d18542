/* Planning and running A^K. */
#include "run/power.h"

#include <math.h>
#include <stdlib.h>

#include "base/integers.h"
#include "device/machine.h"
#include "kernels/flags.h"
#include "run/heavy.h"

static bool is_streamed(const Power *power)
{
    return power->piece.count < power->job.count;
}

static bool choose_for_piece(matpow_plan *plan, Power *power, const Target *target, Error *error)
{
    power->candidates = list_candidates(&plan->arena, &power->piece, target, plan->strategy.kernel);
    power->chosen = choose_candidate(power->candidates, plan->strategy.kernel, error);
    return power->chosen;
}

/* Two pieces are on the GPU at once. There are at least three, so that a short last piece lands
 * on top of a whole one, and the rest of the buffer still holds sound values. */
static bool choose_pieces(matpow_plan *plan, Power *power)
{
    Target *half = NEW(&plan->arena, Target, 1);
    *half = plan->target;
    half->memory /= MOST_EXECUTORS;
    double each = stack_bytes(&power->job) / power->job.count * (1 + power->job.exponent_count);
    power->piece.count =
        larger(1, smaller(power->job.count / 3, (int64_t)(0.99 * half->memory / each)));
    for (; power->piece.count > 0; power->piece.count /= 2)
        if (choose_for_piece(plan, power, half, &(Error){}))
            return true;
    return false;
}

Power *sketch_power(matpow_plan *plan, const matpow_power_job *request, Error *error)
{
    Arena *arena = &plan->arena;
    Power *power = NEW(arena, Power, 1);
    if (!make_job(arena, request, &power->job, error))
        return nullptr;
    power->job.doubled = plan->order.doubled && request->size % 2 == 0;
    power->piece = power->job;
    if (!check_host_memory(arena, stack_bytes(&power->job) * (1 + power->job.exponent_count),
                           error))
        return nullptr;
    Error whole = {};
    if (choose_for_piece(plan, power, &plan->target, &whole))
        return power;
    if (whole.status == MATPOW_NO_RESOURCE && plan->target.gpu && power->job.count > 1 &&
        choose_pieces(plan, power))
        return power;
    error_set(error, whole.status, "%s", whole.message);
    return nullptr;
}

bool adopt_power(matpow_plan *plan, Power *power, Error *error)
{
    plan->power = power;
    double start = now();
    if (!choose_by_trial(plan, power, error))
        return false;
    plan->report.seconds.compile += now() - start;
    plan->report.method = "square";
    plan->report.choice = power->chosen->name;
    if (!plan->target.compiles)
        add_note(plan, "There is no C compiler, so the power is interpreted, slowly.");
    if (is_streamed(power))
        add_note(plan, format_text(&plan->arena,
                                   "The stack streams through the GPU, %lld matrices at a time.",
                                   (long long)power->piece.count));
    for (int lane = 0; lane < (is_streamed(power) ? MOST_EXECUTORS : 1); lane++) {
        if (!adopt_program(plan, power->chosen->program, error))
            return false;
        if (is_streamed(power))
            plan->executors[lane].watcher = (Watcher){}; /* these run on other threads */
    }
    return true;
}

static bool build_dense(matpow_plan *plan, Error *error)
{
    Power *power = sketch_power(plan, &plan->order.job.power, error);
    if (power && power->job.type == MATPOW_I64 && !plan->strategy.explain_only)
        power->residues = NEW(&plan->arena, int64_t, order_entries(&plan->order));
    return power && adopt_power(plan, power, error);
}

static void stream_share(matpow_plan *plan, int lane, Arrays all, Outcome *outcome, Error *error)
{
    Device *device = plan->context->device;
    size_t piece = (size_t)stack_bytes(&plan->power->piece);
    if (!device->enter(device, error))
        return;
    for (size_t start = lane * piece; start < all.input_bytes; start += MOST_EXECUTORS * piece) {
        size_t bytes = smaller((int64_t)piece, (int64_t)(all.input_bytes - start));
        Arrays arrays = {(const char *)all.input + start,
                         (char *)all.output + start,
                         bytes,
                         bytes,
                         all.input_bytes,
                         all.results};
        if (!execute(&plan->executors[lane], arrays, outcome, error))
            break;
    }
    device->leave(device);
}

/* Copies from ordinary memory block their thread, so each queue has a thread: one piece goes in
 * while the other is computed or comes out. */
static bool stream_stack(matpow_plan *plan, const void *input, void *output, Outcome *outcome,
                         Error *error)
{
    const Job *job = &plan->power->job;
    Arrays all = {input, output, (size_t)stack_bytes(job), .results = job->exponent_count};
    Outcome outcomes[MOST_EXECUTORS] = {};
    Error errors[MOST_EXECUTORS] = {};
#pragma omp parallel for num_threads(MOST_EXECUTORS)
    for (int lane = 0; lane < MOST_EXECUTORS; lane++)
        stream_share(plan, lane, all, &outcomes[lane], &errors[lane]);
    for (int lane = 0; lane < MOST_EXECUTORS; lane++) {
        if (errors[lane].status != MATPOW_OK)
            return fail(error, errors[lane].status, "%s", errors[lane].message);
        outcome->status |= outcomes[lane].status;
        outcome->launches += outcomes[lane].launches;
        outcome->transfer_seconds += outcomes[lane].transfer_seconds;
        outcome->compute_seconds += outcomes[lane].compute_seconds;
    }
    return true;
}

static bool run_program(matpow_plan *plan, const void *input, void *output, Outcome *outcome,
                        Error *error)
{
    const Program *program = plan->program;
    if (!program->interpreted && !is_streamed(plan->power))
        return execute(&plan->executors[0], whole_arrays(program, input, output), outcome, error);
    outcome->products = program->stretches[0].products;
    return program->interpreted ? interpret_power(&plan->power->job, input, output, outcome, error)
                                : stream_stack(plan, input, output, outcome, error);
}

/* The power 0 is the identity already. */
static void add_identities(const Job *job, void *output)
{
    int64_t n = job->size;
    for (int64_t row = 0; row < job->exponent_count * job->count * n; row++)
        if (job->exponents[row / n / job->count] > 0)
            add_to_entry(job->semiring, output, job->type, row * n + row % n, job->semiring->one,
                         job->semiring->one);
}

bool compute_power(matpow_plan *plan, const void *input, void *output, Outcome *outcome,
                   Error *error)
{
    if (!run_program(plan, input, output, outcome, error))
        return false;
    if (plan->power->job.sums)
        add_identities(&plan->power->job, output);
    return true;
}

bool conclude(matpow_plan *plan, Type type, const Outcome *outcome, Error *error)
{
    if (outcome->status & STATUS_NOT_FINITE)
        return refuse_overflow(type, error);
    if (outcome->status & STATUS_RESCALED)
        add_note(plan,
                 plan->order.job.power.count > 1
                     ? "Each stochastic matrix was rescaled after each product, to keep it so."
                     : "The matrix is stochastic, and each product was rescaled to keep it so.");
    if (plan->power && outcome->products < product_count(&plan->power->job.schedule))
        add_note(plan, "The powers stopped changing, so the last products were skipped.");
    return true;
}

static const void *reduced(const matpow_plan *plan, const int64_t *input)
{
    int64_t count = order_entries(&plan->order), first = 0;
    uint64_t modulus = plan->order.job.power.modulus;
    while (first < count && (uint64_t)input[first] < modulus)
        first++;
    if (first == count)
        return input;
    for (int64_t i = 0; i < count; i++)
        plan->power->residues[i] = residue(input[i], modulus);
    return plan->power->residues;
}

static bool check_input(const Job *job, const void *input, Error *error)
{
    return check_stack(job->semiring, input, job->type, job->size, job->count, error);
}

bool could_overflow(const Job *job, const void *entries, Type type, size_t count)
{
    double edges = (double)job->schedule.steps[product_count(&job->schedule)].exponent + 1;
    return is_heavy(job, edges, entries, type, count);
}

bool refuse_if_any_is_zero(const Job *job, const void *output, size_t count, Error *error)
{
    for (size_t i = 0; i < count; i++)
        if (get_value(output, job->type, i) == job->semiring->zero)
            return fail(error, MATPOW_NO_ANSWER,
                        "lengths this large may overflow %s; write no edge as %g",
                        type_facts(job->type)->name, job->semiring->zero);
    return true;
}

/* Ordinary arithmetic carries a bad entry through to the result, where the kernels see it, so the
 * input is searched only afterwards. min and max would drop it. */
static bool run_dense(matpow_plan *plan, Data data, Outcome *outcome, Error *error)
{
    const Job *job = &plan->power->job;
    const void *input = job->type == MATPOW_I64 ? reduced(plan, data.entries) : data.entries;
    bool risky = could_overflow(job, input, job->type, order_entries(&plan->order));
    return (job->semiring->is.arithmetic || check_input(job, input, error)) &&
           compute_power(plan, input, data.output, outcome, error) &&
           (!(outcome->status & STATUS_NOT_FINITE) || check_input(job, input, error)) &&
           conclude(plan, job->type, outcome, error) &&
           (!risky || refuse_if_any_is_zero(job, data.output, order_results(&plan->order), error));
}

const Kind dense_kind = {build_dense, run_dense};
