/* The header of a .npy file, versions 1 to 3: a Python dictionary such as
 * {'descr': '<f8', 'fortran_order': False, 'shape': (3, 3), } */
#include "io/array.h"
#include "io/number.h"

static Span skip_over(Span text, const char *characters)
{
    while (text.at < text.end && *text.at && strchr(characters, *text.at))
        text.at++;
    return text;
}

/* The header from the key's value on; empty without the key. */
static Span value_of(Span header, const char *key)
{
    const char *found = memmem(header.at, span_size(header), key, strlen(key));
    if (!found)
        return (Span){header.end, header.end};
    return skip_over(skip_over((Span){found + strlen(key), header.end}, "'\""), ": ");
}

static int64_t take_count(Span *text)
{
    Span digits = {text->at, skip_over(*text, "0123456789").at};
    text->at = digits.end;
    return number_count(digits);
}

static bool parse_type(Span text, Array *array)
{
    if (span_size(text) < 4 || (*text.at != '\'' && *text.at != '"'))
        return false;
    char order = text.at[1];
    array->kind = text.at[2];
    array->swapped = (order == '<' || order == '>') && order != NATIVE_ORDER;
    text.at += 3;
    int width = array->width = smaller(take_count(&text), INT32_MAX);
    bool machine_width = width == 1 || width == 2 || width == 4 || width == 8;
    switch (array->kind) {
    case 'f':
        return machine_width && width > 1;
    case 'c':
        return width == 8 || width == 16;
    case 'i':
    case 'u':
    case 'b':
        return machine_width;
    default:
        return array->kind == 'S' && width > 0;
    }
}

/* Python 2 put an L after each length. */
static bool parse_shape(Span text, Array *array)
{
    if (!span_starts(text, "("))
        return false;
    for (text = skip_over(text, "( "); !span_starts(text, ")"); text = skip_over(text, "L, ")) {
        int64_t length = take_count(&text);
        if (length < 0 || array->axes == MOST_AXES)
            return false;
        array->shape[array->axes++] = length;
    }
    return true;
}

static bool find_header(Span bytes, Span *header)
{
    enum { VERSION = 6, HEADER_SIZE = 8, SHORTEST = 12 };
    const uint8_t *start = (const uint8_t *)bytes.at;
    if (span_size(bytes) < SHORTEST || !span_starts(bytes, NPY_MAGIC) || start[VERSION] < 1 ||
        start[VERSION] > 3)
        return false;
    int width = start[VERSION] == 1 ? 2 : 4;
    int64_t size = 0;
    for (int i = 0; i < width; i++)
        size |= (int64_t)start[HEADER_SIZE + i] << 8 * i;
    header->at = bytes.at + HEADER_SIZE + width;
    header->end = header->at + smaller(size, bytes.end - header->at);
    return span_size(*header) == size;
}

/* An axis of length 0 must not hide the others' overflow from the strides. */
static bool check_size(const char *name, const Array *array, int64_t present, Error *error)
{
    double needed = array->width, reach = 1;
    for (int axis = 0; axis < array->axes; axis++) {
        needed *= (double)array->shape[axis];
        reach *= (double)larger(array->shape[axis], 1);
    }
    return (needed == (double)present && reach < EXACT_LIMIT) ||
           fail(error, MATPOW_BAD_INPUT, "%s: its shape calls for %.17g bytes of data, found %ld",
                name, needed, present);
}

bool npy_parse(const char *name, Span bytes, Array *array, Error *error)
{
    Span header;
    if (!find_header(bytes, &header))
        return fail(error, MATPOW_BAD_INPUT, "%s: expected a whole .npy header, version 1 to 3",
                    name);
    *array = (Array){.data = header.end};
    Span type = value_of(header, "descr"), order = value_of(header, "fortran_order");
    if (!parse_type(type, array))
        return fail(error, MATPOW_BAD_INPUT,
                    "%s: expected numbers of up to 64 bits, or pairs of them, found the type %.*s",
                    name, (int)(skip_over(type, "'\"<>|=0123456789OUVMmScf").at - type.at),
                    type.at);
    bool fortran_order = span_starts(order, "True");
    if (!parse_shape(value_of(header, "shape"), array) ||
        !(fortran_order || span_starts(order, "False")))
        return fail(error, MATPOW_BAD_INPUT,
                    "%s: expected an order and a shape of up to %d axes in the header", name,
                    MOST_AXES);
    if (!check_size(name, array, bytes.end - header.end, error))
        return false;
    array_set_strides(array, fortran_order);
    return true;
}
