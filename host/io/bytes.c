/* A whole file in memory. */
#include "io/bytes.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "io/allocate.h"

const char *input_name(const char *path)
{
    return strcmp(path, "-") == 0 ? "stdin" : path;
}

bool bytes_drain(Bytes *bytes, int64_t (*pull)(void *source, char *into, int64_t room),
                 void *source, Error *error)
{
    for (;;) {
        if (bytes->size == bytes->capacity) {
            int64_t capacity = larger(bytes->capacity + bytes->capacity / 2, 4096);
            char *data = io_grow(bytes->data, bytes->capacity, capacity, 1, error);
            if (!data)
                return false;
            bytes->data = data;
            bytes->capacity = capacity;
        }
        int64_t got = pull(source, bytes->data + bytes->size, bytes->capacity - bytes->size);
        if (got <= 0)
            return got == 0;
        bytes->size += got;
    }
}

static int64_t pull_descriptor(void *descriptor, char *into, int64_t room)
{
    return TEMP_FAILURE_RETRY(read(*(int *)descriptor, into, room));
}

static bool map_file(int descriptor, Bytes *bytes)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode) ||
        lseek(descriptor, 0, SEEK_CUR) != 0)
        return false;
    void *data = mmap(nullptr, status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (data == MAP_FAILED)
        return false;
    *bytes = (Bytes){.data = data, .size = status.st_size, .mapped = true};
    return true;
}

bool bytes_load(const char *path, Bytes *bytes, Error *error)
{
    bool piped = strcmp(path, "-") == 0;
    int descriptor = piped ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    bool loaded = descriptor >= 0 && (map_file(descriptor, bytes) ||
                                      bytes_drain(bytes, pull_descriptor, &descriptor, error));
    if (!loaded)
        error_set(error, MATPOW_BAD_INPUT, "cannot read %s: %s", input_name(path), strerror(errno));
    if (descriptor >= 0 && !piped)
        close(descriptor);
    return loaded;
}

void bytes_release(const Bytes *bytes, Span part)
{
    if (!bytes->mapped)
        return;
    int64_t page = sysconf(_SC_PAGESIZE), start = (part.at - bytes->data) / page * page;
    madvise(bytes->data + start, part.end - bytes->data - start, MADV_DONTNEED);
}

Span bytes_span(const Bytes *bytes)
{
    return (Span){bytes->data, bytes->data + bytes->size};
}

void bytes_free(Bytes *bytes)
{
    if (bytes->mapped)
        munmap(bytes->data, bytes->size);
    else
        free(bytes->data);
    *bytes = (Bytes){};
}
