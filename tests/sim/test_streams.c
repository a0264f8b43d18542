/* Contexts, streams, events, graphs and cuBLAS: what they do, and how their misuse shows. */
#include "sim/rig.h"

#include <cublas_v2.h>
#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static CUstream new_stream()
{
    CUstream other;
    OK(cuStreamCreate(&other, CU_STREAM_NON_BLOCKING));
    return other;
}

static int first_int(CUdeviceptr address)
{
    int value;
    download(&value, address, sizeof value);
    return value;
}

TEST(a_copy_to_the_host_lands_only_at_the_wait)
{
    int sent = 7, received = 0;
    CUdeviceptr address = upload(&sent, sizeof sent);
    OK(cuMemcpyDtoHAsync(&received, address, sizeof received, stream));
    CHECK(received == -1);
    OK(cuStreamSynchronize(stream));
    CHECK(received == 7 && sim_control.counters().bytes_to_device == sizeof sent);

    CUstream other = new_stream();
    OK(cuMemcpyDtoHAsync(&received, address, sizeof received, other));
    CHECK_FAULT(cuStreamDestroy(other), CUDA_SUCCESS, "no wait for its copy to the host");
}

TEST(memory_passes_between_streams_only_through_a_wait)
{
    CUdeviceptr address = zeros(4);
    CUstream other = new_stream();
    OK(cuStreamSynchronize(stream));
    OK(cuMemsetD8Async(address, 1, 4, other));
    CHECK_FAULT(cuMemsetD8Async(address, 2, 4, stream), CUDA_SUCCESS,
                "needs a wait for another stream");
    CHECK_CODE(cuStreamSynchronize(stream), CUDA_ERROR_LAUNCH_FAILED);
    cuStreamDestroy(other);
}

TEST(copies_are_checked_like_kernels)
{
    char bytes[9] = "";
    CUdeviceptr address = upload(nullptr, 8);
    CHECK_FAULT(cuMemcpyHtoDAsync(address, bytes, 9, stream), CUDA_ERROR_INVALID_VALUE,
                "out of range");
    OK(cuMemcpyHtoDAsync(address, bytes, 7, stream));
    download(bytes, address, 7);
    CHECK_FAULT(cuMemcpyDtoHAsync(bytes, address, 8, stream), CUDA_SUCCESS, "unwritten");
}

TEST(events_time_the_work_between_them_once_waited_for)
{
    CUdeviceptr address = zeros(4);
    CUevent start, end;
    float milliseconds;
    int received;
    OK(cuEventCreate(&start, 0));
    OK(cuEventCreate(&end, 0));
    OK(cuEventRecord(start, stream));
    OK(cuMemcpyDtoHAsync(&received, address, sizeof received, stream));
    usleep(2000);
    OK(cuEventRecord(end, stream));
    OK(cuEventSynchronize(start));
    CHECK(received == -1);
    CHECK_FAULT(cuEventElapsedTime(&milliseconds, start, end), CUDA_ERROR_NOT_READY,
                "needs a wait");
    OK(cuEventSynchronize(end));
    OK(cuEventElapsedTime(&milliseconds, start, end));
    CHECK(received == 0 && milliseconds >= 2);
    OK(cuEventDestroy(start));
    OK(cuEventDestroy(end));
    CHECK_FAULT(cuEventDestroy(end), CUDA_ERROR_INVALID_HANDLE, "no such event");
}

static CUgraphExec end_capture()
{
    CUgraph graph;
    CUgraphExec executable;
    OK(cuStreamEndCapture(stream, &graph));
    OK(cuGraphInstantiateWithFlags(&executable, graph, 0));
    OK(cuGraphDestroy(graph));
    return executable;
}

TEST(a_graph_runs_nothing_until_launched_and_keeps_its_arguments)
{
    CUfunction kernel = kernel_of("int", "*out = *out * 10 + n;");
    CUdeviceptr number = zeros(4);
    OK(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_THREAD_LOCAL));
    for (int n = 1; n <= 2; n++)
        OK(launch(kernel, (Shape){1}, (Arguments){.out = number, .n = n}));
    CUgraphExec executable = end_capture();
    CHECK(first_int(number) == 0);
    OK(cuGraphLaunch(executable, stream));
    OK(cuGraphLaunch(executable, stream));
    CHECK(first_int(number) == 1212);
    CHECK(sim_control.counters().launches == 4 && sim_control.counters().graph_launches == 2);
    OK(cuGraphExecDestroy(executable));
}

