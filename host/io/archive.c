/* Telling an archive by its first bytes, and choosing among its members. */
#include "io/archive.h"

#include <fnmatch.h>
#include <stdlib.h>

const char *packing_of(Span bytes)
{
    static const struct {
        const char *name, *magic;
        int offset;
    } packings[] = {
        {"gzip", "\x1f\x8b"},         {"compress", "\x1f\x9d"},
        {"bzip2", "1AY&SY", 4},       {"xz", "\3757zXZ"},
        {"zstd", "\x28\xb5\x2f\xfd"}, {"lz4", "\x04\x22\x4d\x18"},
        {"7z", "7z\xbc\xaf\x27\x1c"}, {"zip", "PK\3\4"},
    };
    enum { TAR_MAGIC = 257 };
    for (int i = 0; i < LENGTH(packings); i++)
        if (span_size(bytes) > packings[i].offset &&
            span_starts((Span){bytes.at + packings[i].offset, bytes.end}, packings[i].magic))
            return packings[i].name;
    /* The NUL that pads the first member's name tells it from text about mustard. */
    bool tar = span_size(bytes) > TAR_MAGIC && memchr(bytes.at, '\0', TAR_MAGIC) &&
               span_starts((Span){bytes.at + TAR_MAGIC, bytes.end}, "ustar");
    return tar ? "tar" : nullptr;
}

Member *archive_find(const Archive *archive, const char *name)
{
    for (int i = 0; i < archive->count; i++)
        if (strcmp(archive->members[i].name, name) == 0)
            return &archive->members[i];
    return nullptr;
}

/* How surely a name is that of a graph: 0 is never. */
static int promise_of(const char *name)
{
    static const struct {
        const char *pattern;
        int promise;
    } kinds[] = {
        {".*", 0},      {"readme*", 0},  {"licen[cs]e*", 0}, {"*.mtx", 4},
        {"*.mtx.*", 4}, {"out.*", 3},    {"*.edges", 3},     {"*.e", 3},
        {"*.gr", 3},    {"*.np[yz]", 3}, {"*edges*", 3},     {"*.[ct]sv", 2},
    };
    for (int i = 0; i < LENGTH(kinds); i++)
        if (fnmatch(kinds[i].pattern, name, FNM_CASEFOLD) == 0)
            return kinds[i].promise;
    return 1;
}

/* SuiteSparse keeps NAME_b.mtx and NAME_coord.mtx beside NAME.mtx. */
static bool is_side_file(const char *name, const char *main_name)
{
    const char *extension = strstr(main_name, ".mtx");
    return extension && strncmp(name, main_name, extension - main_name) == 0 &&
           name[extension - main_name] == '_';
}

static bool outranks(const char *name, const char *other)
{
    return promise_of(name) > promise_of(other) || is_side_file(other, name);
}

Member *archive_choose(const char *name, const Archive *archive, Error *error)
{
    if (archive_find(archive, "workbook.xml") || archive_find(archive, "content.xml")) {
        error_set(error, MATPOW_BAD_INPUT, "%s is a workbook; save the sheet as CSV", name);
        return nullptr;
    }
    Member *best = nullptr;
    for (Member *member = archive->members; member && member < archive->members + archive->count;
         member++)
        if (promise_of(member->name) > 0 && (!best || outranks(member->name, best->name)))
            best = member;
    if (!best)
        error_set(error, MATPOW_BAD_INPUT, "%s holds no file of data", name);
    for (int i = 0; best && i < archive->count; i++) {
        const Member *rival = &archive->members[i];
        if (rival != best && !outranks(best->name, rival->name)) {
            error_set(error, MATPOW_BAD_INPUT, "%s holds both %s and %s; unpack the one to read",
                      name, best->name, rival->name);
            return nullptr;
        }
    }
    return best;
}

void archive_release(Archive *archive)
{
    for (int i = 0; i < archive->count; i++)
        bytes_free(&archive->members[i].bytes);
    free(archive->members);
    *archive = (Archive){};
}
