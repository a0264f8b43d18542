/* Reading the elements of a binary array. */
#include "io/array.h"

#include <math.h>

void array_set_strides(Array *array, bool fortran_order)
{
    int64_t stride = 1;
    for (int i = 0; i < array->axes; i++) {
        int axis = fortran_order ? i : array->axes - 1 - i;
        array->strides[axis] = stride;
        stride *= array->shape[axis];
    }
}

int64_t array_size(const Array *array)
{
    int64_t size = 1;
    for (int axis = 0; axis < array->axes; axis++)
        size *= array->shape[axis];
    return size;
}

static uint64_t load_bits(const char *at, int width)
{
    uint16_t half;
    uint32_t word;
    uint64_t wide;
    switch (width) {
    case 1:
        return (uint8_t)*at;
    case 2:
        return *(uint16_t *)memcpy(&half, at, sizeof half);
    case 4:
        return *(uint32_t *)memcpy(&word, at, sizeof word);
    default:
        return *(uint64_t *)memcpy(&wide, at, sizeof wide);
    }
}

static double half_value(uint64_t bits)
{
    int exponent = bits >> 10 & 31, fraction = bits & 1023;
    double size = exponent == 31 ? (fraction ? NAN : INFINITY)
                  : exponent     ? ldexp(1024 + fraction, exponent - 25)
                                 : ldexp(fraction, -24);
    return bits >> 15 ? -size : size;
}

static inline double float_value(uint64_t bits, int width)
{
    union {
        uint32_t bits;
        float value;
    } narrow = {bits};
    union {
        uint64_t bits;
        double value;
    } wide = {bits};
    return width == 4 ? narrow.value : width == 8 ? wide.value : half_value(bits);
}

static inline uint64_t native_bits(const Array *array, int width, int64_t offset)
{
    uint64_t bits = load_bits(array->data + offset * width, width);
    return array->swapped ? __builtin_bswap64(bits) >> (64 - 8 * width) : bits;
}

static int64_t signed_value(uint64_t bits, int width)
{
    int spare = 64 - 8 * width;
    return (int64_t)(bits << spare) >> spare;
}

double array_convert(const Array *array, int64_t offset)
{
    bool pair = array->kind == 'c';
    int width = array->width >> pair;
    uint64_t bits = native_bits(array, width, offset << pair);
    if (array->kind == 'f' || pair)
        return float_value(bits, width);
    if (array->kind == 'i')
        return (double)signed_value(bits, width);
    return array->kind == 'b' ? bits != 0 : (double)bits;
}

double array_rest(const Array *array, int64_t offset)
{
    int half = array->width / 2;
    if (array->kind == 'c')
        return float_value(native_bits(array, half, 2 * offset + 1), half);
    uint64_t bits = native_bits(array, array->width, offset);
    long double whole = array->kind == 'i' ? (long double)signed_value(bits, array->width) : bits;
    return (double)(whole - (double)whole);
}
