/* Any number that a file can hold: a float, an integer of 64 bits or a complex number. Arrays of
 * them are doubles, with a second array for the few files that have more to say. */
#pragma once

#include <math.h>

#include "base/error.h"
#include "io/number.h"

typedef struct {
    long double real; /* wide enough for every int64_t and uint64_t */
    double imaginary;
} Value;

/* What the doubles leave out: imaginary parts, or else what long integers lost to rounding. */
typedef struct {
    double *data; /* null while that is nothing */
    int64_t room; /* how many doubles they belong to */
    bool imaginary;
} Rests;

static inline Value value_load(const double *doubles, const Rests *rests, int64_t place)
{
    if (!rests->data)
        return (Value){doubles[place]};
    return rests->imaginary ? (Value){doubles[place], rests->data[place]}
                            : (Value){(long double)doubles[place] + rests->data[place]};
}

/* Starts them afresh, all 0. */
bool rests_begin(Rests *rests, bool imaginary, Error *error);
void rests_free(Rests *rests);

/* The first imaginary part makes floats of the integers before it. */
static inline bool value_store(double *doubles, Rests *rests, int64_t place, Value value,
                               Error *error)
{
    double rounded = doubles[place] = (double)value.real;
    double lost =
        fabs(rounded) >= EXACT_LIMIT && isfinite(rounded) ? (double)(value.real - rounded) : 0;
    bool first = value.imaginary != 0 ? !rests->imaginary : lost != 0 && !rests->data;
    if (first && !rests_begin(rests, value.imaginary != 0, error))
        return false;
    if (rests->data)
        rests->data[place] = rests->imaginary ? value.imaginary : lost;
    return true;
}

static inline bool value_is(Value value, double real)
{
    return value.real == real && value.imaginary == 0;
}

/* A value as text has it. */
typedef struct {
    Value value;
    bool integer, imaginary; /* written as such */
    char mark;               /* its decimal point or comma, or 0 */
} Literal;

/* The whole text as what number_parse takes, an infinity, or such as 1+2j, (1-2j) or 2i. An integer
 * too long for int64_t is reduced by the modulus, if that is not 0. */
bool literal_parse(Span text, uint64_t modulus, Literal *literal);

/* It is one, under some modulus. */
bool is_literal(Span text);

/* ---- In the library's types ---- */

static inline bool has_two_parts(matpow_type type)
{
    return type == MATPOW_C128 || type == MATPOW_C64;
}

static inline bool has_short_floats(matpow_type type)
{
    return type == MATPOW_F32 || type == MATPOW_C64;
}

static inline size_t type_width(matpow_type type)
{
    return (has_short_floats(type) ? sizeof(float) : sizeof(double)) << has_two_parts(type);
}

/* The type of a sparse matrix's weights, in a job of this type. */
static inline matpow_type weight_type(matpow_type type)
{
    return type == MATPOW_F32 ? MATPOW_F64 : type == MATPOW_C64 ? MATPOW_C128 : type;
}

static inline void store_typed(void *data, matpow_type type, int64_t index, Value value)
{
    bool two = has_two_parts(type);
    index <<= two;
    if (type == MATPOW_I64)
        ((int64_t *)data)[index] = (int64_t)value.real;
    else if (has_short_floats(type))
        ((float *)data)[index] = (float)value.real;
    else
        ((double *)data)[index] = (double)value.real;
    if (type == MATPOW_C64)
        ((float *)data)[index + 1] = (float)value.imaginary;
    else if (two)
        ((double *)data)[index + 1] = value.imaginary;
}

static inline void store_value(void *data, matpow_type type, int64_t index, double value)
{
    store_typed(data, type, index, (Value){value});
}

static inline Value load_typed(const void *data, matpow_type type, int64_t index)
{
    switch (type) {
    case MATPOW_F64:
        return (Value){((const double *)data)[index]};
    case MATPOW_F32:
        return (Value){((const float *)data)[index]};
    case MATPOW_I64:
        return (Value){((const int64_t *)data)[index]};
    case MATPOW_C128:
        return (Value){((const double *)data)[2 * index], ((const double *)data)[2 * index + 1]};
    default:
        return (Value){((const float *)data)[2 * index], ((const float *)data)[2 * index + 1]};
    }
}
