/* Streams, and the copies to the host that they hold back until the host waits. */
#include "sim/driver/driver.h"

#include <stdlib.h>

typedef struct {
    Moment moment;
    void *host, *data;
    size_t bytes;
} Delivery;

static Delivery *deliveries;
static int delivery_count;

void stream_deliver(void *host, const void *data, size_t bytes)
{
    *APPEND(deliveries, delivery_count) = (Delivery){present, host, copy_of(data, bytes), bytes};
    memset(host, 0xff, bytes);
}

/* Removes the deliveries that are past, and returns how many there were. */
static int settle_deliveries(bool lands)
{
    int count = delivery_count;
    delivery_count = 0;
    for (int i = 0; i < count; i++) {
        Delivery delivery = deliveries[i];
        if (!order_is_past(delivery.moment)) {
            deliveries[delivery_count++] = delivery;
            continue;
        }
        if (lands)
            memcpy(delivery.host, delivery.data, delivery.bytes);
        free(delivery.data);
    }
    return count - delivery_count;
}

/* Copies that nobody waited for are dropped, since their buffers may be gone. */
static void release_stream(void *object)
{
    CUstream stream = object;
    order_wait(stream->latest);
    if (settle_deliveries(false) && !device_has_failed())
        report(CUDA_SUCCESS, "a stream ends with no wait for its copy to the host");
}

static const Class stream_class = {"stream", release_stream};

CUresult stream_check(CUstream stream)
{
    if (!stream)
        return misuse(CUDA_ERROR_NOT_SUPPORTED, "the null stream is not simulated");
    return object_check(&stream_class, stream);
}

/* The two default streams, by their names, take tasks and waits. They are as independent as any
 * others, which is stricter than the driver. */
static CUresult find_stream(CUstream *stream)
{
    static struct CUstream_st legacy[MOST_DEVICES];
    static thread_local struct CUstream_st per_thread[MOST_DEVICES];
    if (*stream != CU_STREAM_LEGACY && *stream != CU_STREAM_PER_THREAD)
        return stream_check(*stream);
    *stream = &(*stream == CU_STREAM_LEGACY ? legacy : per_thread)[device_of(current_context())];
    if (!(*stream)->object.class)
        **stream = (struct CUstream_st){{&stream_class}, order_new_stream()};
    return CUDA_SUCCESS;
}

CUresult stream_submit(CUstream stream, Task *task, const void *arguments, size_t size)
{
    TRY(find_stream(&stream));
    if (stream->capture)
        return graph_record(stream->capture, task, arguments, size);
    stream->latest.ticket++;
    present = stream->latest;
    if (!device_has_failed())
        device_fail(task(arguments));
    return CUDA_SUCCESS;
}

CUresult stream_wait_until(Moment moment)
{
    order_wait(moment);
    settle_deliveries(true);
    return device_status_after_wait();
}

void streams_finish_all()
{
    for (CUstream stream = nullptr; (stream = object_next(&stream_class, stream));)
        order_wait(stream->latest);
    settle_deliveries(true);
}

CUresult cuStreamCreate(CUstream *stream, unsigned flags)
{
    ENTER(NEEDS_CONTEXT);
    if (flags > CU_STREAM_NON_BLOCKING)
        return misuse(CUDA_ERROR_INVALID_VALUE, "unknown flags %#x", flags);
    *stream = object_create(&stream_class, sizeof **stream);
    (*stream)->latest = order_new_stream();
    return CUDA_SUCCESS;
}

CUresult cuStreamDestroy(CUstream stream)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    return object_destroy(&stream_class, stream, status);
}

CUresult cuStreamSynchronize(CUstream stream)
{
    ENTER(NEEDS_CONTEXT);
    TRY(find_stream(&stream));
    return stream->capture ? graph_refuse(stream->capture) : stream_wait_until(stream->latest);
}
