/* Running a program on a device. */
#include "run/executor.h"

#include <math.h>

#include "base/integers.h"
#include "device/machine.h"

static bool load_module(Executor *executor, int index, Error *error)
{
    Device *device = executor->device;
    if (!device->enter(device, error))
        return false;
    bool loaded = device->load(device, &executor->modules[index], error);
    device->leave(device);
    return loaded;
}

bool executor_load(Executor *executor, Arena *arena, Device *device, const Program *program,
                   int repeat, Error *error)
{
    int count = program->kernel_count;
    Error *errors = NEW(arena, Error, count);
    *executor = (Executor){device,
                           program,
                           NEW(arena, Module, count),
                           NEW(arena, Address, program->buffer_count),
                           NEW(arena, void *, program->stretch_count),
                           .times = NEW(arena, double, larger(repeat, 1)),
                           .repeat = (int)larger(repeat, 1)};
    begin_range("compile");
#pragma omp parallel for schedule(dynamic) if (count > 1)
    for (int i = 0; i < count; i++) {
        executor->modules[i].kernel = &program->kernels[i];
        load_module(executor, i, &errors[i]);
    }
    end_range();
    for (int i = 0; i < count; i++)
        if (errors[i].status != MATPOW_OK)
            return fail(error, errors[i].status, "%s", errors[i].message);
    return true;
}

static uint64_t resolve(const Executor *executor, Argument argument)
{
    return argument.bits + (argument.buffer == NONE ? 0 : executor->addresses[argument.buffer]);
}

static bool enqueue_launch(Executor *executor, const Stretch *stretch, int index, Error *error)
{
    const Launch *launch = &stretch->launches[index];
    bool follows = index > 0 && launch[-1].kernel != NONE;
    Device *device = executor->device;
    if (launch->kernel == NONE)
        return device->clear(device, &executor->queue, resolve(executor, launch->arguments[0]),
                             (size_t)executor->program->buffers[launch->arguments[0].buffer].bytes,
                             error);
    uint64_t arguments[MOST_ARGUMENTS] = {};
    for (int i = 0; i < launch->argument_count; i++)
        arguments[i] = resolve(executor, launch->arguments[i]);
    const Module *module = &executor->modules[launch->kernel];
    begin_range(module->kernel->name);
    bool launched = device->launch(device, &executor->queue, module, launch->blocks, arguments,
                                   launch->argument_count, follows, error);
    end_range();
    return launched;
}

typedef struct {
    Executor *executor;
    const Stretch *stretch;
} Work;

static bool enqueue_stretch(void *opaque, Error *error)
{
    const Work *work = opaque;
    for (int i = 0; i < work->stretch->launch_count; i++)
        if (!enqueue_launch(work->executor, work->stretch, i, error))
            return false;
    return true;
}

/* A CPU works on the caller's arrays and the program's constants where they are. */
static bool is_borrowed(const Executor *executor, int index)
{
    return !executor->device->target.gpu &&
           (index <= BUFFER_OUTPUT || executor->program->buffers[index].contents);
}

static bool open_buffer(Executor *executor, int index, Error *error)
{
    Device *device = executor->device;
    const Buffer *wanted = &executor->program->buffers[index];
    Address *address = &executor->addresses[index];
    if (is_borrowed(executor, index)) {
        *address = (uintptr_t)wanted->contents;
        return true;
    }
    return device->allocate(device, (size_t)wanted->bytes, address, error) &&
           (!wanted->contents || device->upload(device, &executor->queue, *address,
                                                wanted->contents, (size_t)wanted->bytes, error));
}

static bool clear_status(Executor *executor, Error *error)
{
    return executor->device->clear(executor->device, &executor->queue,
                                   executor->addresses[BUFFER_STATUS], sizeof(unsigned), error);
}

/* One launch gains nothing from it, and a recording's progress cannot be watched. */
static bool is_worth_recording(const Executor *executor, const Stretch *stretch)
{
    return executor->device->record && !executor->device->profiling && stretch->launch_count > 1 &&
           !(executor->watcher.tell && stretch->seconds > 1);
}

bool executor_open(Executor *executor, Error *error)
{
    Device *device = executor->device;
    const Program *program = executor->program;
    if (!device->open_queue(device, &executor->queue, error))
        return false;
    for (int i = 0; i < program->buffer_count; i++)
        if (!open_buffer(executor, i, error))
            return false;
    for (int i = 0; i < program->stretch_count; i++)
        if (is_worth_recording(executor, &program->stretches[i]) &&
            !device->record(device, &executor->queue, enqueue_stretch,
                            &(Work){executor, &program->stretches[i]}, &executor->recordings[i],
                            error))
            return false;
    return true;
}

void executor_close(Executor *executor)
{
    Device *device = executor->device;
    const Program *program = executor->program;
    if (!device)
        return;
    device->close_queue(device, &executor->queue);
    for (int i = 0; i < program->stretch_count && device->forget; i++)
        device->forget(device, executor->recordings[i]);
    for (int i = 0; i < program->buffer_count; i++)
        if (!is_borrowed(executor, i))
            device->release(device, executor->addresses[i]);
    for (int i = 0; i < program->kernel_count; i++)
        device->unload(device, &executor->modules[i]);
    *executor = (Executor){};
}

static bool read_word(Executor *executor, Argument place, unsigned *word, Error *error)
{
    return executor->device->download(executor->device, &executor->queue, word,
                                      resolve(executor, place), sizeof *word, error);
}

static void count_stretch(const Stretch *stretch, Outcome *counts)
{
    counts->products += stretch->products;
    counts->steps += stretch->steps;
    for (int i = 0; i < stretch->launch_count; i++)
        counts->launches += stretch->launches[i].kernel != NONE;
}

