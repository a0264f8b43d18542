/* cuBLAS, the baseline. */
#include "device/blas.h"

#include <cublas_v2.h>
#include <stdlib.h>

#include "device/cuda/gpu.h"

/* clang-format off */
#define BLAS_FUNCTIONS(F)                                                                          \
    F(cublasCreate) F(cublasDestroy) F(cublasSetStream) F(cublasSetWorkspace) F(cublasGetMathMode) \
    F(cublasSgemm) F(cublasDgemm) F(cublasSgemmStridedBatched) F(cublasDgemmStridedBatched)
/* clang-format on */

struct Blas {
    BLAS_FUNCTIONS(FUNCTION_POINTER)
    Device *device;
    cublasHandle_t handle;
    Address workspace;
    cublasMath_t mode;
};

static bool succeeded(cublasStatus_t status, const char *call, Error *error)
{
    return status == CUBLAS_STATUS_SUCCESS ||
           fail(error, status == CUBLAS_STATUS_ALLOC_FAILED ? MATPOW_NO_RESOURCE : MATPOW_FAILED,
                "cuBLAS failed in %s (status %d)", call, status);
}

#define BLAS(blas, error, function, ...) succeeded((blas)->function(__VA_ARGS__), #function, error)

static bool find_blas(const Device *device, Blas *blas)
{
    static const char *const names[] = {BLAS_FUNCTIONS(FUNCTION_NAME) nullptr};
    void *library = open_toolkit_library("cublas", driver_of(device)->version / 1000);
    return library && !find_functions(library, names, blas);
}

bool blas_is_installed(Device *device)
{
    Blas blas;
    return device->target.gpu && find_blas(device, &blas);
}

static void *pointer(Address address)
{
    return (void *)address; // NOLINT(performance-no-int-to-ptr): cuBLAS takes addresses so
}

/* Setting the stream discards the workspace, so it comes first. With a workspace of its own,
 * cuBLAS allocates nothing inside a graph. */
static bool start(Blas *blas, Queue *queue, Error *error)
{
    size_t bytes = blas->device->target.arch >= 90 ? 32 << 20 : 4 << 20;
    cublasHandle_t handle;
    if (!find_blas(blas->device, blas))
        return fail(error, MATPOW_NO_RESOURCE, "cuBLAS was not found");
    if (!BLAS(blas, error, cublasCreate, &handle))
        return false;
    blas->handle = handle;
    return blas->device->allocate(blas->device, bytes, &blas->workspace, error) &&
           BLAS(blas, error, cublasSetStream, handle, queue->stream) &&
           BLAS(blas, error, cublasSetWorkspace, handle, pointer(blas->workspace), bytes) &&
           BLAS(blas, error, cublasGetMathMode, handle, &blas->mode);
}

Blas *blas_open(Device *device, Queue *queue, Error *error)
{
    Blas *blas = calloc(1, sizeof *blas);
    if (!blas)
        return (void)out_of_memory(error), nullptr;
    blas->device = device;
    if (start(blas, queue, error))
        return blas;
    blas_close(blas);
    return nullptr;
}

void blas_close(Blas *blas)
{
    if (!blas)
        return;
    if (blas->handle)
        blas->cublasDestroy(blas->handle);
    blas->device->release(blas->device, blas->workspace);
    free(blas);
}

const char *blas_mode(const Blas *blas)
{
    return blas->mode == CUBLAS_DEFAULT_MATH ? "default math" : "math mode set by the environment";
}

/* cuBLAS is column-major, so it is asked for c^T = b^T a^T. */
bool blas_multiply(Blas *blas, Type type, int n, int count, Address a, Address b, Address c,
                   Error *error)
{
    const cublasOperation_t plain = CUBLAS_OP_N;
    const long long stride = (long long)n * n;
    void *left = pointer(b), *right = pointer(a), *into = pointer(c);
    if (type == MATPOW_F32) {
        const float one = 1, zero = 0;
        return count == 1 ? BLAS(blas, error, cublasSgemm, blas->handle, plain, plain, n, n, n,
                                 &one, left, n, right, n, &zero, into, n)
                          : BLAS(blas, error, cublasSgemmStridedBatched, blas->handle, plain, plain,
                                 n, n, n, &one, left, n, stride, right, n, stride, &zero, into, n,
                                 stride, count);
    }
    const double one = 1, zero = 0;
    return count == 1
               ? BLAS(blas, error, cublasDgemm, blas->handle, plain, plain, n, n, n, &one, left, n,
                      right, n, &zero, into, n)
               : BLAS(blas, error, cublasDgemmStridedBatched, blas->handle, plain, plain, n, n, n,
                      &one, left, n, stride, right, n, stride, &zero, into, n, stride, count);
}
