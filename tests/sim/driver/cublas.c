/* cuBLAS's general matrix products: column-major, in stream order, by plain loops. */
#include "sim/driver/driver.h"

#include <cublas_v2.h>
#include <stdlib.h>

enum { WORKSPACE_ALIGNMENT = 256 };

struct cublasContext {
    Object object;
    CUstream stream;
};

typedef struct {
    const void *address;
    int leading;
    cublasOperation_t operation;
    long long stride;
    cudaDataType type;
} Matrix;

/* C = alpha A B + beta C, with A of m x k and B of k x n. */
typedef struct {
    int m, n, k, batch;
    double alpha, beta;
    Matrix a, b, c;
} Product;

static const Class handle_class = {"cuBLAS handle"};

static cublasStatus_t translated(CUresult status)
{
    if (status == CUDA_ERROR_INVALID_VALUE)
        return CUBLAS_STATUS_INVALID_VALUE;
    if (status == CUDA_ERROR_INVALID_CONTEXT || status == CUDA_ERROR_INVALID_HANDLE)
        return CUBLAS_STATUS_NOT_INITIALIZED;
    return status ? CUBLAS_STATUS_EXECUTION_FAILED : CUBLAS_STATUS_SUCCESS;
}

#define ENTER_CUBLAS()                                                                             \
    BEGIN_CALL(NEEDS_CONTEXT);                                                                     \
    if (status)                                                                                    \
    return entry_failure(status)

/* A code from MATPOW_SIM_FAIL is returned as it is, if it is one of cuBLAS's own. */
static cublasStatus_t entry_failure(CUresult status)
{
    return (int)status <= CUBLAS_STATUS_LICENSE_ERROR ? (cublasStatus_t)status : translated(status);
}

static size_t size_of(cudaDataType type)
{
    return type == CUDA_R_8I ? 1 : type == CUDA_R_64F ? 8 : 4;
}

/* Only a result is ever of 32-bit integers, and only a factor of bytes. */
static double element_at(const void *data, cudaDataType type, size_t i)
{
    if (type == CUDA_R_8I || type == CUDA_R_32I)
        return type == CUDA_R_8I ? ((const int8_t *)data)[i] : ((const int32_t *)data)[i];
    return type == CUDA_R_32F ? ((const float *)data)[i] : ((const double *)data)[i];
}

/* Copies a matrix of the batch between the device and a dense column-major array of doubles. */
static CUresult transfer(Matrix matrix, int index, int rows, int columns, Intent intent,
                         double *dense)
{
    bool is_plain = matrix.operation == CUBLAS_OP_N;
    size_t size = size_of(matrix.type), length = is_plain ? rows : columns;
    for (size_t line = 0; length && line < (size_t)(is_plain ? columns : rows); line++) {
        CUdeviceptr address =
            (uintptr_t)matrix.address + (index * matrix.stride + line * matrix.leading) * size;
        uint8_t *data;
        if (address % size)
            return report(CUDA_ERROR_MISALIGNED_ADDRESS, "a cuBLAS operand is misaligned");
        TRY(device_data("a cuBLAS column", address, length * size, intent, &data));
        for (size_t i = 0; i < length; i++) {
            double *value = &dense[is_plain ? line * rows + i : i * rows + line];
            if (intent == READ)
                *value = element_at(data, matrix.type, i);
            else if (matrix.type == CUDA_R_32I)
                ((int32_t *)data)[i] = (int32_t)*value;
            else if (matrix.type == CUDA_R_32F)
                ((float *)data)[i] = *value;
            else
                ((double *)data)[i] = *value;
        }
    }
    return CUDA_SUCCESS;
}

static CUresult multiply(const Product *product, int index, double *scratch)
{
    size_t m = product->m, n = product->n, k = product->k;
    double *a = scratch, *b = a + m * k, *c = b + k * n;
    TRY(transfer(product->a, index, m, k, READ, a));
    TRY(transfer(product->b, index, k, n, READ, b));
    if (product->beta != 0)
        TRY(transfer(product->c, index, m, n, READ, c));
    for (size_t i = 0; i < m * n; i++)
        c[i] = product->beta != 0 ? product->beta * c[i] : 0;
    for (size_t column = 0; column < n; column++)
        for (size_t inner = 0; inner < k; inner++) {
            double factor = product->alpha * b[column * k + inner];
            for (size_t row = 0; row < m; row++)
                c[column * m + row] += a[inner * m + row] * factor;
        }
    return transfer(product->c, index, m, n, WRITE, c);
}

static CUresult run(const void *arguments)
{
    const Product *product = arguments;
    size_t m = product->m, n = product->n, k = product->k;
    double *scratch = zeroed((m * k + k * n + m * n) * sizeof *scratch);
    CUresult status = CUDA_SUCCESS;
    counters.gemms++;
    for (int index = 0; index < product->batch && !status; index++)
        status = multiply(product, index, scratch);
    free(scratch);
    return status;
}

static bool fits(Matrix matrix, int rows, int columns)
{
    return rows >= 0 && columns >= 0 && matrix.leading >= 1 &&
           matrix.leading >= (matrix.operation == CUBLAS_OP_N ? rows : columns);
}