TEST(a_graph_cannot_outlive_its_module)
{
    const void *cubin = compile(kernel_source("int", ""), 0);
    CUmodule module;
    CUfunction kernel;
    OK(cuModuleLoadData(&module, cubin));
    OK(cuModuleGetFunction(&kernel, module, "kernel"));
    OK(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_THREAD_LOCAL));
    OK(launch(kernel, (Shape){1}, (Arguments){}));
    CUgraphExec executable = end_capture();
    OK(cuGraphLaunch(executable, stream));
    OK(cuModuleUnload(module));
    CHECK_FAULT(cuGraphLaunch(executable, stream), CUDA_SUCCESS, "module is not loaded");
    OK(cuGraphExecDestroy(executable));
}

TEST(waiting_or_allocating_spoils_a_capture)
{
    open_rig();
    CUgraph graph;
    CUdeviceptr address;
    for (int waits = 0; waits < 2; waits++) {
        OK(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_THREAD_LOCAL));
        CHECK_FAULT(waits ? cuStreamSynchronize(stream) : cuMemAlloc(&address, 8),
                    CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED, "during a capture");
        CHECK_CODE(cuStreamEndCapture(stream, &graph), CUDA_ERROR_STREAM_CAPTURE_INVALIDATED);
    }
    OK(cuStreamSynchronize(stream));
}

static void *allocate_without_a_context(void *unused)
{
    CUdeviceptr address;
    CHECK_FAULT(cuMemAlloc(&address, 8), CUDA_ERROR_INVALID_CONTEXT, "no current context");
    return unused;
}

TEST(a_context_is_current_only_on_the_thread_that_pushed_it)
{
    upload(nullptr, 8);
    pthread_t thread;
    OK(pthread_create(&thread, nullptr, allocate_without_a_context, nullptr));
    OK(pthread_join(thread, nullptr));
}

static void enter_device(CUdevice device)
{
    CUcontext context;
    OK(cuInit(0));
    OK(cuDevicePrimaryCtxRetain(&context, device));
    OK(cuCtxPushCurrent(context));
}

static void *count_on_own_stream(void *kernel)
{
    enter_device(0);
    Shape shape = {1, .stream = new_stream()};
    Arguments arguments;
    int count;
    OK(cuMemAlloc(&arguments.out, sizeof count));
    OK(cuMemsetD8Async(arguments.out, 0, sizeof count, shape.stream));
    for (int i = 0; i < 500; i++)
        OK(launch(kernel, shape, arguments));
    OK(cuMemcpyDtoHAsync(&count, arguments.out, sizeof count, shape.stream));
    OK(cuStreamSynchronize(shape.stream));
    CHECK(count == 500);
    OK(cuMemFree(arguments.out));
    OK(cuStreamDestroy(shape.stream));
    OK(cuDevicePrimaryCtxRelease(0));
    return nullptr;
}

TEST(two_threads_each_drive_a_stream)
{
    CUfunction kernel = kernel_of("int", "++*out;");
    pthread_t thread;
    OK(pthread_create(&thread, nullptr, count_on_own_stream, kernel));
    count_on_own_stream(kernel);
    OK(pthread_join(thread, nullptr));
}

TEST(a_handle_works_only_in_its_own_context)
{
    setenv("MATPOW_SIM_DEVICES", "2", true);
    open_rig();
    enter_device(1);
    CHECK_FAULT(cuStreamSynchronize(stream), CUDA_ERROR_INVALID_CONTEXT, "another context's");
    OK(cuCtxPopCurrent(nullptr));
    OK(cuDevicePrimaryCtxRelease(1));
    OK(cuStreamSynchronize(stream));
}

static void check_leak(const char *name)
{
    CHECK_FAULT(cuDevicePrimaryCtxRelease(0), CUDA_SUCCESS, name);
    CHECK(sim_control.counters().live_objects == 0);
    enter_device(0);
}

TEST(the_last_release_reports_each_kind_of_leak)
{
    CUdeviceptr address;
    CUmodule module;
    CUevent event;
    CUgraph graph;
    enter_device(0);
    OK(cuMemAlloc(&address, 8));
    check_leak("leak at the last release of the context: allocation");
    OK(cuModuleLoadData(&module, compile(kernel_source("int", ""), 90)));
    check_leak("module");
    OK(cuEventCreate(&event, 0));
    check_leak("event");
    new_stream();
    check_leak("stream");
    CUstream other = new_stream();
    OK(cuStreamBeginCapture(other, CU_STREAM_CAPTURE_MODE_GLOBAL));
    OK(cuStreamEndCapture(other, &graph));
    OK(cuStreamDestroy(other));
    check_leak("graph");
    OK(cuDevicePrimaryCtxRelease(0));
    CHECK(sim_control.counters().faults == 5);
}

