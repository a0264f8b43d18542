/* The rig for the simulator's own tests. */
#include "sim/rig.h"

#include <nvrtc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_OBJECTS = 256, LONGEST_TEXT = 1 << 15 };

CUstream stream;
static CUmodule modules[MOST_OBJECTS];
static CUdeviceptr buffers[MOST_OBJECTS];
static int module_count, buffer_count;
static FILE *muted;
static int real_stderr;
static uint64_t earlier_faults, expected_faults;

void check_code(const char *file, int line, const char *call, int actual, int expected)
{
    if (actual != expected)
        check_fail(file, line, "%s gave %d, not %d", call, actual, expected);
}

void mute()
{
    earlier_faults = sim_control.counters().faults;
    real_stderr = dup(STDERR_FILENO);
    muted = tmpfile();
    CHECK(muted && real_stderr >= 0 && dup2(fileno(muted), STDERR_FILENO) >= 0);
}

void check_fault(const char *file, int line, int actual, int expected, const char *words)
{
    char text[1024] = "";
    CHECK(dup2(real_stderr, STDERR_FILENO) >= 0 && close(real_stderr) == 0);
    CHECK(pread(fileno(muted), text, sizeof text - 1, 0) >= 0 && fclose(muted) == 0);
    if (actual != expected || sim_control.counters().faults != earlier_faults + 1 ||
        !strstr(text, words) || !strstr(text, sim_control.last_fault()))
        check_fail(file, line, "expected %d and \"%s\", got %d and: %s", expected, words, actual,
                   text);
    expected_faults++;
}

/* After a fault on the device these calls fail, but they still free. */
static void end_test()
{
    while (module_count)
        cuModuleUnload(modules[--module_count]);
    while (buffer_count)
        cuMemFree(buffers[--buffer_count]);
    cuStreamDestroy(stream);
    OK(cuCtxPopCurrent(nullptr));
    OK(cuDevicePrimaryCtxRelease(0));
    CHECK_THAT(sim_control.counters().faults == expected_faults, "an unexpected fault");
}

void open_rig()
{
    if (stream)
        return;
    CUcontext context;
    OK(cuInit(0));
    OK(cuDevicePrimaryCtxRetain(&context, 0));
    OK(cuCtxPushCurrent(context));
    OK(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
    CHECK(atexit(end_test) == 0);
}

static int card_architecture()
{
    int major, minor;
    open_rig();
    OK(cuDeviceGetAttribute(&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 0));
    OK(cuDeviceGetAttribute(&minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 0));
    return 10 * major + minor;
}

const void *compile(const char *source, int architecture)
{
    static char *output;
    char target[32];
    snprintf(target, sizeof target, "-arch=sm_%d",
             architecture ? architecture : card_architecture());
    int major, minor;
    OK(nvrtcVersion(&major, &minor));
    const char *options[] = {target, "-lineinfo", "-fmad=false", "--no-cache"};
    nvrtcProgram program;
    OK(nvrtcCreateProgram(&program, source, "test.cu", 0, nullptr, nullptr));
    nvrtcResult result = nvrtcCompileProgram(program, major >= 13 ? 4 : 3, options);
    size_t size;
    OK((result ? nvrtcGetProgramLogSize : nvrtcGetCUBINSize)(program, &size));
    free(output);
    output = malloc(size);
    OK((result ? nvrtcGetProgramLog : nvrtcGetCUBIN)(program, output));
    OK(nvrtcDestroyProgram(&program));
    if (result == NVRTC_ERROR_INVALID_OPTION)
        check_skip("this NVRTC does not know the card");
    CHECK_THAT(!result, "%s", output);
    return output;
}

CUfunction load(const char *source)
{
    const void *cubin = compile(source, 0);
    CUfunction kernel;
    CHECK(module_count < MOST_OBJECTS);
    OK(cuModuleLoadData(&modules[module_count], cubin));
    OK(cuModuleGetFunction(&kernel, modules[module_count++], "kernel"));
    return kernel;
}

const char *kernel_source(const char *type, const char *body)
{
    static char source[LONGEST_TEXT];
    int length = snprintf(source, sizeof source,
                          "typedef unsigned long long u64; typedef %s T;"
                          "struct Arguments { T *in, *out; int n; };"
                          "extern __shared__ T dynamic[];"
                          "extern \"C\" __global__ void kernel(Arguments arguments) {"
                          "T *in = arguments.in, *out = arguments.out;"
                          "int n = arguments.n, t = threadIdx.x; %s }",
                          type, body);
    CHECK(length < LONGEST_TEXT);
    return source;
}

CUfunction kernel_of(const char *type, const char *body)
{
    return load(kernel_source(type, body));
}

CUdeviceptr upload(const void *data, size_t bytes)
{
    open_rig();
    CHECK(buffer_count < MOST_OBJECTS);
    OK(cuMemAlloc(&buffers[buffer_count], bytes));
    if (data)
        OK(cuMemcpyHtoDAsync(buffers[buffer_count], data, bytes, stream));
    return buffers[buffer_count++];
}

CUdeviceptr zeros(size_t bytes)
{
    CUdeviceptr address = upload(nullptr, bytes);
    OK(cuMemsetD8Async(address, 0, bytes, stream));
    return address;
}

void download(void *data, CUdeviceptr address, size_t bytes)
{
    OK(cuMemcpyDtoHAsync(data, address, bytes, stream));
    OK(cuStreamSynchronize(stream));
}

CUresult launch(CUfunction kernel, Shape shape, Arguments arguments)
{
    size_t size = sizeof arguments;
    void *extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, &arguments, CU_LAUNCH_PARAM_BUFFER_SIZE, &size,
                     CU_LAUNCH_PARAM_END};
    CUlaunchAttribute early = {.id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION,
                               .value.programmaticStreamSerializationAllowed = 1};
    CUlaunchConfig config = {.gridDimX = shape.blocks ? shape.blocks : 1,
                             .gridDimY = shape.grid_height ? shape.grid_height : 1,
                             .gridDimZ = 1,
                             .blockDimX = shape.threads,
                             .blockDimY = 1,
                             .blockDimZ = 1,
                             .sharedMemBytes = shape.shared_bytes,
                             .hStream = shape.stream ? shape.stream : stream,
                             .attrs = &early,
                             .numAttrs = shape.starts_early};
    return cuLaunchKernelEx(&config, kernel, nullptr, extra);
}

CUresult run(CUfunction kernel, Shape shape, Arguments arguments)
{
    CUresult status = launch(kernel, shape, arguments);
    return status ? status : cuStreamSynchronize(shape.stream ? shape.stream : stream);
}
