/* The cards that the simulator poses as, what they refuse, and failure on demand. */
#include "sim/rig.h"

#include <nvrtc.h>
#include <stdlib.h>
#include <string.h>

static int attribute(CUdevice_attribute which)
{
    int value;
    OK(cuDeviceGetAttribute(&value, which, 0));
    return value;
}

static void check_card(const char *key, const char *name, int multiprocessors, int shared_bytes)
{
    setenv("MATPOW_SIM_CARD", key, true);
    CUfunction kernel = kernel_of("int", "__shared__ int fixed[64];"
                                         "fixed[t] = dynamic[n + t] = t; __syncthreads();"
                                         "out[t] = fixed[63 - t] + dynamic[n + 1];");
    char actual[64];
    int static_bytes, room = shared_bytes - 256, results[64];
    OK(cuDeviceGetName(actual, sizeof actual, 0));
    OK(cuFuncGetAttribute(&static_bytes, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, kernel));
    CHECK(strcmp(actual, name) == 0 && static_bytes == 256);
    CHECK(attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT) == multiprocessors);
    CHECK(attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN) == shared_bytes);

    Shape shape = {64, .shared_bytes = room};
    Arguments arguments = {.out = upload(nullptr, sizeof results), .n = room / 4 - 64};
    CUfunction_attribute limit = CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
    CHECK_FAULT(run(kernel, shape, arguments), CUDA_ERROR_INVALID_VALUE, "allows 48896 bytes");
    CHECK_FAULT(cuFuncSetAttribute(kernel, limit, room + 1), CUDA_ERROR_INVALID_VALUE, "has room");
    OK(cuFuncSetAttribute(kernel, limit, room));
    OK(run(kernel, shape, arguments));
    download(results, arguments.out, sizeof results);
    CHECK(results[0] == 64 && results[63] == 1);
}

TEST(poses_as_a_t4)
{
    check_card("t4", "Simulated T4", 40, 64 * 1024);
    CHECK_FAULT(run(kernel_of("int", ""), (Shape){1, .starts_early = true}, (Arguments){}),
                CUDA_ERROR_NOT_SUPPORTED, "needs sm_90");
}

TEST(poses_as_an_a100)
{
    check_card("a100", "Simulated A100", 108, 163 * 1024);
}

TEST(poses_as_an_h100_by_default)
{
    check_card("", "Simulated H100", 132, 227 * 1024);
    CHECK(attribute(CU_DEVICE_ATTRIBUTE_CLOCK_RATE) == 1980000 / 30000);
}

TEST(poses_as_an_rtx_5090)
{
    check_card("rtx5090", "Simulated RTX 5090", 170, 99 * 1024);
}

TEST(an_unknown_card_is_no_device)
{
    setenv("MATPOW_SIM_CARD", "h1000", true);
    CHECK_FAULT(cuInit(0), CUDA_ERROR_NO_DEVICE, "MATPOW_SIM_CARD must be");
}

TEST(refuses_an_image_that_is_not_for_the_card)
{
    open_rig();
    const void *cubin = compile(kernel_source("int", ""), 80);
    CUmodule module;
    CHECK_FAULT(cuModuleLoadData(&module, cubin), CUDA_ERROR_NO_BINARY_FOR_GPU,
                "sm_80 cannot run on sm_90");
    CHECK_FAULT(cuModuleLoadData(&module, "text"), CUDA_ERROR_INVALID_IMAGE, "not a cubin");
}

TEST(refuses_grids_and_blocks_beyond_the_limits)
{
    CUfunction kernel = kernel_of("int", "");
    OK(run(kernel, (Shape){1024}, (Arguments){}));
    OK(run(kernel, (Shape){1, .grid_height = 65535}, (Arguments){}));
    CHECK_FAULT(run(kernel, (Shape){1025}, (Arguments){}), CUDA_ERROR_INVALID_VALUE, "block of");
    CHECK_FAULT(run(kernel, (Shape){}, (Arguments){}), CUDA_ERROR_INVALID_VALUE, "block of");
    CHECK_FAULT(run(kernel, (Shape){1, .grid_height = 65536}, (Arguments){}),
                CUDA_ERROR_INVALID_VALUE, "grid of (1,65536,1)");
}

TEST(refuses_more_threads_than_the_launch_bounds_and_parameters_of_another_size)
{
    CUfunction kernel =
        load("extern \"C\" __global__ void __launch_bounds__(64) kernel(int *p) {}");
    CHECK_FAULT(run(kernel, (Shape){65}, (Arguments){}), CUDA_ERROR_INVALID_VALUE,
                "allows 64 threads");
    CHECK_FAULT(run(kernel, (Shape){64}, (Arguments){}), CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES,
                "takes 8 bytes of parameters, not 24");
}

static int occupancy(CUfunction kernel, int threads, size_t shared_bytes)
{
    int blocks;
    OK(cuOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, threads, shared_bytes));
    return blocks;
}

