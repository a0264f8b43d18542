/* Entries of the caller's arrays, and which of them a run accepts. */
#include "run/arrays.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/integers.h"

/* What is filled already is copied onto the rest, in runs that stay in the cache. */
void fill_scalars(void *array, Type type, size_t count, Scalar value)
{
    enum { LONGEST_RUN = 16 << 10 };
    int64_t width = type_facts(type)->bytes, bytes = (int64_t)count * width;
    if (count)
        set_scalar(array, type, 0, value);
    for (int64_t filled = width, run; filled < bytes; filled += run) {
        run = smaller(smaller(filled, LONGEST_RUN), bytes - filled);
        memcpy((char *)array + filled, array, run);
    }
}

void add_to_entry(const Semiring *semiring, void *array, Type type, size_t i, Scalar a, Scalar b)
{
    Scalar sum = get_scalar(array, (Domain){type, semiring->modulus}, i);
    set_scalar(array, type, i, add_term(semiring, sum, a, b));
}

/* is_member in a form that compilers vectorise, given a constant for `type`. */
[[gnu::always_inline]] static inline bool has_strangers(const Semiring *semiring, const void *array,
                                                        Type type, size_t first, size_t end)
{
    double zero = semiring->zero, one = semiring->one, least = semiring->least,
           most = semiring->most;
    double strangers = 0;
#pragma omp simd reduction(+ : strangers)
    for (size_t i = first; i < end; i++) {
        double x = get_value(array, type, i), nearest = x < least ? least : x;
        nearest = nearest > most ? most : nearest;
        strangers += ((x != nearest) & (x != zero) & (x != one)) ? 1 : 0;
    }
    return strangers > 0;
}

static bool all_members(const Semiring *semiring, const void *array, Type type, size_t first,
                        size_t end)
{
    return !(type == MATPOW_F32 ? has_strangers(semiring, array, MATPOW_F32, first, end)
                                : has_strangers(semiring, array, MATPOW_F64, first, end));
}

size_t first_stranger(const Semiring *semiring, const void *array, Type type, size_t count)
{
    enum { BLOCK = 1 << 14, WORTH_THREADS = 1 << 18 };
    size_t first = count;
    if (type == MATPOW_I64)
        return count;
#pragma omp parallel for reduction(min : first) if (count > WORTH_THREADS)
    for (size_t block = 0; block < count; block += BLOCK)
        if (block < first &&
            !all_members(semiring, array, type, block, smaller(count, block + BLOCK)))
            first = block;
    while (first < count && is_member(semiring, get_value(array, type, first)))
        first++;
    return first;
}

bool refuse_entry(const Semiring *semiring, double x, int64_t row, int64_t column, int64_t matrix,
                  Error *error)
{
    char what[96];
    snprintf(what, sizeof what, "%g, which the %s semiring does not have,", x, semiring->name);
    return fail(error, MATPOW_BAD_INPUT, "the input has %s in row %lld, column %lld of matrix %lld",
                isnan(x)                              ? "NaN"
                : isinf(x) && semiring->is.arithmetic ? "an infinity"
                                                      : what,
                (long long)row + 1, (long long)column + 1, (long long)matrix + 1);
}

bool check_stack(const Semiring *semiring, const void *stack, Type type, int64_t n, int64_t count,
                 Error *error)
{
    int64_t i = (int64_t)first_stranger(semiring, stack, type, count * n * n);
    return i == count * n * n ||
           refuse_entry(semiring, get_value(stack, type, i), i / n % n, i % n, i / n / n, error);
}

bool refuse_overflow(Type type, Error *error)
{
    return fail(error, MATPOW_NO_ANSWER, "the result overflows %s", type_facts(type)->name);
}
