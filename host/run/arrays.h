/* Entries of the caller's arrays, and which of them a run accepts. */
#pragma once

#include <math.h>

#include "algebra/semiring.h"

/* Entry i of an array of floats. */
static inline double get_value(const void *array, Type type, size_t i)
{
    return type == MATPOW_F32 ? ((const float *)array)[i] : ((const double *)array)[i];
}

static inline void set_value(void *array, Type type, size_t i, double value)
{
    if (type == MATPOW_F32)
        ((float *)array)[i] = (float)value;
    else
        ((double *)array)[i] = value;
}

static inline int64_t residue(int64_t x, uint64_t modulus)
{
    if ((uint64_t)x < modulus || !modulus)
        return x;
    x %= (int64_t)modulus;
    return x < 0 ? x + (int64_t)modulus : x;
}

/* The same for integers too, which are reduced as they are read. */
static inline Scalar get_scalar(const void *array, Domain domain, size_t i)
{
    if (domain.type == MATPOW_I64)
        return residue(((const int64_t *)array)[i], domain.modulus);
    return get_value(array, domain.type, i);
}

static inline void set_scalar(void *array, Type type, size_t i, Scalar value)
{
    if (type == MATPOW_I64)
        ((int64_t *)array)[i] = (int64_t)value;
    else
        set_value(array, type, i, (double)value);
}

/* NaN, or an infinity that the semiring does not have. */
static inline bool is_fault(const Semiring *semiring, Scalar x)
{
    return !isfinite(x) && !is_member(semiring, (double)x);
}

void fill_scalars(void *array, Type type, size_t count, Scalar value);

/* Entry i += a b. */
void add_to_entry(const Semiring *semiring, void *array, Type type, size_t i, Scalar a, Scalar b);

/* The first float that is no member of the semiring, or `count`. */
size_t first_stranger(const Semiring *semiring, const void *array, Type type, size_t count);

/* Fails, saying what is wrong with such an entry. Places count from 0. */
bool refuse_entry(const Semiring *semiring, double x, int64_t row, int64_t column, int64_t matrix,
                  Error *error);

/* Every entry of a stack of n x n matrices. */
bool check_stack(const Semiring *semiring, const void *stack, Type type, int64_t n, int64_t count,
                 Error *error);

bool refuse_overflow(Type type, Error *error);