TEST(registers_limit_a_block_and_its_occupancy)
{
    CUfunction kernel = kernel_of(
        "double",
        "volatile T *from = in; T kept[70];"
        "_Pragma(\"unroll\") for (int i = 0; i < 70; i++) kept[i] = from[i];"
        "_Pragma(\"unroll\") for (int i = 0; i < 70; i++) ((volatile T *)out)[t] = kept[69 - i];");
    int registers, local_bytes;
    OK(cuFuncGetAttribute(&registers, CU_FUNC_ATTRIBUTE_NUM_REGS, kernel));
    OK(cuFuncGetAttribute(&local_bytes, CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, kernel));
    CHECK(registers >= 140 && registers <= 168 && local_bytes == 0);
    CHECK(occupancy(kernel, 128, 0) == 3 && occupancy(kernel, 512, 0) == 0);
    Arguments arguments = {zeros(1024), zeros(4096)};
    OK(run(kernel, (Shape){384}, arguments));
    CHECK_FAULT(run(kernel, (Shape){385}, arguments), CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES,
                "registers, too many");
}

TEST(threads_blocks_and_shared_memory_limit_occupancy)
{
    CUfunction kernel =
        kernel_of("int", "int own[40]; for (int i = 0; i < n; i++) own[i] = i; out[t] = own[t];");
    int local_bytes;
    OK(cuFuncGetAttribute(&local_bytes, CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, kernel));
    CHECK(local_bytes == 160);
    CHECK(occupancy(kernel, 32, 0) == 32 && occupancy(kernel, 1024, 0) == 2);
    CHECK(occupancy(kernel, 32, 37 * 1024) == 6 && occupancy(kernel, 32, 37 * 1024 + 1) == 5);
}

TEST(memory_runs_out_where_it_is_told_to)
{
    setenv("MATPOW_SIM_MEMORY", "1000", true);
    upload(nullptr, 600);
    size_t available, total;
    CUdeviceptr address;
    OK(cuMemGetInfo(&available, &total));
    CHECK(available == 400 && total == 1000);
    CHECK_CODE(cuMemAlloc(&address, 401), CUDA_ERROR_OUT_OF_MEMORY);
    OK(cuMemAlloc(&address, 400));
    OK(cuMemFree(address));
    SimCounters counted = sim_control.counters();
    CHECK(counted.peak_bytes == 1000 && counted.live_bytes == 600 && counted.live_allocations == 1);
    CHECK_FAULT(cuMemAlloc(&address, 0), CUDA_ERROR_INVALID_VALUE, "cannot be empty");
}

TEST(there_can_be_no_device_and_an_old_driver)
{
    setenv("MATPOW_SIM_DEVICES", "0", true);
    setenv("MATPOW_SIM_DRIVER", "12020", true);
    int number;
    CHECK_CODE(cuInit(0), CUDA_ERROR_NO_DEVICE);
    OK(cuDriverGetVersion(&number));
    CHECK(number == 12020);
    CHECK_FAULT(cuDeviceGetCount(&number), CUDA_ERROR_NOT_INITIALIZED, "cuInit has not succeeded");
}

TEST(an_old_driver_refuses_a_cubin_from_cuda_13)
{
    setenv("MATPOW_SIM_DRIVER", "12020", true);
    const void *cubin = compile(kernel_source("int", ""), 0);
    int major, minor;
    OK(nvrtcVersion(&major, &minor));
    if (major < 13)
        check_skip("this NVRTC is older");
    CUmodule module;
    CHECK_FAULT(cuModuleLoadData(&module, cubin), CUDA_ERROR_INVALID_IMAGE, "needs a newer driver");
}

TEST(the_nth_call_fails_once)
{
    setenv("MATPOW_SIM_FAIL", "2", true);
    const char *name;
    OK(cuInit(0));
    CHECK_CODE(cuInit(0), CUDA_ERROR_UNKNOWN);
    OK(cuInit(0));
    OK(cuGetErrorName(CUDA_ERROR_UNKNOWN, &name));
    CHECK(strcmp(name, "CUDA_ERROR_UNKNOWN") == 0);
    CHECK(sim_control.counters().calls == 3 && sim_control.counters().injected_failures == 1);
}

TEST(a_free_that_fails_still_frees)
{
    open_rig();
    CUdeviceptr address;
    sim_control.fail_call(2);
    OK(cuMemAlloc(&address, 8));
    CHECK_CODE(cuMemFree(address), CUDA_ERROR_UNKNOWN);
    CHECK(sim_control.counters().live_allocations == 0);
}

TEST(one_function_always_fails)
{
    setenv("MATPOW_SIM_FAIL", "cuMemAlloc:46", true);
    open_rig();
    CUdeviceptr address;
    for (int attempt = 0; attempt < 2; attempt++)
        CHECK_CODE(cuMemAlloc(&address, 8), CUDA_ERROR_DEVICE_UNAVAILABLE);
}

TEST(a_stub_fails_everything_and_sets_nothing)
{
    setenv("MATPOW_SIM_FAIL", "cuInit:34", true);
    int version = -1;
    const char *text = "unset";
    CHECK_CODE(cuInit(0), CUDA_ERROR_STUB_LIBRARY);
    CHECK_CODE(cuDriverGetVersion(&version), CUDA_ERROR_STUB_LIBRARY);
    CHECK_CODE(cuGetErrorString(CUDA_ERROR_STUB_LIBRARY, &text), CUDA_ERROR_STUB_LIBRARY);
    CHECK(version == -1 && strcmp(text, "unset") == 0);
}
