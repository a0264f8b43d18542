/* .npy. The input is all that follows the magic string. */
#include "fuzz/properties.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char file[4096];
    if (size == 0 || size > sizeof file / 2)
        return -1;
    char *end = mempcpy(stpcpy(file, NPY_MAGIC), data, size);
    ReadOptions options = options_from(data[size - 1]);
    Matrix matrix;
    Error error = {};
    bool read = matrix_parse("in", copy_bytes(file, end - file), &options, &matrix, &error);
    require_sound(read, &matrix, options, &error);
    return 0;
}
