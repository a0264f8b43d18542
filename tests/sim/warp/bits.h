/* The bits in a register, seen as integers and as reals. */
#pragma once

#include "sim/base/program.h"

#include <math.h>

#define HALF_MIN 0x1p-14 /* the least normal half */
enum { HALF_SIGN = 0x8000, HALF_INFINITY = 0x7c00, HALF_NAN = 0x7fff, HALF_TO_SINGLE_SHIFT = 13 };

static inline uint64_t low_bits(int count)
{
    return count >= 64 ? UINT64_MAX : ((uint64_t)1 << count) - 1;
}

static inline uint64_t sign_bit(Type type)
{
    return type.kind == SIGNED ? 1ULL << (type.bits - 1) % 64U : 0;
}

static inline uint64_t extend(Type type, uint64_t bits)
{
    return ((bits & low_bits(type.bits)) ^ sign_bit(type)) - sign_bit(type);
}

/* For values that have been extended. */
static inline bool is_less(Type type, uint64_t a, uint64_t b)
{
    uint64_t bias = (uint64_t)(type.kind != SIGNED) << 63;
    return (int64_t)(a ^ bias) < (int64_t)(b ^ bias);
}

typedef union {
    uint32_t bits;
    float value;
} Single;

typedef union {
    uint64_t bits;
    double value;
} Double;

static inline float single_value(uint64_t bits)
{
    return (Single){.bits = bits}.value;
}

/* The GPU has one single-precision NaN. */
static inline uint64_t single_bits(float value)
{
    return value != value ? INT32_MAX : (Single){.value = value}.bits;
}

static inline double double_value(uint64_t bits)
{
    return (Double){.bits = bits}.value;
}

static inline uint64_t double_bits(double value)
{
    return (Double){.value = value}.bits;
}

/* The power of two that a double's exponent field stands for, or 0 for zero. */
static inline double binade_of(double value)
{
    return double_value(double_bits(value) & double_bits(INFINITY));
}

/* A half's bits, moved into a single's fields, are its value times 2^-112. */
static inline float half_value(uint32_t bits)
{
    uint32_t moved = (bits & HALF_SIGN) << 16 | (bits & HALF_NAN) << HALF_TO_SINGLE_SHIFT;
    uint32_t special = (bits & HALF_INFINITY) == HALF_INFINITY ? single_bits(INFINITY) : 0;
    return single_value(moved | special) * 0x1p112F;
}

/* Obeys the current rounding mode, also where the value overflows. */
static inline uint16_t half_bits(double value)
{
    if (isnan(value))
        return HALF_NAN;
    uint16_t sign = signbit(value) ? HALF_SIGN : 0;
    double spacing = fmin(fmax(binade_of(value), HALF_MIN), 0x1p15) * 0x1p-10;
    float at_top_of_range = nearbyint(value / spacing) * spacing * 0x1p112;
    if (isinf(at_top_of_range))
        return sign | HALF_INFINITY;
    return sign | single_bits(fabsf(at_top_of_range) * 0x1p-224) >> HALF_TO_SINGLE_SHIFT;
}
