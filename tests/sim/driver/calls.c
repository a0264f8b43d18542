/* What happens around every call: locking, counting, failing on demand and sticky errors. */
#include "sim/driver/driver.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static const char *current_function;
static uint64_t calls_made, armed_call;
static CUresult unseen_error, sticky_error;

static bool is_named(const char *function, const char *name)
{
    return starts_with(function, name) &&
           (!function[strlen(name)] || same_text(function + strlen(name), "_v2"));
}

static CUresult injected_failure(const char *function)
{
    const Settings *chosen = settings();
    calls_made++;
    if (calls_made == armed_call || calls_made == chosen->failing_call)
        return is_named(function, "cuMemAlloc") ? CUDA_ERROR_OUT_OF_MEMORY : CUDA_ERROR_UNKNOWN;
    return is_named(function, chosen->failing_function) ? chosen->failure_code : CUDA_SUCCESS;
}

CUresult call_begin(const char *function, Need need)
{
    pthread_mutex_lock(&lock);
    current_function = function;
    counters.calls++;
    CUresult failure = injected_failure(function);
    if (failure) {
        /* The caller may now free its buffers without a wait, so nothing must land later. */
        streams_finish_all();
        counters.injected_failures++;
        return failure;
    }
    if (is_stub())
        return CUDA_ERROR_STUB_LIBRARY;
    if (need >= NEEDS_INIT && !is_initialized())
        return misuse(CUDA_ERROR_NOT_INITIALIZED, "cuInit has not succeeded");
    if (need == NEEDS_CONTEXT && !current_context())
        return misuse(CUDA_ERROR_INVALID_CONTEXT, "this thread has no current context");
    return need == NEEDS_CONTEXT ? sticky_error : CUDA_SUCCESS;
}

void call_end(const CUresult *)
{
    pthread_mutex_unlock(&lock);
}

CUresult misuse(CUresult code, const char *format, ...)
{
    char text[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    return report(code, "%s: %s", current_function, text);
}

void device_fail(CUresult code)
{
    unseen_error = code;
}

bool device_has_failed()
{
    return unseen_error;
}

CUresult device_status_after_wait()
{
    return sticky_error = unseen_error;
}

static SimCounters read_counters()
{
    pthread_mutex_lock(&lock);
    SimCounters copy = counters;
    pthread_mutex_unlock(&lock);
    return copy;
}

static void reset_counters()
{
    pthread_mutex_lock(&lock);
    counters = (SimCounters){.peak_bytes = counters.live_bytes,
                             .live_bytes = counters.live_bytes,
                             .live_allocations = counters.live_allocations,
                             .live_objects = counters.live_objects};
    pthread_mutex_unlock(&lock);
}

static void fail_call(uint64_t n)
{
    pthread_mutex_lock(&lock);
    armed_call = calls_made + n;
    pthread_mutex_unlock(&lock);
}

const SimControl sim_control = {read_counters, reset_counters, fail_call, last_report};
