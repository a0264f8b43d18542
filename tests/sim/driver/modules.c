/* Modules, their functions' attributes, and occupancy. */
#include "sim/driver/modules.h"

#include "sim/ptx/module.h"

#include <stdlib.h>

/* Each quarter of a multiprocessor has its own registers, which a warp takes in units. */
enum { PARTITIONS = 4, REGISTER_UNIT = 256, FIRST_PTX_OF_CUDA_13 = 9 };

struct CUmod_st {
    Object object;
    Program program;
    struct CUfunc_st *functions;
};

static void release_module(void *object)
{
    CUmodule module = object;
    program_release(&module->program);
    free(module->functions);
}

static const Class module_class = {"module", release_module};

static CUresult check_cubin(const void *cubin)
{
    if (!cubin_is_valid(cubin))
        return misuse(CUDA_ERROR_INVALID_IMAGE, "the image is not a cubin");
    int built = cubin_architecture(cubin), actual = settings()->card->architecture;
    if (built / 10 != actual / 10 || built > actual)
        return misuse(CUDA_ERROR_NO_BINARY_FOR_GPU, "a cubin for sm_%d cannot run on sm_%d", built,
                      actual);
    return CUDA_SUCCESS;
}

static CUresult load(CUmodule module, const void *cubin)
{
    const Program *program = &module->program;
    TRY(program_load(&module->program, cubin));
    if (program->ptx_major >= FIRST_PTX_OF_CUDA_13 && settings()->driver_version < 13000)
        return misuse(CUDA_ERROR_INVALID_IMAGE, "a cubin from CUDA 13 needs a newer driver");
    module->functions = zeroed(program->kernel_count * sizeof *module->functions);
    for (int i = 0; i < program->kernel_count; i++) {
        Resources resources = cubin_resources(cubin, program->kernels[i].name);
        module->functions[i] = (struct CUfunc_st){program, &program->kernels[i], resources,
                                                  DEFAULT_SHARED_BYTES - resources.shared_bytes};
    }
    return CUDA_SUCCESS;
}

CUresult cuModuleLoadData(CUmodule *result, const void *cubin)
{
    ENTER(NEEDS_CONTEXT);
    TRY(check_cubin(cubin));
    CUmodule module = object_create(&module_class, sizeof *module);
    CUresult outcome = load(module, cubin);
    if (outcome)
        return object_destroy(&module_class, module, outcome);
    *result = module;
    return CUDA_SUCCESS;
}

CUresult cuModuleUnload(CUmodule module)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    return object_destroy(&module_class, module, status);
}

CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name)
{
    ENTER(NEEDS_CONTEXT);
    TRY(object_check(&module_class, module));
    for (int i = 0; i < module->program.kernel_count; i++)
        if (same_text(module->program.kernels[i].name, name)) {
            *function = &module->functions[i];
            return CUDA_SUCCESS;
        }
    return CUDA_ERROR_NOT_FOUND;
}

CUresult function_check(CUfunction function)
{
    for (CUmodule module = nullptr; (module = object_next(&module_class, module));)
        for (int i = 0; i < module->program.kernel_count; i++)
            if (function == &module->functions[i])
                return object_check(&module_class, module);
    return misuse(CUDA_ERROR_INVALID_HANDLE, "the function's module is not loaded");
}

int function_resident_warps(CUfunction function)
{
    int per_warp = round_up(function->resources.registers * WARP_SIZE, REGISTER_UNIT);
    return REGISTERS_PER_SM / PARTITIONS / per_warp * PARTITIONS;
}

static int least(int a, int b)
{
    return a < b ? a : b;
}

static int most_threads(CUfunction function)
{
    int bound = function->kernel->most_threads;
    return least(bound ? bound : MOST_THREADS, function_resident_warps(function) * WARP_SIZE);
}

CUresult cuFuncGetAttribute(int *value, CUfunction_attribute attribute, CUfunction function)
{
    ENTER(NEEDS_CONTEXT);
    TRY(function_check(function));
    if (attribute == CU_FUNC_ATTRIBUTE_NUM_REGS)
        *value = function->resources.registers;
    else if (attribute == CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES)
        *value = function->resources.local_bytes;
    else if (attribute == CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES)
        *value = function->resources.shared_bytes;
    else if (attribute == CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK)
        *value = most_threads(function);
    else
        return misuse(CUDA_ERROR_INVALID_VALUE, "attribute %d is not simulated", attribute);
    return CUDA_SUCCESS;
}

CUresult cuFuncSetAttribute(CUfunction function, CUfunction_attribute attribute, int value)
{
    ENTER(NEEDS_CONTEXT);
    TRY(function_check(function));
    if (attribute != CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES)
        return misuse(CUDA_ERROR_INVALID_VALUE, "attribute %d is not simulated", attribute);
    int room = most_shared_per_block(settings()->card) - function->resources.shared_bytes;
    if (value < 0 || value > room)
        return misuse(CUDA_ERROR_INVALID_VALUE, "%s has room for %d bytes of shared memory, not %d",
                      function->kernel->name, room, value);
    function->most_dynamic_shared = value;
    return CUDA_SUCCESS;
}

static int resident_blocks(const Card *card, CUfunction function, int threads, int dynamic_shared)
{
    int warps = round_up(threads, WARP_SIZE) / WARP_SIZE;
    int shared = round_up(function->resources.shared_bytes + dynamic_shared + card->reserved_shared,
                          card->architecture < 80 ? 256 : 128);
    int most_warps = least(card->threads_per_sm / WARP_SIZE, function_resident_warps(function));
    int blocks = least(card->blocks_per_sm, most_warps / warps);
    return shared ? least(blocks, card->shared_per_sm / shared) : blocks;
}

CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, CUfunction function, int threads,
                                                     size_t dynamic_shared)
{
    ENTER(NEEDS_CONTEXT);
    TRY(function_check(function));
    if (threads <= 0)
        return misuse(CUDA_ERROR_INVALID_VALUE, "a block cannot have %d threads", threads);
    bool fits = threads <= most_threads(function) &&
                dynamic_shared <= (size_t)function->most_dynamic_shared;
    *blocks = fits ? resident_blocks(settings()->card, function, threads, dynamic_shared) : 0;
    return CUDA_SUCCESS;
}
