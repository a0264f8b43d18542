/* What this processor can do at best, on all its threads. bench/cpu_library.py calls these. */
#include <math.h>
#include <omp.h>
#include <string.h>

#if defined(__AVX512F__)
enum { VECTOR_BYTES = 64 };
#elif defined(__AVX__)
enum { VECTOR_BYTES = 32 };
#else
enum { VECTOR_BYTES = 16 };
#endif

typedef double Vector __attribute__((vector_size(VECTOR_BYTES)));
enum { CHAINS = 12, TURNS = 2000000, TRIES = 50 };

static void multiply_and_add()
{
    volatile Vector unknown = (Vector){} + 0.5;
    Vector half = unknown, x[CHAINS];
    for (int i = 0; i < CHAINS; i++)
        x[i] = half * i;
    for (int turn = 0; turn < TURNS; turn++) {
#pragma GCC unroll 12
        for (int i = 0; i < CHAINS; i++)
            x[i] = x[i] * half + half;
    }
    for (int i = 0; i < CHAINS; i++)
        unknown = x[i];
}

/* In f64, counting a multiply-add as two. */
double peak_flops()
{
    double best = INFINITY;
    for (int i = 0; i < TRIES; i++) {
        double start = omp_get_wtime();
#pragma omp parallel
        multiply_and_add();
        best = fmin(best, omp_get_wtime() - start);
    }
    return 2.0 * omp_get_max_threads() * TURNS * CHAINS * VECTOR_BYTES / sizeof(double) / best;
}

void copy_in_parallel(char *to, const char *from, size_t bytes)
{
#pragma omp parallel
    {
        size_t first = bytes * omp_get_thread_num() / omp_get_num_threads();
        size_t end = bytes * (omp_get_thread_num() + 1) / omp_get_num_threads();
        memcpy(to + first, from + first, end - first);
    }
}
