/* A file of vectors. */
#include <math.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "fuzz/properties.h"
#include "io/archive.h"
#include "io/vector.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (packing_of((Span){(const char *)data, (const char *)data + size}))
        return -1;
    char path[64];
    int file = memfd_create("vector", 0);
    REQUIRE(file >= 0 && write(file, data, size) == (ssize_t)size);
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    for (Nodes nodes = {.count = 1, .first = 1}; nodes.count <= 3; nodes.count++)
        for (VectorUse use = DISTRIBUTIONS; use <= COLUMN_VECTORS; use++) {
            Error error = {};
            Vectors vectors = {};
            bool read = vectors_load(&(ReadOptions){}, path, &nodes, use, &vectors, &error);
            REQUIRE(read ? !error.status && vectors.count > 0 : error.status);
            for (int64_t i = 0; read && i < vectors.count * nodes.count; i++)
                REQUIRE(isfinite(vectors.values[i]) &&
                        (vectors.values[i] >= 0 || use != DISTRIBUTIONS));
            vectors_free(&vectors);
        }
    close(file);
    return 0;
}
