/* Allocation that refuses what the machine, or the container, could never back. Linux grants such
 * requests and then kills the process that uses them. */
#include "io/allocate.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/integers.h"

enum { LARGE = 4 << 20 }; /* smaller blocks are not worth a look at the limits */

/* Pages that are backed by files can be dropped, so they do not count as used. */
double io_bytes_left()
{
    char line[256] = "0 0 0", *at = line;
    FILE *file = fopen("/proc/self/statm", "re");
    if (file && !fgets(line, sizeof line, file))
        line[0] = '\0';
    if (file)
        fclose(file);
    double pages[3]; /* mapped, resident, and backed by files */
    for (int i = 0; i < LENGTH(pages); i++)
        pages[i] = (double)strtoull(at, &at, 10);
    return (double)matpow_host_memory() - (double)sysconf(_SC_PAGESIZE) * (pages[1] - pages[2]);
}

bool io_has_room(double bytes, Error *error)
{
    double left = bytes < LARGE ? LARGE : io_bytes_left();
    return bytes <= left ||
           fail(error, MATPOW_NO_RESOURCE, "out of memory: %.3g GB more is needed, %.3g GB is left",
                bytes / 1e9, left / 1e9);
}

static void *granted(char *block, size_t bytes, Error *error)
{
    if (!block) {
        (void)out_of_memory(error);
    } else if (bytes >= LARGE) {
        /* Faulting in small pages would take as long as parsing what goes into them. */
        size_t into_page = (uintptr_t)block % sysconf(_SC_PAGESIZE);
        madvise(block - into_page, bytes + into_page, MADV_HUGEPAGE);
    }
    return block;
}

void *io_allocate(int64_t count, size_t size, Error *error)
{
    if (!io_has_room((double)count * (double)size, error))
        return nullptr;
    return granted(calloc(larger(count, 1), size), count * size, error);
}

void *io_grow(void *block, int64_t old, int64_t count, size_t size, Error *error)
{
    if (!io_has_room((double)(count - old) * (double)size, error))
        return nullptr;
    return granted(realloc(block, larger(count, 1) * size), count * size, error);
}
