/* Work on a GPU: one stream for all of a queue's copies and launches, so that they cannot race. */
#include "device/cuda/gpu.h"

static bool create_event(const Driver *driver, void **event, Error *error)
{
    CUevent made;
    if (!CALL(driver, error, cuEventCreate, &made, CU_EVENT_DEFAULT))
        return false;
    *event = made;
    return true;
}

static bool open_queue(Device *device, Queue *queue, Error *error)
{
    const Driver *driver = driver_of(device);
    CUstream stream;
    if (!CALL(driver, error, cuStreamCreate, &stream, CU_STREAM_NON_BLOCKING))
        return false;
    queue->stream = stream;
    return create_event(driver, &queue->start, error) && create_event(driver, &queue->stop, error);
}

/* After a failure, work may still be running on buffers that are about to be freed. */
static void close_queue(Device *device, Queue *queue)
{
    const Driver *driver = driver_of(device);
    if (!queue->stream)
        return;
    driver->cuStreamSynchronize(queue->stream);
    if (queue->start)
        driver->cuEventDestroy(queue->start);
    if (queue->stop)
        driver->cuEventDestroy(queue->stop);
    driver->cuStreamDestroy(queue->stream);
}

/* A kernel's fault surfaces here, and not at its launch. */
static bool wait(Device *device, Queue *queue, Error *error)
{
    return CALL(driver_of(device), error, cuStreamSynchronize, queue->stream);
}

static bool start_clock(Device *device, Queue *queue, Error *error)
{
    return CALL(driver_of(device), error, cuEventRecord, queue->start, queue->stream);
}

static bool stop_clock(Device *device, Queue *queue, double *seconds, Error *error)
{
    const Driver *driver = driver_of(device);
    float milliseconds = 0;
    bool done = CALL(driver, error, cuEventRecord, queue->stop, queue->stream) &&
                wait(device, queue, error) &&
                CALL(driver, error, cuEventElapsedTime, &milliseconds, queue->start, queue->stop);
    *seconds = milliseconds / 1e3;
    return done;
}

static bool clear(Device *device, Queue *queue, Address to, size_t bytes, Error *error)
{
    return CALL(driver_of(device), error, cuMemsetD8Async, to, 0, bytes, queue->stream);
}

static bool upload(Device *device, Queue *queue, Address to, const void *from, size_t bytes,
                   Error *error)
{
    return bytes == 0 ||
           (CALL(driver_of(device), error, cuMemcpyHtoDAsync, to, from, bytes, queue->stream) &&
            wait(device, queue, error));
}

static bool download(Device *device, Queue *queue, void *to, Address from, size_t bytes,
                     Error *error)
{
    return CALL(driver_of(device), error, cuMemcpyDtoHAsync, to, from, bytes, queue->stream) &&
           wait(device, queue, error);
}

static bool copy(Device *device, Queue *queue, Address to, Address from, size_t bytes, Error *error)
{
    return CALL(driver_of(device), error, cuMemcpyDtoDAsync, to, from, bytes, queue->stream) &&
           wait(device, queue, error);
}

static bool join(Device *device, void *stream, Queue *queue, Error *error)
{
    *queue = (Queue){stream ? stream : CU_STREAM_LEGACY};
    return wait(device, queue, error);
}

/* kernels/entry.cu does the waiting. Graphs have carried such edges since CUDA 12.3. */
static bool can_start_early(const Gpu *gpu)
{
    return gpu->output.arch >= 90 && gpu->driver.version >= 12030 && !gpu->device.profiling;
}

static bool launch(Device *device, Queue *queue, const Module *module, int64_t blocks,
                   const uint64_t *arguments, int argument_count, bool follows, Error *error)
{
    if (blocks > INT32_MAX)
        return fail(error, MATPOW_NO_RESOURCE,
                    "the job needs more blocks than one launch can have");
    CUlaunchAttribute early = {.id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION,
                               .value.programmaticStreamSerializationAllowed = 1};
    CUlaunchConfig config = {(unsigned)blocks,
                             1,
                             1,
                             module->kernel->threads,
                             1,
                             1,
                             .sharedMemBytes = module->kernel->shared_bytes,
                             .hStream = queue->stream,
                             .attrs = &early,
                             .numAttrs = follows && can_start_early((Gpu *)device)};
    size_t size = argument_count * sizeof *arguments;
    void *extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, (void *)arguments, CU_LAUNCH_PARAM_BUFFER_SIZE,
                     &size, CU_LAUNCH_PARAM_END};
    return CALL(driver_of(device), error, cuLaunchKernelEx, &config, module->function, nullptr,
                extra);
}

/* A capture must be ended even if its work failed, or the stream stays unusable. */
static bool record(Device *device, Queue *queue, Enqueue *enqueue, void *work, void **recording,
                   Error *error)
{
    const Driver *driver = driver_of(device);
    if (!CALL(driver, error, cuStreamBeginCapture, queue->stream,
              CU_STREAM_CAPTURE_MODE_THREAD_LOCAL))
        return false;
    bool enqueued = enqueue(work, error);
    CUgraph graph = nullptr;
    CUgraphExec runnable;
    bool done = CALL(driver, error, cuStreamEndCapture, queue->stream, &graph) && enqueued &&
                CALL(driver, error, cuGraphInstantiateWithFlags, &runnable, graph, 0);
    if (graph)
        driver->cuGraphDestroy(graph);
    *recording = done ? runnable : nullptr;
    return done;
}

static bool replay(Device *device, Queue *queue, void *recording, Error *error)
{
    return CALL(driver_of(device), error, cuGraphLaunch, recording, queue->stream);
}

static void forget(Device *device, void *recording)
{
    if (recording)
        driver_of(device)->cuGraphExecDestroy(recording);
}

void add_queue_functions(Device *device)
{
    device->open_queue = open_queue;
    device->close_queue = close_queue;
    device->start_clock = start_clock;
    device->stop_clock = stop_clock;
    device->clear = clear;
    device->upload = upload;
    device->download = download;
    device->copy = copy;
    device->join = join;
    device->launch = launch;
    device->record = record;
    device->replay = replay;
    device->forget = forget;
}
