/* A^K of arrays that the caller holds on the GPU. */
#include <stdlib.h>

#include "kernels/flags.h"
#include "run/power.h"

/* The widest access that a kernel makes. */
enum { ALIGNMENT = 16 };

typedef struct {
    const void *input;
    void *output;
    size_t input_bytes, output_bytes;
    Queue queue; /* the caller's stream */
} Resident;

static bool check_place(Device *device, const char *name, const void *array, size_t bytes,
                        Error *error)
{
    bool starts = false, ends = false;
    if (!device->holds(device, (uintptr_t)array, &starts, error) ||
        !device->holds(device, (uintptr_t)array + bytes - 1, &ends, error))
        return false;
    return (starts && ends) ||
           fail(error, MATPOW_USAGE, "the %s is not %zu bytes in the memory of the plan's GPU",
                name, bytes);
}

static bool check_arrays(Device *device, const Resident *arrays, Error *error)
{
    uintptr_t input = (uintptr_t)arrays->input, output = (uintptr_t)arrays->output;
    if (!device->holds)
        return fail(error, MATPOW_USAGE, "arrays on a GPU need a plan for that GPU, not the CPU");
    return check_place(device, "input", arrays->input, arrays->input_bytes, error) &&
           check_place(device, "output", arrays->output, arrays->output_bytes, error) &&
           (input + arrays->input_bytes <= output || output + arrays->output_bytes <= input ||
            fail(error, MATPOW_USAGE, "the input and the output overlap"));
}

/* For free(). */
static void *fetch_input(Device *device, Resident *arrays, Error *error)
{
    void *input = malloc(arrays->input_bytes);
    if (!input)
        return (void)out_of_memory(error), nullptr;
    if (device->download(device, &arrays->queue, input, (uintptr_t)arrays->input,
                         arrays->input_bytes, error))
        return input;
    free(input);
    return nullptr;
}

static bool run_through_host(matpow_plan *plan, Resident *arrays, Outcome *outcome, Error *error)
{
    Device *device = plan->context->device;
    void *input = fetch_input(device, arrays, error), *output = malloc(arrays->output_bytes);
    bool done = input && (output || out_of_memory(error)) &&
                plan->kind->run(plan, (Data){input, nullptr, output}, outcome, error) &&
                device->upload(device, &arrays->queue, (uintptr_t)arrays->output, output,
                               arrays->output_bytes, error);
    free(input);
    free(output);
    return done;
}

/* The other plans have the host check, reduce, translate or finish their values. */
static bool can_stay(const matpow_plan *plan)
{
    return plan->kind == &dense_kind && plan->power->job.semiring->is.arithmetic &&
           plan->power->job.type != MATPOW_I64 && !plan->power->job.sums;
}

static bool check_input(matpow_plan *plan, Resident *arrays, Error *error)
{
    const Job *job = &plan->power->job;
    void *input = fetch_input(plan->context->device, arrays, error);
    bool sound =
        input && check_stack(job->semiring, input, job->type, job->size, job->count, error);
    free(input);
    return sound;
}

static void locate_arrays(matpow_plan *plan, Whereabouts whereabouts)
{
    for (int i = 0; i < MOST_EXECUTORS; i++)
        plan->executors[i].arrays = whereabouts;
}

/* The host sees the input only to name the entry that spoiled a result. */
static bool run_on_gpu(matpow_plan *plan, Resident *arrays, Outcome *outcome, Error *error)
{
    const Power *power = plan->power;
    bool aligned = ((uintptr_t)arrays->input | (uintptr_t)arrays->output) % ALIGNMENT == 0;
    locate_arrays(plan, aligned && power->piece.count == power->job.count ? IN_PLACE : ON_DEVICE);
    bool done = compute_power(plan, arrays->input, arrays->output, outcome, error);
    locate_arrays(plan, ON_HOST);
    return done && (!(outcome->status & STATUS_NOT_FINITE) || check_input(plan, arrays, error)) &&
           conclude(plan, power->job.type, outcome, error);
}

bool matpow_run_power_on_device(matpow_plan *plan, const void *input, void *output, void *stream,
                                matpow_error *error)
{
    if (!begin_run(plan, plan->order.dense ? plan->kind : nullptr, error))
        return false;
    Device *device = plan->context->device;
    size_t width = type_facts(plan->order.job.power.type)->bytes;
    Resident arrays = {input, output, order_entries(&plan->order) * width,
                       order_results(&plan->order) * width};
    Outcome outcome = {};
    bool done = check_arrays(device, &arrays, error) &&
                device->join(device, stream, &arrays.queue, error) &&
                (can_stay(plan) ? run_on_gpu : run_through_host)(plan, &arrays, &outcome, error);
    end_run(plan, &outcome);
    return done;
}
