/* The baseline for stacks: LIBXSMM's kernel for the size, on the same seven products as ours, a
 * matrix at a time so that the chain stays in L1. bench/cpu_library.py calls it. */
#include "matpow.h"

#if __has_include(<libxsmm.h>)
#include <libxsmm.h>

enum { MOST_BYTES = 64 * 64 * sizeof(double) };

static libxsmm_xmmfunction find_kernel(int n, matpow_type type)
{
    const int no_prefetch = LIBXSMM_GEMM_PREFETCH_NONE;
    libxsmm_xmmfunction kernel;
    if (type == MATPOW_F32)
        kernel.smm = libxsmm_smmdispatch(n, n, n, nullptr, nullptr, nullptr, nullptr, &(float){},
                                         nullptr, &no_prefetch);
    else
        kernel.dmm = libxsmm_dmmdispatch(n, n, n, nullptr, nullptr, nullptr, nullptr, &(double){},
                                         nullptr, &no_prefetch);
    return kernel;
}

/* It takes columns for rows, which is harmless: the transpose's power is the power's transpose. */
bool xsmm_fiftieth_power(const char *input, char *output, int n, int64_t count, matpow_type type)
{
    size_t bytes = (type == MATPOW_F32 ? sizeof(float) : sizeof(double)) * n * n;
    libxsmm_xmmfunction kernel = find_kernel(n, type);
    if (!kernel.xmm || bytes > MOST_BYTES)
        return false;
#pragma omp parallel for
    for (int64_t i = 0; i < count; i++) {
        alignas(64) char x[MOST_BYTES], y[MOST_BYTES];
        const char *a = input + i * bytes;
        kernel.xmm(a, a, x);
        kernel.xmm(x, a, y);
        kernel.xmm(y, y, x);
        kernel.xmm(x, x, y);
        kernel.xmm(y, y, x);
        kernel.xmm(x, a, y);
        kernel.xmm(y, y, output + i * bytes);
    }
    return true;
}
#endif
