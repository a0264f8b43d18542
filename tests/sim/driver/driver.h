/* What the driver's entry points share: one lock, the rules for entering, and the live objects. */
#pragma once

#include "sim/base/heap.h"
#include "sim/base/order.h"
#include "sim/base/report.h"
#include "sim/base/storage.h"
#include "sim/driver/settings.h"

typedef enum { NEEDS_NOTHING, NEEDS_INIT, NEEDS_CONTEXT } Need;

/* Holds the lock until the function returns, and declares `status`: whether the call may go on.
 * Calls that free or end something go on regardless, and return the status afterwards. */
#define BEGIN_CALL(need) [[gnu::cleanup(call_end)]] CUresult status = call_begin(__func__, need)

#define TRY(call)                                                                                  \
    do {                                                                                           \
        CUresult failure = (call);                                                                 \
        if (failure)                                                                               \
            return failure;                                                                        \
    } while (0)

#define ENTER(need)                                                                                \
    BEGIN_CALL(need);                                                                              \
    TRY(status)

/* calls.c */
CUresult call_begin(const char *function, Need need);
void call_end(const CUresult *status);
/* Reports that the current call is used wrongly, and returns the code. */
[[gnu::format(printf, 2, 3)]] CUresult misuse(CUresult code, const char *format, ...);
/* A fault on the device is seen at the next wait, and from then on by every call. */
void device_fail(CUresult code);
bool device_has_failed();
CUresult device_status_after_wait();

/* context.c */
struct CUctx_st {
    int references;
    size_t allocated_bytes;
};
bool is_initialized();
CUcontext current_context();
CUdevice device_of(CUcontext context);
CUresult check_device(CUdevice device);

/* objects.c */
typedef struct {
    const char *name;
    void (*release)(void *object); /* what it owns, if anything */
} Class;

/* The first member of everything that a handle points at. */
typedef struct Object {
    const Class *class;
    CUcontext context;
    struct Object *next;
} Object;

void *object_create(const Class *class, size_t size);
/* The live object of this class after `previous`, or the first after null. */
void *object_next(const Class *class, const void *previous);
/* Reports a handle that is not live, or belongs to a context other than the current one. */
CUresult object_check(const Class *class, const void *handle);
/* Destroys a valid handle whatever the call's status, and returns the first error. */
CUresult object_destroy(const Class *class, void *handle, CUresult status);
void objects_report_leaks(CUcontext context, const char *when);

/* memory.c: heap_access for a task, with any problem reported. */
CUresult device_data(const char *what, CUdeviceptr address, size_t bytes, Intent intent,
                     uint8_t **data);

/* streams.c */
typedef CUresult Task(const void *arguments);
/* Runs a task in stream order, or copies it and its arguments into the graph being captured. */
CUresult stream_submit(CUstream stream, Task *task, const void *arguments, size_t size);
/* For a task: the host receives these bytes when it waits, and sees only ones until then. */
void stream_deliver(void *host, const void *data, size_t bytes);
CUresult stream_wait_until(Moment moment);
void streams_finish_all();

struct CUstream_st {
    Object object;
    Moment latest;
    CUgraph capture;
};
CUresult stream_check(CUstream stream);

/* graphs.c */
CUresult graph_record(CUgraph graph, Task *task, const void *arguments, size_t size);
/* Spoils a capture, because of a call that is not allowed during one. */
CUresult graph_refuse(CUgraph graph);
/* The same for any capture whose mode forbids this thread to allocate or free. */
CUresult refuse_if_capturing();