TEST(exit_reports_leaks)
{
    int ends[2];
    char text[256] = "";
    OK(pipe(ends));
    if (fork() == 0) {
        dup2(ends[1], STDERR_FILENO);
        enter_device(0);
        new_stream();
        exit(EXIT_SUCCESS);
    }
    CHECK(wait(nullptr) > 0 && close(ends[1]) == 0 && read(ends[0], text, sizeof text - 1) > 0);
    CHECK(strstr(text, "leak at exit: stream") && strstr(text, "leak at exit: the context"));
}

static void *pointer(CUdeviceptr address)
{
    return (void *)address; /* NOLINT(performance-no-int-to-ptr): cuBLAS takes them so */
}

static cublasHandle_t new_handle()
{
    cublasHandle_t handle;
    cublasMath_t mode;
    OK(cublasCreate(&handle));
    OK(cublasSetStream(handle, stream));
    OK(cublasSetWorkspace(handle, pointer(upload(nullptr, 1024)), 1024));
    OK(cublasGetMathMode(handle, &mode));
    CHECK(mode == CUBLAS_DEFAULT_MATH);
    return handle;
}

TEST(every_library_name_leads_to_the_same_simulator)
{
    const char *names[] = {"libcuda.so.1", "libcublas.so.12", "libcublas.so.13", nullptr};
    for (const char **name = names; *name; name++) {
        void *library = dlopen(*name, RTLD_NOW);
        CHECK(library && dlsym(library, "sim_control") && dlsym(library, "cublasDgemm_v2"));
        CHECK(dlsym(library, "cuEventElapsedTime") && dlsym(library, "cuEventElapsedTime_v2"));
        CHECK(library == dlopen(names[0], RTLD_NOW) && !dlsym(library, "heap_access"));
    }
}

TEST(cublas_is_column_major_and_can_be_captured)
{
    const double a[] = {1, 2, 0, 3, 4, 0, 5, 6}, b[] = {1, 10, 100, 2, 20, 200}, two = 2, zero = 0;
    double c[4], *on_a = pointer(upload(a, sizeof a)), *on_b = pointer(upload(b, sizeof b));
    CUdeviceptr result = upload(nullptr, sizeof c);
    cublasHandle_t handle = new_handle();
    OK(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_THREAD_LOCAL));
    OK(cublasDgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, 2, 2, 3, &two, on_a, 3, on_b, 3, &zero,
                   pointer(result), 2));
    CUgraphExec executable = end_capture();
    CHECK(sim_control.counters().gemms == 0);
    OK(cuGraphLaunch(executable, stream));
    download(c, result, sizeof c);
    CHECK(c[0] == 1062 && c[1] == 1284 && c[2] == 2124 && c[3] == 2568);
    CHECK_FAULT(cublasDgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, 2, 2, 3, &two, on_a, 1, on_b, 3,
                            &zero, pointer(result), 2),
                CUBLAS_STATUS_INVALID_VALUE, "leading dimension");
    OK(cuGraphExecDestroy(executable));
    OK(cublasDestroy(handle));
}

TEST(cublas_multiplies_bytes_into_integers)
{
    const int8_t a[] = {1, 2, 3, -4, 127, 127, 127, 127}, b[] = {1, 10, 100, 2};
    const int32_t one = 1, zero = 0;
    int32_t c[2];
    void *on_a = pointer(upload(a, sizeof a)), *on_b = pointer(upload(b, sizeof b));
    CUdeviceptr result = upload(nullptr, sizeof c);
    cublasHandle_t handle = new_handle();
    OK(cublasGemmEx(handle, CUBLAS_OP_T, CUBLAS_OP_N, 2, 1, 4, &one, on_a, CUDA_R_8I, 4, on_b,
                    CUDA_R_8I, 4, &zero, pointer(result), CUDA_R_32I, 2, CUBLAS_COMPUTE_32I,
                    CUBLAS_GEMM_DEFAULT));
    download(c, result, sizeof c);
    CHECK(c[0] == 313 && c[1] == 127 * 113);
    OK(cublasDestroy(handle));
}

TEST(cublas_takes_batches_transposes_and_an_addend)
{
    const float a[] = {1, 2, 3, 4, 5, 6, 7, 8}, b[] = {1, 10}, one = 1;
    float c[] = {100, 200, 300, 400};
    CUdeviceptr result = upload(c, sizeof c);
    cublasHandle_t handle = new_handle();
    OK(cublasSgemmStridedBatched(handle, CUBLAS_OP_T, CUBLAS_OP_N, 2, 1, 2, &one,
                                 pointer(upload(a, sizeof a)), 2, 4, pointer(upload(b, sizeof b)),
                                 2, 0, &one, pointer(result), 2, 2, 2));
    download(c, result, sizeof c);
    CHECK(c[0] == 121 && c[1] == 243 && c[2] == 365 && c[3] == 487);
    sim_control.fail_call(1);
    CHECK_CODE(cublasDestroy(handle), CUBLAS_STATUS_EXECUTION_FAILED);
}
