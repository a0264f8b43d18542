/* Initialisation, each device's primary context, and each thread's stack of current contexts. */
#include "sim/driver/driver.h"

enum { DEEPEST_STACK = 16 };

static bool initialized;
static struct CUctx_st contexts[MOST_DEVICES];
static thread_local CUcontext stack[DEEPEST_STACK];
static thread_local int depth;

bool is_initialized()
{
    return initialized;
}

CUcontext current_context()
{
    return depth && stack[depth - 1]->references ? stack[depth - 1] : nullptr;
}

CUdevice device_of(CUcontext context)
{
    return (CUdevice)(context - contexts);
}

CUresult check_device(CUdevice device)
{
    return device >= 0 && device < settings()->device_count ? CUDA_SUCCESS
                                                            : CUDA_ERROR_INVALID_DEVICE;
}

CUresult cuInit(unsigned flags)
{
    ENTER(NEEDS_NOTHING);
    if (flags)
        return misuse(CUDA_ERROR_INVALID_VALUE, "the flags must be 0");
    if (!settings()->card)
        return misuse(CUDA_ERROR_NO_DEVICE, "MATPOW_SIM_CARD must be t4, a100, h100 or rtx5090");
    initialized = settings()->device_count > 0;
    return initialized ? CUDA_SUCCESS : CUDA_ERROR_NO_DEVICE;
}

CUresult cuDriverGetVersion(int *version)
{
    ENTER(NEEDS_NOTHING);
    *version = settings()->driver_version;
    return CUDA_SUCCESS;
}

/* NVRTC 13 asks for this, and crashes if the symbol is missing. */
CUresult cuGetExportTable(const void **table, const CUuuid *)
{
    *table = nullptr;
    return CUDA_ERROR_NOT_SUPPORTED;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device)
{
    ENTER(NEEDS_INIT);
    TRY(check_device(device));
    *context = &contexts[device];
    contexts[device].references++;
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRelease(CUdevice device)
{
    BEGIN_CALL(NEEDS_INIT);
    TRY(check_device(device));
    if (!contexts[device].references)
        return misuse(CUDA_ERROR_INVALID_CONTEXT, "the context is not retained");
    if (--contexts[device].references == 0)
        objects_report_leaks(&contexts[device], "the last release of the context");
    return status;
}

CUresult cuCtxPushCurrent(CUcontext context)
{
    ENTER(NEEDS_INIT);
    if (context < contexts || context >= contexts + MOST_DEVICES || !context->references)
        return misuse(CUDA_ERROR_INVALID_CONTEXT, "the context is not retained");
    if (depth == DEEPEST_STACK)
        return misuse(CUDA_ERROR_INVALID_VALUE, "%d pushes have had no pop", depth);
    stack[depth++] = context;
    return CUDA_SUCCESS;
}

CUresult cuCtxPopCurrent(CUcontext *context)
{
    BEGIN_CALL(NEEDS_INIT);
    if (!depth)
        return misuse(CUDA_ERROR_INVALID_CONTEXT, "this thread has no current context");
    depth--;
    if (context)
        *context = stack[depth];
    return status;
}

[[gnu::destructor]] static void report_leaks_at_exit()
{
    for (int device = 0; device < MOST_DEVICES; device++) {
        objects_report_leaks(&contexts[device], "exit");
        if (contexts[device].references)
            report(CUDA_SUCCESS, "leak at exit: the context of device %d", device);
    }
}
