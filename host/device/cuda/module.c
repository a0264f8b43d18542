/* From a kernel's source to a function on the GPU, by way of the cache. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "device/cuda/gpu.h"

/* The binary names its source's path, so that is part of its key. */
static void *find_image(const Gpu *gpu, Module *module, Error *error)
{
    const Device *device = &gpu->device;
    const Kernel *kernel = module->kernel;
    Path source =
        keyed_path(gpu->sources, kernel->name, "cu", (const char *[]){kernel->source, nullptr});
    Path binary =
        keyed_path(device->cache.folder, kernel->name, "cubin",
                   (const char *[]){kernel->source, device->compiler, source.text, nullptr});
    size_t size;
    void *image = cache_read(&binary, &size);
    if ((device->profiling || !image) && !publish_text(&source, kernel->source) &&
        device->profiling) {
        error_set(error, MATPOW_FAILED, "cannot write %s: %s", source.text, strerror(errno));
        free(image);
        return nullptr;
    }
    if (image)
        return image;
    module->compiled = true;
    image = compile_cuda(&gpu->nvrtc, kernel, source.text[0] ? source.text : kernel->name,
                         gpu->output, &size, error);
    if (image)
        cache_write(&binary, image, size);
    return image;
}

static bool find_function(const Driver *driver, Module *module, Error *error)
{
    const Kernel *kernel = module->kernel;
    CUfunction function;
    if (!CALL(driver, error, cuModuleGetFunction, &function, module->library, kernel->name))
        return false;
    module->function = function;
    return CALL(driver, error, cuFuncSetAttribute, function,
                CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, kernel->shared_bytes) &&
           CALL(driver, error, cuFuncGetAttribute, &module->registers, CU_FUNC_ATTRIBUTE_NUM_REGS,
                function) &&
           CALL(driver, error, cuFuncGetAttribute, &module->spilled_bytes,
                CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, function) &&
           CALL(driver, error, cuOccupancyMaxActiveBlocksPerMultiprocessor,
                &module->resident_blocks, function, kernel->threads, kernel->shared_bytes);
}

static bool load(Device *device, Module *module, Error *error)
{
    void *image = find_image((Gpu *)device, module, error);
    CUmodule library;
    bool loaded = image && CALL(driver_of(device), error, cuModuleLoadData, &library, image);
    free(image);
    if (!loaded)
        return false;
    module->library = library;
    return find_function(driver_of(device), module, error);
}

static void unload(Device *device, Module *module)
{
    if (module->library)
        driver_of(device)->cuModuleUnload(module->library);
}

void add_module_functions(Device *device)
{
    device->load = load;
    device->unload = unload;
}
