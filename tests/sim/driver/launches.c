/* Kernel launches, and the reasons for which a card refuses one. */
#include "sim/driver/modules.h"
#include "sim/warp/launch.h"

#include <limits.h>
#include <stdlib.h>

typedef struct {
    CUfunction function;
    Launch launch;
    uint8_t parameters[];
} Submission;

static CUresult check_extent(const Launch *launch, const char *what, const unsigned size[3],
                             const unsigned limit[3])
{
    for (int axis = 0; axis < 3; axis++)
        if (size[axis] == 0 || size[axis] > limit[axis])
            return misuse(CUDA_ERROR_INVALID_VALUE, "%s cannot have a %s of (%u,%u,%u)",
                          launch->kernel->name, what, size[0], size[1], size[2]);
    return CUDA_SUCCESS;
}

static CUresult check_limits(CUfunction function, const Launch *launch)
{
    const Kernel *kernel = function->kernel;
    TRY(check_extent(launch, "grid", launch->grid,
                     (const unsigned[]){INT_MAX, MOST_GRID_HEIGHT, MOST_GRID_HEIGHT}));
    TRY(check_extent(launch, "block", launch->block,
                     (const unsigned[]){MOST_THREADS, MOST_THREADS, MOST_BLOCK_DEPTH}));
    int threads = launch->block[0] * launch->block[1] * launch->block[2];
    int bound = kernel->most_threads ? kernel->most_threads : MOST_THREADS;
    if (threads > bound)
        return misuse(CUDA_ERROR_INVALID_VALUE, "%s allows %d threads, not %d", kernel->name, bound,
                      threads);
    if (threads > function_resident_warps(function) * WARP_SIZE)
        return misuse(CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES,
                      "%s needs %d registers, too many for %d threads", kernel->name,
                      function->resources.registers, threads);
    if (launch->dynamic_shared_bytes > (size_t)function->most_dynamic_shared)
        return misuse(CUDA_ERROR_INVALID_VALUE,
                      "%s allows %d bytes of dynamic shared memory, not %zu", kernel->name,
                      function->most_dynamic_shared, launch->dynamic_shared_bytes);
    return CUDA_SUCCESS;
}

static CUresult read_attributes(const CUlaunchConfig *config, Launch *launch)
{
    for (unsigned i = 0; i < config->numAttrs; i++) {
        const CUlaunchAttribute *attribute = &config->attrs[i];
        if (attribute->id != CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION)
            return misuse(CUDA_ERROR_NOT_SUPPORTED, "attribute %d is not simulated", attribute->id);
        launch->starts_early = attribute->value.programmaticStreamSerializationAllowed;
    }
    if (launch->starts_early && settings()->card->architecture < 90)
        return misuse(CUDA_ERROR_NOT_SUPPORTED, "programmatic stream serialization needs sm_90");
    return CUDA_SUCCESS;
}

static CUresult find_parameters(const Kernel *kernel, void **extra, const void **buffer)
{
    size_t size = 0;
    for (; extra && (uintptr_t)extra[0] != CU_LAUNCH_PARAM_END_AS_INT; extra += 2) {
        if ((uintptr_t)extra[0] == CU_LAUNCH_PARAM_BUFFER_POINTER_AS_INT)
            *buffer = extra[1];
        else if ((uintptr_t)extra[0] == CU_LAUNCH_PARAM_BUFFER_SIZE_AS_INT)
            size = *(const size_t *)extra[1];
    }
    if (size != kernel->bytes[PARAMETER] || (size && !*buffer))
        return misuse(CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES,
                      "%s takes %zu bytes of parameters, not %zu", kernel->name,
                      kernel->bytes[PARAMETER], size);
    return CUDA_SUCCESS;
}

/* In a graph this can run after the module is gone. */
static CUresult run(const void *arguments)
{
    const Submission *submission = arguments;
    TRY(function_check(submission->function));
    Launch launch = submission->launch;
    launch.parameters = (uint8_t *)submission->parameters;
    return launch_run(&launch);
}

static CUresult submit(CUstream stream, CUfunction function, Launch launch, const void *parameters)
{
    size_t bytes = function->kernel->bytes[PARAMETER];
    Submission *submission = zeroed(sizeof *submission + bytes);
    *submission = (Submission){function, launch};
    if (parameters)
        memcpy(submission->parameters, parameters, bytes);
    CUresult status = stream_submit(stream, run, submission, sizeof *submission + bytes);
    free(submission);
    return status;
}

CUresult cuLaunchKernelEx(const CUlaunchConfig *config, CUfunction function, void **pointers,
                          void **extra)
{
    ENTER(NEEDS_CONTEXT);
    TRY(function_check(function));
    if (pointers)
        return misuse(CUDA_ERROR_NOT_SUPPORTED, "pass parameters in `extra`, which has a size");
    Launch launch = {function->program,
                     function->kernel,
                     {config->gridDimX, config->gridDimY, config->gridDimZ},
                     {config->blockDimX, config->blockDimY, config->blockDimZ},
                     config->sharedMemBytes,
                     .breaks_mma = settings()->breaks_mma};
    const void *parameters = nullptr;
    TRY(check_limits(function, &launch));
    TRY(read_attributes(config, &launch));
    TRY(find_parameters(function->kernel, extra, &parameters));
    return submit(config->hStream, function, launch, parameters);
}
