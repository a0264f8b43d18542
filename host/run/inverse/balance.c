/* Pivots are chosen by size, which misleads when one row dwarfs another. Powers of two put that
 * right, and round nothing. */
#include "run/inverse/inverse.h"

enum { WORTH_THREADS = 1 << 16 };

static double largest_in(const double *row, int64_t n)
{
    double largest = 0;
#pragma omp simd reduction(max : largest)
    for (int64_t j = 0; j < n; j++)
        largest = fabs(row[j]) > largest ? fabs(row[j]) : largest;
    return largest;
}

bool is_lopsided(const double *stack, int64_t n, int64_t count)
{
    bool lopsided = false;
#pragma omp parallel for reduction(| : lopsided) if (count * n * n > WORTH_THREADS)
    for (int64_t row = 0; row < count * n; row++) {
        double size = largest_in(stack + row * n, n);
        lopsided |= size > 0x1p16 || size < 0x1p-16;
    }
    return lopsided;
}

void balance_rows(const double *stack, int64_t n, int64_t count, double *balanced, int *shifts)
{
#pragma omp parallel for if (count * n * n > WORTH_THREADS)
    for (int64_t row = 0; row < count * n; row++) {
        frexp(largest_in(stack + row * n, n), &shifts[row]);
        for (int64_t j = 0; j < n; j++)
            balanced[row * n + j] = ldexp(stack[row * n + j], -shifts[row]);
    }
}

bool restore_columns(double *inverses, int64_t n, int64_t count, const int *shifts, Error *error)
{
    bool finite = true;
#pragma omp parallel for reduction(& : finite) if (count * n * n > WORTH_THREADS)
    for (int64_t row = 0; row < count * n; row++)
        for (int64_t j = 0, at = row * n; j < n; j++, at++)
            finite &= isfinite(inverses[at] = ldexp(inverses[at], -shifts[row / n * n + j]));
    return finite || refuse_overflow(MATPOW_F64, error);
}
