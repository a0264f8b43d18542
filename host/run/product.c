/* One rectangular product, added to a sum. */
#include <string.h>

#include "base/integers.h"
#include "device/machine.h"
#include "kernels/flags.h"
#include "plan/multiplier.h"
#include "run/heavy.h"
#include "run/power.h"
#include "run/trial.h"

/* One of the caller's arrays. A GPU takes it padded with the semiring's zero. */
typedef struct {
    int64_t rows, columns, pitch;
    size_t bytes; /* with the padding */
    int buffer;
    void *padded; /* null if it needs none */
} Operand;

enum { LEFT, RIGHT, SUM, OPERANDS };

typedef struct {
    Job job;
    Operand operands[OPERANDS];
} Rectangles;

static size_t values_in(const Operand *operand)
{
    return operand->rows * operand->columns;
}

static Operand new_operand(matpow_plan *plan, const Job *job, int64_t rows, int64_t columns)
{
    int64_t pitch = padded_size(&plan->target, columns);
    int64_t count = padded_size(&plan->target, rows) * pitch;
    return (Operand){rows, columns, pitch, (size_t)count * type_facts(job->type)->bytes};
}

static void allocate_padding(Arena *arena, const Job *job, Operand *operand)
{
    size_t count = operand->bytes / type_facts(job->type)->bytes;
    if (count == values_in(operand))
        return;
    operand->padded = arena_array(arena, operand->bytes, 1);
    fill_scalars(operand->padded, job->type, count, job->semiring->zero);
}

/* On a CPU, b is declared a constant, so that it too is read where it lies. */
static Program *make_program(matpow_plan *plan, Rectangles *product, const char *forced,
                             Error *error)
{
    Operand *a = &product->operands[LEFT], *b = &product->operands[RIGHT],
            *sum = &product->operands[SUM];
    Program *program =
        new_program(&plan->arena, &plan->target, (double)a->bytes, (double)sum->bytes);
    a->buffer = BUFFER_INPUT, sum->buffer = BUFFER_OUTPUT;
    b->buffer = add_buffer(program, (double)b->bytes, plan->target.gpu ? nullptr : b).buffer;
    plan->report.method = "square", plan->report.choice = "interpreter";
    if (!plan->target.compiles)
        return program;
    Multiplier *multiplier = new_multiplier(program, &product->job, forced, error);
    if (!multiplier)
        return nullptr;
    plan->report.choice = multiplier->family;
    Layout layout = {
        padded_size(&plan->target, a->rows), a->pitch, b->pitch, a->pitch, b->pitch, .adds = true};
    multiplier->launch(multiplier, &(BlockProduct){buffer(a->buffer), buffer(b->buffer),
                                                   buffer(sum->buffer), layout});
    last_stretch(program)->products++;
    return program;
}

static Program *make_trusted_program(matpow_plan *plan, Rectangles *product, Error *error)
{
    bool trusted;
    Program *program = make_program(plan, product, plan->strategy.kernel, error);
    if (!program || !try_multiplier(plan, program, &product->job, &trusted, error))
        return nullptr;
    return trusted ? program : make_program(plan, product, "tile", error);
}

static bool build(matpow_plan *plan, const void *opaque, Error *error)
{
    const matpow_product_job *request = opaque;
    int64_t rows = request->rows, terms = request->terms, columns = request->columns;
    if (smaller(rows, smaller(terms, columns)) < 1 ||
        larger(rows, larger(terms, columns)) > 1 << 28)
        return fail(error, MATPOW_USAGE, "each size of a product is from 1 to 2^28");
    Rectangles *product = plan->state = NEW(&plan->arena, Rectangles, 1);
    matpow_power_job scalar = {
        1, 1, &(uint64_t){2}, 1, request->type, request->semiring, request->modulus};
    if (!make_job(&plan->arena, &scalar, &product->job, error))
        return false;
    product->operands[LEFT] = new_operand(plan, &product->job, rows, terms);
    product->operands[RIGHT] = new_operand(plan, &product->job, terms, columns);
    product->operands[SUM] = new_operand(plan, &product->job, rows, columns);
    Program *program = make_trusted_program(plan, product, error);
    if (!program)
        return false;
    const char *obstacle = target_obstacle(program);
    if (obstacle)
        return fail(error, MATPOW_NO_RESOURCE, "not enough memory for this product: %s", obstacle);
    for (int i = 0; i < OPERANDS && !plan->strategy.explain_only; i++)
        allocate_padding(&plan->arena, &product->job, &product->operands[i]);
    return adopt_program(plan, program, error);
}

/* A repeat would add the product again. */
matpow_plan *matpow_plan_product(matpow_context *context, const matpow_product_job *job,
                                 matpow_error *error)
{
    matpow_strategy once = job->strategy;
    once.repeat = 1;
    return new_plan(context, once, build, job, error);
}

