/* Matrix Market, DIMACS, edge lists and tables. The last byte chooses the options. */
#include "fuzz/properties.h"
#include "io/archive.h"

static bool same_entries(const Matrix *a, const Matrix *b)
{
    bool same = a->rows == b->rows && a->entries == b->entries && a->integers == b->integers;
    for (int64_t i = 0; same && i < a->entries; i++)
        same = a->from[i] == b->from[i] && a->to[i] == b->to[i] &&
               matrix_entry(a, i).real == matrix_entry(b, i).real &&
               matrix_entry(a, i).imaginary == matrix_entry(b, i).imaginary;
    return same;
}

/* Empty lines at the end change nothing, but hand the last lines to the parallel reader. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char padded[4096];
    if (size == 0 || size > sizeof padded / 2)
        return -1;
    ReadOptions options = options_from(data[--size]);
    memset(mempcpy(padded, data, size), '\n', 16);
    if (packing_of((Span){padded, padded + size + 16}) || memmem(data, size, "NUMPY", 5))
        return -1;
    Matrix matrix, again;
    Error error = {}, error_again = {};
    bool read = matrix_parse("in", copy_bytes(data, size), &options, &matrix, &error);
    REQUIRE(read ==
            matrix_parse("in", copy_bytes(padded, size + 16), &options, &again, &error_again));
    REQUIRE(!read || same_entries(&matrix, &again));
    matrix_free(&again);
    require_sound(read, &matrix, options, &error);
    return 0;
}
