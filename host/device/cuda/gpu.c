/* Opening a GPU: its facts, its context and its memory. */
#include "device/cuda/gpu.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/integers.h"

static bool enter(Device *device, Error *error)
{
    return CALL(driver_of(device), error, cuCtxPushCurrent, ((Gpu *)device)->context);
}

static void leave(Device *device)
{
    CUcontext context;
    driver_of(device)->cuCtxPopCurrent(&context);
}

/* Modules and graphs need room too, and allocations are rounded up. */
static bool free_memory(Device *device, size_t *bytes, Error *error)
{
    size_t total;
    if (!CALL(driver_of(device), error, cuMemGetInfo, bytes, &total))
        return false;
    *bytes -= smaller((int64_t)*bytes / 16, 256 << 20);
    return true;
}

static bool allocate(Device *device, size_t bytes, Address *address, Error *error)
{
    CUdeviceptr pointer = 0;
    bool done = CALL(driver_of(device), error, cuMemAlloc, &pointer, bytes ? bytes : 1);
    *address = done ? pointer : 0;
    return done;
}

static void release(Device *device, Address address)
{
    if (address)
        driver_of(device)->cuMemFree(address);
}

/* An address that CUDA does not know leaves the attributes zero. */
static bool holds(Device *device, Address address, bool *held, Error *error)
{
    const Gpu *gpu = (const Gpu *)device;
    CUpointer_attribute names[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE,
                                   CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL};
    unsigned type = 0;
    int ordinal = 0;
    bool done = CALL(&gpu->driver, error, cuPointerGetAttributes, LENGTH(names), names,
                     (void *[]){&type, &ordinal}, address);
    *held = type == CU_MEMORYTYPE_DEVICE && ordinal == gpu->ordinal;
    return done;
}

static void close_gpu(Device *device)
{
    Gpu *gpu = (Gpu *)device;
    if (gpu->context)
        gpu->driver.cuDevicePrimaryCtxRelease(gpu->handle);
    free(gpu);
}

static bool read_target(Gpu *gpu, Error *error)
{
    Target *target = &gpu->device.target;
    int major, minor, kilohertz, memory_kilohertz, bus_bits, cache;
    const struct {
        CUdevice_attribute name;
        int *value;
    } attributes[] = {
        {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, &major},
        {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, &minor},
        {CU_DEVICE_ATTRIBUTE_CLOCK_RATE, &kilohertz},
        {CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE, &memory_kilohertz},
        {CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH, &bus_bits},
        {CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE, &cache},
        {CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, &target->processors},
        {CU_DEVICE_ATTRIBUTE_SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO, &target->f64_slowdown},
        {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, &target->shared_per_block},
        {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR, &target->shared_per_processor},
        {CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR, &target->threads_per_processor},
    };
    for (int i = 0; i < LENGTH(attributes); i++)
        if (!CALL(&gpu->driver, error, cuDeviceGetAttribute, attributes[i].value,
                  attributes[i].name, gpu->handle))
            return false;
    target->gpu = target->compiles = true;
    target->arch = 10 * major + minor;
    target->clock = 1e3 * kilohertz;
    /* Two transfers a cycle. Cards that share the host's memory may report none. */
    target->bandwidth = memory_kilohertz && bus_bits ? 2e3 * memory_kilohertz * bus_bits / 8 : 1e11;
    target->cache = cache;
    return true;
}

static bool find_gpu(Gpu *gpu, int ordinal, Error *error)
{
    const Driver *driver = &gpu->driver;
    int count = 0;
    if (!CALL(driver, error, cuDeviceGetCount, &count))
        return false;
    if (ordinal >= count)
        return fail(error, MATPOW_NO_RESOURCE, "there is no GPU cuda:%d; the driver finds %d",
                    ordinal, count);
    return CALL(driver, error, cuDeviceGet, &gpu->handle, ordinal) &&
           CALL(driver, error, cuDeviceGetName, gpu->device.name, sizeof gpu->device.name,
                gpu->handle) &&
           read_target(gpu, error);
}

/* Line information names the source by an absolute path, so that a profiler finds it from anywhere.
 */
static bool choose_source_folder(Gpu *gpu, const char *profile, Error *error)
{
    cache_open(&gpu->device.cache);
    gpu->device.profiling = profile;
    snprintf(gpu->sources, sizeof gpu->sources, "%s", gpu->device.cache.folder);
    if (profile &&
        ((mkdir(profile, 0777) != 0 && errno != EEXIST) || !realpath(profile, gpu->sources)))
        return fail(error, MATPOW_FAILED, "cannot make the folder %s: %s", profile,
                    strerror(errno));
    return true;
}

static bool retain_context(Gpu *gpu, Error *error)
{
    CUcontext context = nullptr;
    if (!CALL(&gpu->driver, error, cuDevicePrimaryCtxRetain, &context, gpu->handle))
        return false;
    gpu->context = context;
    return true;
}

Device *open_cuda(int ordinal, const char *profile, Error *error)
{
    Gpu *gpu = calloc(1, sizeof *gpu);
    if (!gpu)
        return (void)out_of_memory(error), nullptr;
    Device *device = &gpu->device;
    *device = (Device){.close = close_gpu,
                       .enter = enter,
                       .leave = leave,
                       .free_memory = free_memory,
                       .allocate = allocate,
                       .release = release,
                       .holds = holds};
    gpu->ordinal = ordinal;
    add_module_functions(device);
    add_queue_functions(device);
    if (open_driver(&gpu->driver, error) && find_gpu(gpu, ordinal, error) &&
        open_nvrtc(&gpu->nvrtc, gpu->driver.version / 1000, error) &&
        choose_output(&gpu->nvrtc, device->target.arch, &gpu->output, error) &&
        choose_source_folder(gpu, profile, error) && retain_context(gpu, error)) {
        describe_compiler(&gpu->nvrtc, gpu->output, device->compiler, sizeof device->compiler);
        return device;
    }
    close_gpu(device);
    return nullptr;
}
