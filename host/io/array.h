/* A view of a binary array of numbers, in any of numpy's layouts. */
#pragma once

#include "io/value.h"

enum { MOST_AXES = 4 };

typedef struct {
    const char *data;
    char
        kind; /* numpy's letter: 'f'loat, 'c'omplex, 'i'nteger, 'u'nsigned, 'b'oolean or 'S'tring */
    int width;    /* of an element, in bytes */
    bool swapped; /* not in this machine's byte order */
    int axes;
    int64_t shape[MOST_AXES];
    int64_t strides[MOST_AXES]; /* in elements */
} Array;

/* Strides for an array whose last axis, or in Fortran's order its first, is contiguous. */
void array_set_strides(Array *array, bool fortran_order);

int64_t array_size(const Array *array);

static inline char array_kind(matpow_type type)
{
    return type == MATPOW_I64 ? 'i' : has_two_parts(type) ? 'c' : 'f';
}

double array_convert(const Array *array, int64_t offset);

/* The element at an offset in storage, or the double nearest to its real part. */
static inline double array_at(const Array *array, int64_t offset)
{
    if (array->kind != 'f' || array->width != sizeof(double) || array->swapped)
        return array_convert(array, offset);
    double value;
    memcpy(&value, array->data + offset * sizeof value, sizeof value);
    return value;
}

/* What that leaves out of a complex number or an integer. */
double array_rest(const Array *array, int64_t offset);

/* The two together. */
static inline Value array_value(const Array *array, int64_t offset)
{
    double nearest = array_at(array, offset);
    if (array->kind == 'c')
        return (Value){nearest, array_rest(array, offset)};
    if (array->kind == 'f' || fabs(nearest) < EXACT_LIMIT)
        return (Value){nearest};
    return (Value){(long double)nearest + array_rest(array, offset)};
}

/* The array in the bytes of a .npy file. `name` is for messages. */
bool npy_parse(const char *name, Span bytes, Array *array, Error *error);

#define NPY_MAGIC "\x93NUMPY"
#define NATIVE_ORDER (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? '<' : '>')