bool tell_progress(Watcher watcher, double share, Error *error)
{
    return !watcher.tell || watcher.tell(watcher.state, fmin(1, share)) ||
           fail(error, MATPOW_FAILED, "the run was stopped");
}

/* Reading a word waits for the work so far, which is worth it ten times a second. */
static bool advance(Executor *executor, double seconds, Error *error)
{
    executor->done += seconds;
    if (!executor->watcher.tell || executor->done < executor->told + 0.1)
        return true;
    executor->told = executor->done;
    if (!read_word(executor, buffer(BUFFER_STATUS), &(unsigned){}, error))
        return false;
    return tell_progress(executor->watcher,
                         executor->done / executor->program->seconds / executor->repeat, error);
}

/* A recording holds the addresses of the program's own buffers. */
static bool take_turn(Executor *executor, const Stretch *stretch, void *recording, Error *error)
{
    if (recording && executor->arrays != IN_PLACE)
        return executor->device->replay(executor->device, &executor->queue, recording, error) &&
               advance(executor, stretch->seconds, error);
    for (int i = 0; i < stretch->launch_count; i++)
        if (!enqueue_launch(executor, stretch, i, error) ||
            !advance(executor, stretch->launches[i].seconds, error))
            return false;
    return true;
}

/* Moves `index` on to the stretch that comes next. */
static bool run_stretch(Executor *executor, int *index, Outcome *counts, Error *error)
{
    const Stretch *stretch = &executor->program->stretches[*index];
    unsigned word = 1;
    for (uint64_t turn = 0; turn < stretch->repeats && word; turn++) {
        if (!take_turn(executor, stretch, executor->recordings[*index], error))
            return false;
        count_stretch(stretch, counts);
        if (stretch->test.buffer != NONE && !read_word(executor, stretch->test, &word, error))
            return false;
    }
    *index = word ? stretch->next : stretch->if_zero;
    return true;
}

static bool run_once(Executor *executor, Outcome *counts, double *seconds, Error *error)
{
    Device *device = executor->device;
    if (!device->start_clock(device, &executor->queue, error))
        return false;
    for (int index = 0; index != STOP;)
        if (!run_stretch(executor, &index, counts, error))
            return false;
    return device->stop_clock(device, &executor->queue, seconds, error);
}

static bool compute(Executor *executor, Outcome *outcome, Error *error)
{
    begin_range("compute");
    Outcome repeated = {};
    executor->done = executor->told = 0;
    bool done = clear_status(executor, error);
    for (int i = 0; i < executor->repeat && done; i++)
        done = run_once(executor, i ? &repeated : outcome, &executor->times[i], error);
    unsigned status = 0;
    done = done && read_word(executor, buffer(BUFFER_STATUS), &status, error);
    end_range();
    outcome->status |= status;
    outcome->compute_seconds += median(executor->times, executor->repeat);
    return done;
}

static bool bring_in(Executor *executor, Arrays arrays, Error *error)
{
    Device *device = executor->device;
    Address to = executor->addresses[BUFFER_INPUT];
    if (executor->arrays == ON_HOST)
        return device->upload(device, &executor->queue, to, arrays.input, arrays.input_bytes,
                              error);
    return device->copy(device, &executor->queue, to, (uintptr_t)arrays.input, arrays.input_bytes,
                        error);
}

static bool take_out(Executor *executor, Arrays arrays, Error *error)
{
    Device *device = executor->device;
    Queue *queue = &executor->queue;
    size_t spacing = (size_t)executor->program->buffers[BUFFER_OUTPUT].bytes / arrays.results;
    bool done = true;
    for (int i = 0; i < arrays.results && done; i++) {
        char *to = (char *)arrays.output + i * arrays.output_stride;
        Address from = executor->addresses[BUFFER_OUTPUT] + i * spacing;
        done = executor->arrays == ON_HOST
                   ? device->download(device, queue, to, from, arrays.output_bytes, error)
                   : device->copy(device, queue, (uintptr_t)to, from, arrays.output_bytes, error);
    }
    return done;
}

static bool transfer(Executor *executor, Arrays arrays, bool inward, Outcome *outcome, Error *error)
{
    double start = now();
    begin_range(inward ? "upload" : "download");
    bool done = (inward ? bring_in : take_out)(executor, arrays, error);
    end_range();
    outcome->transfer_seconds += now() - start;
    return done;
}

static bool compute_in_place(Executor *executor, Arrays arrays, Outcome *outcome, Error *error)
{
    Address *addresses = executor->addresses;
    Address own_input = addresses[BUFFER_INPUT], own_output = addresses[BUFFER_OUTPUT];
    addresses[BUFFER_INPUT] = (uintptr_t)arrays.input;
    addresses[BUFFER_OUTPUT] = (uintptr_t)arrays.output;
    bool done = compute(executor, outcome, error);
    addresses[BUFFER_INPUT] = own_input;
    addresses[BUFFER_OUTPUT] = own_output;
    return done;
}

Arrays whole_arrays(const Program *program, const void *input, void *output)
{
    return (Arrays){input, output, (size_t)program->buffers[BUFFER_INPUT].bytes,
                    (size_t)program->buffers[BUFFER_OUTPUT].bytes, .results = 1};
}

bool execute(Executor *executor, Arrays arrays, Outcome *outcome, Error *error)
{
    if (!executor->device->target.gpu || executor->arrays == IN_PLACE)
        return compute_in_place(executor, arrays, outcome, error);
    return transfer(executor, arrays, true, outcome, error) && compute(executor, outcome, error) &&
           transfer(executor, arrays, false, outcome, error);
}
