/* The disk cache. It is disposable: whatever goes wrong with it costs only a recompile, so nothing
 * here reports an error. */
#pragma once

#include <limits.h>
#include <stddef.h>

typedef struct {
    char folder[PATH_MAX - 256]; /* empty if there is none that only this user can write */
} Cache;

typedef struct {
    char text[PATH_MAX];
} Path;

void cache_open(Cache *cache);

/* folder/name-HASH.suffix, where HASH covers all the keys, up to a null. Empty if folder is. */
Path keyed_path(const char *folder, const char *name, const char *suffix, const char *const *keys);

/* An entry that is whole, with a NUL after it, for free(); or null. */
void *cache_read(const Path *path, size_t *size);

/* Appends a checksum, which loaders of binaries ignore. */
bool cache_write(const Path *path, const void *data, size_t size);

/* As it is. Like an entry, the file appears whole or not at all. */
bool publish_text(const Path *path, const char *text);

/* With a NUL after it, for free(); or null. */
void *file_contents(const char *path, size_t *size);