static bool check_operand(const Job *job, const Operand *operand, const void *array, int index,
                          Error *error)
{
    size_t count = values_in(operand);
    uint64_t modulus = job->semiring->modulus;
    for (size_t i = 0; i < count && modulus; i++)
        if (((const uint64_t *)array)[i] >= modulus)
            return fail(error, MATPOW_BAD_INPUT,
                        "a product takes integers from 0 to below its modulus");
    size_t i = first_stranger(job->semiring, array, job->type, count);
    return i == count ||
           refuse_entry(job->semiring, get_value(array, job->type, i),
                        (int64_t)i / operand->columns, (int64_t)i % operand->columns, index, error);
}

static bool check_operands(const Rectangles *product, const void *const *arrays, int count,
                           Error *error)
{
    for (int i = 0; i < count; i++)
        if (!check_operand(&product->job, &product->operands[i], arrays[i], i, error))
            return false;
    return true;
}

static void copy_rows(const Job *job, const Operand *operand, void *to, const void *from,
                      bool padding)
{
    size_t bytes = type_facts(job->type)->bytes, tight = operand->columns * bytes,
           loose = operand->pitch * bytes;
    for (int64_t i = 0; i < operand->rows; i++)
        memcpy((char *)to + i * (padding ? loose : tight),
               (const char *)from + i * (padding ? tight : loose), tight);
}

static const void *padded(const Job *job, const Operand *operand, const void *array)
{
    if (!operand->padded)
        return array;
    copy_rows(job, operand, operand->padded, array, true);
    return operand->padded;
}

/* The executor brings the input, and these are the other two. */
static bool bring(Executor *executor, const Job *job, const Operand *operand, const void *array,
                  Error *error)
{
    Device *device = executor->device;
    Address *address = &executor->addresses[operand->buffer];
    if (device->target.gpu)
        return device->upload(device, &executor->queue, *address, padded(job, operand, array),
                              operand->bytes, error);
    *address = (uintptr_t)array;
    return true;
}

static bool launch(matpow_plan *plan, const void *a, const void *b, void *sum, Outcome *outcome,
                   Error *error)
{
    const Rectangles *product = plan->state;
    const Job *job = &product->job;
    const Operand *operands = product->operands, *total = &operands[SUM];
    double start = now();
    if (!bring(plan->executors, job, &operands[RIGHT], b, error) ||
        !bring(plan->executors, job, total, sum, error))
        return false;
    outcome->transfer_seconds = plan->target.gpu ? now() - start : 0;
    Arrays arrays = whole_arrays(plan->program, padded(job, &operands[LEFT], a),
                                 total->padded ? total->padded : sum);
    if (!execute(plan->executors, arrays, outcome, error))
        return false;
    if (total->padded)
        copy_rows(job, total, sum, total->padded, false);
    if (total->padded && outcome->status)
        fill_scalars(total->padded, job->type, total->bytes / type_facts(job->type)->bytes,
                     job->semiring->zero);
    return true;
}

static bool interpret(const Rectangles *product, const void *a, const void *b, void *sum,
                      Outcome *outcome)
{
    const Job *job = &product->job;
    int64_t terms = product->operands[LEFT].columns, columns = product->operands[SUM].columns;
    Domain domain = domain_of(job);
    for (int64_t at = 0; at < product->operands[SUM].rows * columns; at++) {
        for (int64_t k = 0; k < terms; k++)
            add_to_entry(job->semiring, sum, job->type, at,
                         get_scalar(a, domain, at / columns * terms + k),
                         get_scalar(b, domain, k * columns + at % columns));
        outcome->status |= is_fault(job->semiring, get_scalar(sum, domain, at)) * STATUS_NOT_FINITE;
    }
    outcome->products = 1;
    return true;
}

static bool check_overflow(const Rectangles *product, const void *const *arrays, unsigned status,
                           Error *error)
{
    const Job *job = &product->job;
    if (status)
        return check_operands(product, arrays, SUM, error) && refuse_overflow(job->type, error);
    bool heavy = false;
    for (int i = LEFT; i <= RIGHT; i++)
        heavy |= is_heavy(job, 2, arrays[i], job->type, values_in(&product->operands[i]));
    return !heavy ||
           refuse_if_any_is_zero(job, arrays[SUM], values_in(&product->operands[SUM]), error);
}

/* Ordinary arithmetic carries a bad entry through to the result; min and max would drop it. */
bool matpow_run_product(matpow_plan *plan, const void *a, const void *b, void *sum,
                        matpow_error *error)
{
    const Rectangles *product = plan->kind ? nullptr : plan->state;
    if (!begin_run(plan, product, error) || !product)
        return false;
    const void *const arrays[OPERANDS] = {a, b, sum};
    Outcome outcome = {};
    bool done = (product->job.semiring->is.arithmetic ||
                 check_operands(product, arrays, OPERANDS, error)) &&
                (plan->target.compiles ? launch(plan, a, b, sum, &outcome, error)
                                       : interpret(product, a, b, sum, &outcome)) &&
                check_overflow(product, arrays, outcome.status, error);
    end_run(plan, &outcome);
    return done;
}
