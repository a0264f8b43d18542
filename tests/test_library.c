/* The library as a program holds it: on the caller's own GPU arrays and streams, and from several
 * threads. */
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "base/integers.h"
#include "device/cuda/gpu.h"
#include "run/kinds.h"
#include "support/devices.h"
#include "support/oracle.h"

/* A program with CUDA work of its own. */
typedef struct {
    matpow_context *context;
    const Driver *driver;
    CUstream stream;
} Caller;

#define CUDA(caller, function, ...) CHECK((caller)->driver->function(__VA_ARGS__) == CUDA_SUCCESS)

static Caller open_caller(matpow_options options)
{
    Caller caller = {open_or_skip(options)};
    caller.driver = driver_of(caller.context->device);
    CUDA(&caller, cuCtxPushCurrent, ((Gpu *)caller.context->device)->context);
    CUDA(&caller, cuStreamCreate, &caller.stream, CU_STREAM_NON_BLOCKING);
    return caller;
}

static void close_caller(const Caller *caller)
{
    CUDA(caller, cuStreamDestroy, caller->stream);
    CUDA(caller, cuCtxPopCurrent, &(CUcontext){});
    matpow_close(caller->context);
}

static void *as_pointer(CUdeviceptr address)
{
    return (void *)(uintptr_t)address; // NOLINT(performance-no-int-to-ptr)
}

static CUdeviceptr allocate(const Caller *caller, size_t bytes)
{
    CUdeviceptr address;
    CUDA(caller, cuMemAlloc, &address, bytes);
    return address;
}

static size_t bytes_of(const matpow_plan *plan, int64_t values)
{
    return values * type_facts(plan->order.job.power.type)->bytes;
}

/* The upload is still in the stream when the library is called, and the arrays lie `shift` bytes
 * into their allocations. */
static bool run_resident(const Caller *caller, CUstream stream, size_t shift, Trial *trial)
{
    size_t in = bytes_of(trial->plan, order_entries(&trial->plan->order));
    size_t out = bytes_of(trial->plan, order_results(&trial->plan->order));
    CUdeviceptr input = allocate(caller, shift + in), output = allocate(caller, shift + out);
    void *afterwards = malloc(in);
    CUDA(caller, cuMemcpyHtoDAsync, input + shift, trial->input, in,
         stream ? stream : CU_STREAM_LEGACY);
    bool done = matpow_run_power_on_device(trial->plan, as_pointer(input + shift),
                                           as_pointer(output + shift), stream, &trial->error);
    CUDA(caller, cuMemcpyDtoHAsync, afterwards, input + shift, in, caller->stream);
    CUDA(caller, cuMemcpyDtoHAsync, trial->output, output + shift, done * out, caller->stream);
    CUDA(caller, cuStreamSynchronize, caller->stream);
    CHECK(memcmp(afterwards, trial->input, in) == 0);
    free(afterwards);
    CUDA(caller, cuMemFree, input);
    CUDA(caller, cuMemFree, output);
    return done;
}

static Trial planned(const Caller *caller, matpow_power_job job, Sample sample)
{
    Trial trial = make_trial(job, sample, job.size);
    trial.plan = matpow_plan_power(caller->context, &job, &trial.error);
    CHECK_DONE(trial.plan, trial.error);
    return trial;
}

TEST(arrays_on_the_gpu_are_raised_at_any_alignment_after_any_stream)
{
    Caller caller = open_caller((matpow_options){"cuda"});
    void *streams[] = {caller.stream, nullptr, CU_STREAM_LEGACY, CU_STREAM_PER_THREAD};
    const uint64_t exponents[] = {5, 0, 2};
    const matpow_power_job jobs[] = {
        {3, 70, exponents, 1, MATPOW_F32},
        {13, 5, exponents, 3},
        {64, 1, exponents, 1, .strategy.kernel = "tile"},
        {37, 2, exponents, 3, MATPOW_F32, .strategy.kernel = "tile"},
    };
    const size_t shifts[] = {0, 1, 8, 16};
    for (int i = 0; i < LENGTH(jobs); i++) {
        Trial trial = planned(&caller, jobs[i], SIGNED);
        for (int j = 0; j < LENGTH(shifts); j++) {
            set_input(&trial, 0, 0.1 * j);
            CHECK_DONE(run_resident(&caller, streams[(i + j) % LENGTH(streams)], shifts[j], &trial),
                       trial.error);
            check_trial(&trial, 0);
        }
        set_input(&trial, 1, 0.5);
        CHECK_DONE(run_trial(caller.context, &trial), trial.error);
        check_trial(&trial, 0);
        free_trial(&trial);
    }
    close_caller(&caller);
}

TEST(a_plain_power_sends_no_array_through_the_host)
{
    const SimControl *simulator = simulator_or_skip();
    const size_t ample = 0, scant = 10000;
    for (int streamed = 0; streamed < 2; streamed++) {
        Caller caller = open_caller((matpow_options){"cuda", .memory = streamed ? scant : ample});
        Trial trial = planned(&caller, (matpow_power_job){3, 200, (uint64_t[]){6, 3}, 2}, SIGNED);
        CHECK(has_note(trial.plan, "streams") == streamed);
        simulator->reset_counters();
        CHECK_DONE(run_resident(&caller, caller.stream, 0, &trial), trial.error);
        check_trial(&trial, 0);
        size_t stack = bytes_of(trial.plan, order_entries(&trial.plan->order));
        CHECK(simulator->counters().bytes_to_device == stack);
        CHECK(simulator->counters().bytes_to_host < 3 * stack + 100);
        free_trial(&trial);
        close_caller(&caller);
    }
}

