/* Unpacking, by libarchive. It is opened on first use: linking it, and the dozen libraries that it
 * needs, would double the time of a small job on a plain file. */
#include "io/archive.h"

#ifdef MATPOW_LIBARCHIVE

#include <archive.h>
#include <archive_entry.h>
#include <dlfcn.h>
#include <endian.h>
#include <errno.h>
#include <stdio.h>

#include "io/allocate.h"

typedef struct {
    void *handle;
    struct archive *reading;
    typeof(archive_read_new) *read_new;
    typeof(archive_read_free) *read_free;
    typeof(archive_read_open_memory) *read_open_memory;
    typeof(archive_read_next_header) *read_next_header;
    typeof(archive_read_data) *read_data;
    typeof(archive_filter_count) *filter_count;
    typeof(archive_format) *format;
    typeof(archive_error_string) *error_string;
    typeof(archive_entry_pathname) *entry_pathname;
    typeof(archive_entry_filetype) *entry_filetype;
} Library;

#define BIND(library, name) ((library)->name = dlsym((library)->handle, "archive_" #name))

static bool open_library(Library *library)
{
    library->handle = dlopen("libarchive.so.13", RTLD_LAZY);
    if (!library->handle)
        library->handle = dlopen(MATPOW_LIBARCHIVE, RTLD_LAZY);
    return library->handle && BIND(library, read_new) && BIND(library, read_free) &&
           BIND(library, read_open_memory) && BIND(library, read_next_header) &&
           BIND(library, read_data) && BIND(library, format) && BIND(library, filter_count) &&
           BIND(library, error_string) && BIND(library, entry_pathname) &&
           BIND(library, entry_filetype);
}

/* Not all that it knows: some formats are plain text, and some filters run other programs. A gzip
 * file is only inflated, whatever is in it, so that its checksum can be compared. */
static void enable_formats(const Library *library, bool gzip)
{
    static const char *const parts[] = {
        "filter_gzip", "format_raw", "filter_compress", "filter_bzip2", "filter_xz",
        "filter_zstd", "filter_lz4", "format_7zip",     "format_zip",   "format_tar"};
    for (int i = 0; i < (gzip ? 2 : LENGTH(parts)); i++) {
        char symbol[64];
        snprintf(symbol, sizeof symbol, "archive_read_support_%s", parts[i]);
        int (*enable)(struct archive *) = dlsym(library->handle, symbol);
        if (enable)
            enable(library->reading);
    }
}

static int64_t pull_member(void *source, char *into, int64_t room)
{
    const Library *library = source;
    return library->read_data(library->reading, into, room);
}

static bool add_member(Library *library, struct archive_entry *entry, Archive *archive,
                       Error *error)
{
    Member *member = &archive->members[archive->count++];
    const char *path = library->entry_pathname(entry);
    if (path && library->format(library->reading) != ARCHIVE_FORMAT_RAW)
        snprintf(member->name, sizeof member->name, "%s", basename(path));
    return bytes_drain(&member->bytes, pull_member, library, error);
}

static bool read_members(Library *library, const char *name, Archive *archive, Error *error)
{
    for (struct archive_entry *entry;;) {
        int status = library->read_next_header(library->reading, &entry);
        if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
            return status == ARCHIVE_EOF;
        if (library->entry_filetype(entry) != AE_IFREG)
            continue;
        if (archive->count == MOST_MEMBERS)
            return fail(error, MATPOW_BAD_INPUT, "%s holds more than %d files", name, MOST_MEMBERS);
        if (!add_member(library, entry, archive, error))
            return false;
    }
}

/* libarchive ignores gzip's trailer, and would pass damaged data. The trailer has the checksum and
 * the length, modulo 2^32, of the last part; zlib, which libarchive loads, does the summing. */
static bool fits_trailer(const Library *library, Span packed, const Bytes *inflated)
{
    unsigned long (*checksum)(unsigned long, const void *, size_t) =
        dlsym(library->handle, "crc32_z");
    uint32_t trailer[2];
    bool gzipped_once = library->filter_count(library->reading) == 2;
    if (!checksum || !gzipped_once)
        return true;
    memcpy(trailer, packed.end - sizeof trailer, sizeof trailer);
    int64_t size = le32toh(trailer[1]);
    size = size == (uint32_t)inflated->size ? inflated->size : size;
    return size <= inflated->size &&
           checksum(0, inflated->data + inflated->size - size, size) == le32toh(trailer[0]);
}

static bool unpack(Library *library, const char *name, Span bytes, Archive *archive, Error *error)
{
    archive->members = io_allocate(MOST_MEMBERS, sizeof *archive->members, error);
    library->reading = archive->members ? library->read_new() : nullptr;
    if (!library->reading)
        return out_of_memory(error);
    errno = 0;
    bool gzip = strcmp(packing_of(bytes), "gzip") == 0;
    enable_formats(library, gzip);
    bool unpacked =
        library->read_open_memory(library->reading, bytes.at, span_size(bytes)) == ARCHIVE_OK &&
        read_members(library, name, archive, error) &&
        (!gzip || fits_trailer(library, bytes, &archive->members->bytes));
    if (!unpacked && errno == ENOMEM)
        (void)out_of_memory(error);
    const char *cause = library->error_string(library->reading);
    if (!unpacked)
        error_set(error, MATPOW_BAD_INPUT, "%s is cut short or damaged: %s", name,
                  cause ? cause : "it fails its checks");
    library->read_free(library->reading);
    return unpacked;
}

#else

typedef int Library;
#define open_library(library) ((void)(library), false)
#define unpack(library, name, bytes, archive, error) ((void)(archive), false)

#endif

bool archive_available()
{
    Library library;
    return open_library(&library);
}

bool archive_unpack(const char *name, Span bytes, Archive *archive, Error *error)
{
    Library library;
    if (open_library(&library))
        return unpack(&library, name, bytes, archive, error);
    return fail(error, MATPOW_BAD_INPUT,
                "%s is a %s file: unpack it, or install libarchive (Debian: libarchive-dev) and "
                "run make again",
                name, packing_of(bytes));
}