static CUresult submit(cublasHandle_t handle, Product product)
{
    TRY(object_check(&handle_class, handle));
    if (!fits(product.a, product.m, product.k) || !fits(product.b, product.k, product.n) ||
        !fits(product.c, product.m, product.n) || product.batch < 0)
        return misuse(CUDA_ERROR_INVALID_VALUE, "a size or a leading dimension is invalid");
    if (product.c.address == product.a.address || product.c.address == product.b.address)
        return misuse(CUDA_ERROR_INVALID_VALUE, "the result overlaps an operand");
    return stream_submit(handle->stream, run, &product, sizeof product);
}

cublasStatus_t cublasCreate(cublasHandle_t *handle)
{
    ENTER_CUBLAS();
    CUresult refusal = refuse_if_capturing();
    if (!refusal)
        *handle = object_create(&handle_class, sizeof **handle);
    return translated(refusal);
}

cublasStatus_t cublasDestroy(cublasHandle_t handle)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    return entry_failure(object_destroy(&handle_class, handle, status));
}

cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t stream)
{
    ENTER_CUBLAS();
    CUresult outcome = object_check(&handle_class, handle);
    if (!outcome)
        handle->stream = stream;
    return translated(outcome);
}

cublasStatus_t cublasSetWorkspace(cublasHandle_t handle, void *workspace, size_t bytes)
{
    ENTER_CUBLAS();
    CUdeviceptr address = (uintptr_t)workspace;
    if (bytes && (address % WORKSPACE_ALIGNMENT || !heap_contains(address, bytes)))
        return translated(misuse(CUDA_ERROR_INVALID_VALUE, "it is misaligned or out of range"));
    return translated(object_check(&handle_class, handle));
}

cublasStatus_t cublasGetMathMode(cublasHandle_t handle, cublasMath_t *mode)
{
    ENTER_CUBLAS();
    *mode = CUBLAS_DEFAULT_MATH;
    return translated(object_check(&handle_class, handle));
}

/* In f64, or from bytes to 32-bit integers, whose leading dimensions must be multiples of 4. */
cublasStatus_t cublasGemmEx(cublasHandle_t handle, cublasOperation_t op_a, cublasOperation_t op_b,
                            int m, int n, int k, const void *alpha, const void *a,
                            cudaDataType a_type, int lda, const void *b, cudaDataType b_type,
                            int ldb, const void *beta, void *c, cudaDataType c_type, int ldc,
                            cublasComputeType_t compute, cublasGemmAlgo_t algorithm)
{
    ENTER_CUBLAS();
    bool doubles = a_type == CUDA_R_64F && c_type == CUDA_R_64F && compute == CUBLAS_COMPUTE_64F;
    bool bytes = a_type == CUDA_R_8I && c_type == CUDA_R_32I && compute == CUBLAS_COMPUTE_32I &&
                 lda % 4 == 0 && ldb % 4 == 0;
    if (!(doubles || bytes) || b_type != a_type || algorithm != CUBLAS_GEMM_DEFAULT)
        return CUBLAS_STATUS_NOT_SUPPORTED;
    Product product = {m,
                       n,
                       k,
                       1,
                       element_at(alpha, c_type, 0),
                       element_at(beta, c_type, 0),
                       {a, lda, op_a, 0, a_type},
                       {b, ldb, op_b, 0, b_type},
                       {c, ldc, CUBLAS_OP_N, 0, c_type}};
    return translated(submit(handle, product));
}

/* cuBLAS names its products once for each element type. */
#define DEFINE_PRODUCTS(Real, type, single, batched)                                               \
    cublasStatus_t single(cublasHandle_t handle, cublasOperation_t op_a, cublasOperation_t op_b,   \
                          int m, int n, int k, const Real *alpha, const Real *a, int lda,          \
                          const Real *b, int ldb, const Real *beta, Real c[], int ldc)             \
    {                                                                                              \
        ENTER_CUBLAS();                                                                            \
        Matrix left = {a, lda, op_a, 0, type}, right = {b, ldb, op_b, 0, type};                    \
        Matrix result = {c, ldc, CUBLAS_OP_N, 0, type};                                            \
        Product product = {m, n, k, 1, *alpha, *beta, left, right, result};                        \
        return translated(submit(handle, product));                                                \
    }                                                                                              \
    cublasStatus_t batched(cublasHandle_t handle, cublasOperation_t op_a, cublasOperation_t op_b,  \
                           int m, int n, int k, const Real *alpha, const Real *a, int lda,         \
                           long long stride_a, const Real *b, int ldb, long long stride_b,         \
                           const Real *beta, Real c[], int ldc, long long stride_c, int batch)     \
    {                                                                                              \
        ENTER_CUBLAS();                                                                            \
        Matrix left = {a, lda, op_a, stride_a, type}, right = {b, ldb, op_b, stride_b, type};      \
        Matrix result = {c, ldc, CUBLAS_OP_N, stride_c, type};                                     \
        Product product = {m, n, k, batch, *alpha, *beta, left, right, result};                    \
        return translated(submit(handle, product));                                                \
    }

/* NOLINTBEGIN(readability-non-const-parameter): the signatures are cuBLAS's */
DEFINE_PRODUCTS(float, CUDA_R_32F, cublasSgemm, cublasSgemmStridedBatched)
DEFINE_PRODUCTS(double, CUDA_R_64F, cublasDgemm, cublasDgemmStridedBatched)
/* NOLINTEND(readability-non-const-parameter) */
