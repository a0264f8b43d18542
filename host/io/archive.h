/* Compressed files and archives. */
#pragma once

#include "io/bytes.h"

enum { MOST_MEMBERS = 1024 };

typedef struct {
    char name[256]; /* without its folders; empty for a compressed file, which has one member */
    Bytes bytes;
} Member;

typedef struct {
    Member *members;
    int count;
} Archive;

/* "gzip", "zip" and so on, or null for a plain file. */
const char *packing_of(Span bytes);

/* Whether this build can unpack anything, on this machine. */
bool archive_available();

/* Unpacks every file in it. `name` is for messages. */
bool archive_unpack(const char *name, Span bytes, Archive *archive, Error *error);

Member *archive_find(const Archive *archive, const char *name);

/* The one member that holds the graph, as against its README and side files. */
Member *archive_choose(const char *name, const Archive *archive, Error *error);

void archive_release(Archive *archive);