TEST(other_kinds_of_plan_give_the_bits_that_the_host_call_does)
{
    Caller caller = open_caller((matpow_options){"cuda"});
    const uint64_t k = 5;
    const matpow_power_job jobs[] = {
        {2, 1, &k, 1, .semiring = "min-plus"},
        {2, 1, &k, 1, .series = MATPOW_SUM},
        {2, 1, &k, 1, MATPOW_I64, .modulus = 97},
        {2, 1, &k, 1, MATPOW_C128},
    };
    for (int i = 0; i < LENGTH(jobs); i++) {
        double input[8] = {1, 2, 3, 4, 5, 6, 7, 8}, found[8] = {}, expected[8] = {};
        Trial trial = {jobs[i], input, found};
        trial.plan = matpow_plan_power(caller.context, &jobs[i], &trial.error);
        CHECK_DONE(trial.plan && run_resident(&caller, caller.stream, 0, &trial) &&
                       matpow_run_power(trial.plan, input, expected, &trial.error),
                   trial.error);
        CHECK(expected[0] != 0 && memcmp((char *)found, (char *)expected, sizeof found) == 0);
        matpow_free(trial.plan);
    }
    close_caller(&caller);
}

TEST(bad_values_on_the_gpu_get_the_errors_of_the_host_call)
{
    Caller caller = open_caller((matpow_options){"cuda"});
    Trial trial = planned(&caller, (matpow_power_job){3, 4, (uint64_t[]){6}, 1}, POSITIVE);
    const double values[] = {NAN, INFINITY, 1e300};
    for (int i = 0; i < LENGTH(values); i++) {
        set_input(&trial, 13, values[i]);
        matpow_error expected = trial.error = (matpow_error){};
        CHECK(!matpow_run_power(trial.plan, trial.input, trial.output, &expected));
        CHECK(!run_resident(&caller, caller.stream, 0, &trial));
        CHECK(trial.error.status == expected.status);
        CHECK_THAT(strcmp(trial.error.message, expected.message) == 0, "%s", trial.error.message);
    }
    free_trial(&trial);
    close_caller(&caller);
}

static void check_refused(matpow_plan *plan, const void *input, void *output, const char *words)
{
    matpow_error error = {};
    CHECK(!matpow_run_power_on_device(plan, input, output, nullptr, &error));
    CHECK_THAT(error.status == MATPOW_USAGE && strstr(error.message, words), "%s", error.message);
}

TEST(arrays_that_are_not_on_the_plans_gpu_are_refused)
{
    setenv("MATPOW_SIM_DEVICES", "2", 1);
    simulator_or_skip();
    enum { BYTES = 3 * 3 * sizeof(double) };
    const matpow_power_job job = {3, 1, (uint64_t[]){6}, 1};
    Caller other = open_caller((matpow_options){"cuda:1"});
    CUdeviceptr elsewhere = allocate(&other, BYTES);
    Caller caller = open_caller((matpow_options){"cuda:0"});
    CUdeviceptr room = allocate(&caller, (size_t)2 * BYTES);
    char *first = as_pointer(room), *second = first + BYTES;
    Trial trial = planned(&caller, job, SIGNED);
    check_refused(trial.plan, trial.input, second, "the input is not");
    check_refused(trial.plan, first, nullptr, "the output is not");
    check_refused(trial.plan, as_pointer(elsewhere), second, "the input is not");
    check_refused(trial.plan, first, second + 8, "the output is not");
    check_refused(trial.plan, first, second - 8, "overlap");
    free_trial(&trial);

    Caller cpu = {open_or_skip((matpow_options){"cpu"})};
    trial = planned(&cpu, job, SIGNED);
    check_refused(trial.plan, first, second, "not the CPU");
    free_trial(&trial);
    matpow_close(cpu.context);
    CUDA(&caller, cuMemFree, room);
    close_caller(&caller);
    CUDA(&other, cuMemFree, elsewhere);
    close_caller(&other);
}

typedef struct {
    const char *device;
    int size;
    pthread_barrier_t *start;
} Worker;

static void *work(void *opaque)
{
    const Worker *worker = opaque;
    pthread_barrier_wait(worker->start);
    matpow_context *context = open_or_skip((matpow_options){worker->device});
    Trial trial = make_trial((matpow_power_job){worker->size, 300, (uint64_t[]){7}, 1}, SIGNED, 1);
    for (int run = 0; run < 10; run++) {
        set_input(&trial, run, 0.01 * run);
        CHECK_DONE(run_trial(context, &trial), trial.error);
        check_trial(&trial, 0);
    }
    free_trial(&trial);
    matpow_close(context);
    return nullptr;
}

/* The cache is empty, and pairs of threads want the same kernel of it. */
TEST_ON_BOTH(separate_contexts_work_from_separate_threads)
{
    enum { THREADS = 4 };
    use_empty_cache();
    pthread_t threads[THREADS];
    Worker workers[THREADS];
    pthread_barrier_t start;
    pthread_barrier_init(&start, nullptr, THREADS);
    for (int i = 0; i < THREADS; i++) {
        workers[i] = (Worker){matpow_device_of(context)->kind, 3 + i % 2, &start};
        CHECK(pthread_create(&threads[i], nullptr, work, &workers[i]) == 0);
    }
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], nullptr);
    pthread_barrier_destroy(&start);
}
