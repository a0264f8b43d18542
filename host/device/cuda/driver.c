/* Starting the CUDA driver, and saying why it will not start. */
#include "device/cuda/driver.h"

#include <dlfcn.h>

enum { OLDEST_VERSION = 12000 };

static const char *why_not_started(CUresult result)
{
    switch (result) {
    case CUDA_ERROR_STUB_LIBRARY:
        return "libcuda.so.1 is the toolkit's stub; take its `stubs` folder off LD_LIBRARY_PATH";
    case CUDA_ERROR_NO_DEVICE:
        return "the NVIDIA driver finds no GPU; check nvidia-smi and CUDA_VISIBLE_DEVICES";
    case CUDA_ERROR_SYSTEM_NOT_READY:
        return "the NVIDIA driver is not ready; its fabric manager may not be running";
    case CUDA_ERROR_SYSTEM_DRIVER_MISMATCH:
        return "the NVIDIA driver's library and kernel module differ; a reboot usually mends it";
    case CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE:
        return "this GPU cannot use CUDA's compatibility package; take it off LD_LIBRARY_PATH";
    default:
        return nullptr;
    }
}

/* Only the two oldest functions are asked for, so that an old driver can say that it is old. */
static bool start_driver(void *library, int *version, Error *error)
{
    struct {
        FUNCTION_POINTER(cuInit)
        FUNCTION_POINTER(cuDriverGetVersion)
    } oldest;
    if (find_functions(library, (const char *[]){"cuInit", "cuDriverGetVersion", nullptr}, &oldest))
        return fail(error, MATPOW_NO_RESOURCE, "libcuda.so.1 is not an NVIDIA driver");
    CUresult result = oldest.cuInit(0);
    if (result == CUDA_SUCCESS)
        result = oldest.cuDriverGetVersion(version);
    if (why_not_started(result))
        return fail(error, MATPOW_NO_RESOURCE, "%s", why_not_started(result));
    if (result != CUDA_SUCCESS)
        return fail(error, MATPOW_NO_RESOURCE, "the NVIDIA driver does not start (error %d)",
                    result);
    if (*version < OLDEST_VERSION)
        return fail(
            error, MATPOW_NO_RESOURCE,
            "the NVIDIA driver is too old: it runs CUDA %d.%d, and CUDA 12 needs driver 525",
            *version / 1000, *version % 1000 / 10);
    return true;
}

bool open_driver(Driver *driver, Error *error)
{
    static const char *const names[] = {DRIVER_FUNCTIONS(FUNCTION_NAME) nullptr};
    void *library = dlopen("libcuda.so.1", RTLD_NOW);
    if (!library)
        return fail(error, MATPOW_NO_RESOURCE, "there is no NVIDIA driver (libcuda.so.1)");
    if (!start_driver(library, &driver->version, error))
        return false;
    const char *missing = find_functions(library, names, driver);
    return !missing || fail(error, MATPOW_NO_RESOURCE, "the NVIDIA driver lacks %s", missing);
}

bool driver_succeeded(const Driver *driver, CUresult result, const char *call, Error *error)
{
    if (result == CUDA_SUCCESS)
        return true;
    if (result == CUDA_ERROR_OUT_OF_MEMORY)
        return fail(error, MATPOW_NO_RESOURCE,
                    "the GPU's memory is full (%s); nvidia-smi shows what holds it", call);
    const char *meaning = nullptr;
    driver->cuGetErrorString(result, &meaning);
    return fail(error, MATPOW_FAILED, "the GPU failed in %s: %s (error %d)", call,
                meaning ? meaning : "no description", result);
}
