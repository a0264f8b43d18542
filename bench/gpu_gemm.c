/* One product by cublasGemmEx, as the baseline of a semiring that cuBLAS lacks. */
#include "gpu.h"

#if __has_include(<cublas_v2.h>)
#include <cublas_v2.h>
#include <stdlib.h>

#include "compare/baselines.h"
#include "device/cuda/gpu.h"

#define GEMM_FUNCTIONS(F)                                                                          \
    F(cublasCreate) F(cublasDestroy) F(cublasSetStream) F(cublasSetWorkspace) F(cublasGemmEx)

enum { FACTOR, RESULT, WORKSPACE, BUFFERS, WORKSPACE_BYTES = 32 << 20 };

typedef struct {
    GEMM_FUNCTIONS(FUNCTION_POINTER)
    Device *device;
    bool bytes;
    int n;
    Queue queue;
    Address buffers[BUFFERS];
    cublasHandle_t handle;
} Gemm;

#define GEMM(function, ...)                                                                        \
    (gemm->function(__VA_ARGS__) == CUBLAS_STATUS_SUCCESS ||                                       \
     fail(error, MATPOW_FAILED, "cuBLAS failed in " #function))

static void *pointer(const Gemm *gemm, int index)
{
    return (void *)gemm->buffers[index]; // NOLINT(performance-no-int-to-ptr)
}

/* A card runs faster on zeros, so the factor holds booleans, or words of 15 bits. */
static bool send_factor(Gemm *gemm, Error *error)
{
    size_t entries = (size_t)gemm->n * gemm->n, size = gemm->bytes ? 1 : sizeof(double);
    void *factor = malloc(entries * size);
    unsigned short seed[3] = {1};
    for (size_t i = 0; i < entries && factor; i++)
        if (gemm->bytes)
            ((char *)factor)[i] = (char)(nrand48(seed) % 16 == 0);
        else
            ((double *)factor)[i] = (double)(nrand48(seed) % (1 << 15));
    Device *device = gemm->device;
    bool sent =
        (factor || out_of_memory(error)) &&
        device->allocate(device, entries * size, &gemm->buffers[FACTOR], error) &&
        device->upload(device, &gemm->queue, gemm->buffers[FACTOR], factor, entries * size, error);
    free(factor);
    return sent;
}

static bool prepare(Gemm *gemm, Error *error)
{
    Device *device = gemm->device;
    return device->open_queue(device, &gemm->queue, error) && send_factor(gemm, error) &&
           device->allocate(device, sizeof(double) * gemm->n * gemm->n, &gemm->buffers[RESULT],
                            error) &&
           device->allocate(device, WORKSPACE_BYTES, &gemm->buffers[WORKSPACE], error) &&
           GEMM(cublasCreate, &gemm->handle) &&
           GEMM(cublasSetStream, gemm->handle, gemm->queue.stream) &&
           GEMM(cublasSetWorkspace, gemm->handle, pointer(gemm, WORKSPACE), WORKSPACE_BYTES);
}

/* Bytes reach the fastest kernels only with the first factor transposed. */
static bool enqueue_product(void *work, Error *error)
{
    static const int32_t integers[] = {1, 0};
    static const double reals[] = {1, 0};
    const Gemm *gemm = work;
    int n = gemm->n;
    const void *x = pointer(gemm, FACTOR);
    void *c = pointer(gemm, RESULT);
    return gemm->bytes ? GEMM(cublasGemmEx, gemm->handle, CUBLAS_OP_T, CUBLAS_OP_N, n, n, n,
                              integers, x, CUDA_R_8I, n, x, CUDA_R_8I, n, integers + 1, c,
                              CUDA_R_32I, n, CUBLAS_COMPUTE_32I, CUBLAS_GEMM_DEFAULT)
                       : GEMM(cublasGemmEx, gemm->handle, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, reals,
                              x, CUDA_R_64F, n, x, CUDA_R_64F, n, reals + 1, c, CUDA_R_64F, n,
                              CUBLAS_COMPUTE_64F, CUBLAS_GEMM_DEFAULT);
}

bool time_gemm(Device *device, bool bytes, int n, int repeat, double *seconds, Error *error)
{
    static const char *const names[] = {GEMM_FUNCTIONS(FUNCTION_NAME) nullptr};
    Gemm gemm = {.device = device, bytes, n};
    void *library = open_toolkit_library("cublas", driver_of(device)->version / 1000);
    if (!library || find_functions(library, names, &gemm))
        return fail(error, MATPOW_NO_RESOURCE, "cuBLAS was not found");
    if (!device->enter(device, error))
        return false;
    *seconds = 0;
    bool done = prepare(&gemm, error) &&
                time_replays(device, &gemm.queue, enqueue_product, &gemm, repeat, seconds, error);
    if (gemm.handle)
        gemm.cublasDestroy(gemm.handle);
    device->close_queue(device, &gemm.queue);
    for (int i = 0; i < BUFFERS; i++)
        device->release(device, gemm.buffers[i]);
    device->leave(device);
    return done;
}
#else
bool time_gemm(Device *, bool, int, int, double *seconds, Error *error)
{
    *seconds = 0;
    return fail(error, MATPOW_NO_RESOURCE, "this build has no cuBLAS");
}
#endif
