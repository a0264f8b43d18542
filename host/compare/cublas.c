/* Repeated squaring by cuBLAS, at its best: resident data, high bit first, replayed as a graph. */
#include <stdlib.h>

#include "base/integers.h"
#include "compare/baselines.h"
#include "device/blas.h"
#include "device/machine.h"
#include "run/power.h"

typedef struct {
    Device *device;
    const Job *job;
    uint64_t k;
    Queue queue;
    Blas *blas;
    Address buffers[3]; /* x, and two for its powers */
    Address latest;
} Baseline;

static bool multiply_latest(Baseline *baseline, Address right, Error *error)
{
    Address left = baseline->latest;
    baseline->latest = baseline->buffers[left == baseline->buffers[1] ? 2 : 1];
    return blas_multiply(baseline->blas, baseline->job->type, (int)baseline->job->size,
                         (int)baseline->job->count, left, right, baseline->latest, error);
}

static bool take_bit(Baseline *baseline, int bit, Error *error)
{
    return multiply_latest(baseline, baseline->latest, error) &&
           (!(baseline->k >> bit & 1) || multiply_latest(baseline, baseline->buffers[0], error));
}

static int second_bit(uint64_t k)
{
    return 62 - __builtin_clzll(k);
}

static bool enqueue_chain(void *work, Error *error)
{
    Baseline *baseline = work;
    baseline->latest = baseline->buffers[0];
    for (int bit = second_bit(baseline->k); bit >= 0; bit--)
        if (!take_bit(baseline, bit, error))
            return false;
    return true;
}

static bool move_latest(Baseline *baseline, void *host, bool inward, Error *error)
{
    Device *device = baseline->device;
    size_t bytes = (size_t)stack_bytes(baseline->job);
    return inward
               ? device->upload(device, &baseline->queue, baseline->latest, host, bytes, error)
               : device->download(device, &baseline->queue, host, baseline->latest, bytes, error);
}

static bool rescale_stack(const Job *job, const void *x, void *latest, Error *error)
{
    size_t entries = (size_t)job->size * job->size;
    double *matrix = malloc(entries * sizeof *matrix);
    for (size_t start = 0; matrix && start < job->count * entries; start += entries) {
        for (size_t i = 0; i < entries; i++)
            matrix[i] = get_value(x, job->type, start + i);
        unsigned flags = survey_matrix(matrix, job->size, job->type);
        for (size_t i = 0; i < entries; i++)
            matrix[i] = get_value(latest, job->type, start + i);
        keep_stochastic(matrix, job->size, flags);
        for (size_t i = 0; i < entries; i++)
            set_value(latest, job->type, start + i, matrix[i]);
    }
    free(matrix);
    return matrix || out_of_memory(error);
}

/* cuBLAS would let a stochastic matrix drift, so its answer comes from a second, untimed chain
 * that the host rescales every few bits. */
static bool rescaled_chain(Baseline *baseline, const void *x, void *result, Error *error)
{
    enum { BITS_BETWEEN = 6 };
    baseline->latest = baseline->buffers[0];
    for (int bit = second_bit(baseline->k); bit >= 0; bit--)
        if (!take_bit(baseline, bit, error) ||
            (bit % BITS_BETWEEN == 0 && !(move_latest(baseline, result, false, error) &&
                                          rescale_stack(baseline->job, x, result, error) &&
                                          move_latest(baseline, result, true, error))))
            return false;
    return true;
}

/* A library loads its kernels at their first use, which is not timed and cannot be recorded. */
bool time_replays(Device *device, Queue *queue, Enqueue *enqueue, void *work, int repeat,
                  double *seconds, Error *error)
{
    void *recording = nullptr;
    double *times = calloc(repeat, sizeof *times);
    bool done = (times || out_of_memory(error)) && enqueue(work, error) &&
                device->record(device, queue, enqueue, work, &recording, error);
    for (int i = 0; i < repeat && done; i++)
        done = device->start_clock(device, queue, error) &&
               device->replay(device, queue, recording, error) &&
               device->stop_clock(device, queue, &times[i], error);
    if (done)
        *seconds += median(times, repeat);
    device->forget(device, recording);
    free(times);
    return done;
}

static bool open_baseline(Baseline *baseline, const void *x, Error *error)
{
    Device *device = baseline->device;
    size_t bytes = (size_t)stack_bytes(baseline->job);
    if (!device->open_queue(device, &baseline->queue, error))
        return false;
    for (int i = 0; i < LENGTH(baseline->buffers); i++)
        if (!device->allocate(device, bytes, &baseline->buffers[i], error))
            return false;
    baseline->blas = blas_open(device, &baseline->queue, error);
    return baseline->blas &&
           device->upload(device, &baseline->queue, baseline->buffers[0], x, bytes, error);
}

bool cublas_power(Device *device, const Job *job, const void *x, uint64_t k, int repeat,
                  void *result, matpow_comparison *comparison, Error *error)
{
    Baseline baseline = {device, job, k};
    bool done = open_baseline(&baseline, x, error) &&
                time_replays(device, &baseline.queue, enqueue_chain, &baseline,
                             (int)larger(repeat, 1), &comparison->seconds, error) &&
                (job->rescale ? rescaled_chain(&baseline, x, result, error)
                              : move_latest(&baseline, result, false, error));
    if (done)
        comparison->mode = blas_mode(baseline.blas);
    blas_close(baseline.blas);
    device->close_queue(device, &baseline.queue);
    for (int i = 0; i < LENGTH(baseline.buffers); i++)
        device->release(device, baseline.buffers[i]);
    return done;
}
