/* Whether weights are heavy enough for a path to overflow. */
#include "run/heavy.h"

#include "run/arrays.h"

static bool is_finite_in(Type type, Scalar x)
{
    return type == MATPOW_F32 ? isfinite((float)x) : isfinite((double)x);
}

/* Whether a path of so many edges, none heavier than this, could become the semiring's zero. */
static bool may_vanish(const Job *job, double edges, double heaviest)
{
    const Semiring *semiring = job->semiring;
    if (!isinf(semiring->zero))
        return false;
    Scalar up = heaviest, down = -heaviest;
    for (int doubling = 0; doubling <= ilogb(edges); doubling++) {
        up = compute_formula(semiring, &semiring->multiply, up, up, 0);
        down = compute_formula(semiring, &semiring->multiply, down, down, 0);
    }
    return !is_finite_in(job->type, up) || !is_finite_in(job->type, down);
}

/* Give a constant for `type`, so that the loop is vectorised. */
[[gnu::always_inline]] static inline double heaviest_of(const void *array, Type type, size_t count)
{
    double heaviest = 0;
#pragma omp simd reduction(max : heaviest)
    for (size_t i = 0; i < count; i++) {
        double size = fabs(get_value(array, type, i)), finite = size == INFINITY ? 0 : size;
        heaviest = finite > heaviest ? finite : heaviest;
    }
    return heaviest;
}

bool is_heavy(const Job *job, double edges, const void *array, Type type, size_t count)
{
    return array && may_vanish(job, edges, DBL_MAX) &&
           may_vanish(job, edges,
                      type == MATPOW_F32 ? heaviest_of(array, MATPOW_F32, count)
                                         : heaviest_of(array, MATPOW_F64, count));
}
