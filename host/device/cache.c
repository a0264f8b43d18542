/* The disk cache. */
#include "device/cache.h"

#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef unsigned __int128 Hash;

/* FNV-1a. Only this user writes here, so it need resist accidents and not attacks. */
static Hash hash_bytes(Hash hash, const void *data, size_t size)
{
    const Hash prime = ((Hash)1 << 88) + 0x13b;
    for (const unsigned char *byte = data; size--; byte++)
        hash = (hash ^ *byte) * prime;
    return hash;
}

static const Hash first_hash = (Hash)0x6c62272e07bb0142 << 64 | 0x62b821756295c58d;

static const char *setting(const char *name)
{
    const char *value = secure_getenv(name);
    return value && *value ? value : nullptr;
}

static void make_folders(char *path)
{
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
    mkdir(path, 0700);
}

/* Its files are loaded as code, so a folder that others can write to is not used. */
void cache_open(Cache *cache)
{
    const char *own = setting("MATPOW_CACHE"), *xdg = setting("XDG_CACHE_HOME"),
               *home = setting("HOME");
    cache->folder[0] = '\0';
    if (!own && !xdg && !home)
        return;
    char wanted[PATH_MAX], resolved[PATH_MAX];
    snprintf(wanted, sizeof wanted,
             own   ? "%s"
             : xdg ? "%s/matpow"
                   : "%s/.cache/matpow",
             own   ? own
             : xdg ? xdg
                   : home);
    make_folders(wanted);
    struct stat status;
    if (realpath(wanted, resolved) && strlen(resolved) < sizeof cache->folder &&
        stat(resolved, &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid() &&
        !(status.st_mode & S_IWOTH) && (!(status.st_mode & S_IWGRP) || status.st_gid == geteuid()))
        memcpy(cache->folder, resolved, strlen(resolved) + 1);
}

Path keyed_path(const char *folder, const char *name, const char *suffix, const char *const *keys)
{
    Hash hash = first_hash;
    for (; *keys; keys++)
        hash = hash_bytes(hash, *keys, strlen(*keys) + 1);
    Path path = {""};
    if (*folder)
        snprintf(path.text, sizeof path.text, "%s/%s-%016llx%016llx.%s", folder, name,
                 (unsigned long long)(hash >> 64), (unsigned long long)hash, suffix);
    return path;
}

void *file_contents(const char *path, size_t *size)
{
    FILE *file = fopen(path, "rbe");
    if (!file)
        return nullptr;
    struct stat status;
    char *data = fstat(fileno(file), &status) == 0 ? malloc(status.st_size + 1) : nullptr;
    if (data)
        data[ *size = fread(data, 1, status.st_size, file)] = '\0';
    fclose(file);
    return data;
}

void *cache_read(const Path *path, size_t *size)
{
    char *data = file_contents(path->text, size);
    if (data && *size >= sizeof(Hash)) {
        *size -= sizeof(Hash);
        Hash sum = hash_bytes(first_hash, data, *size);
        if (memcmp(data + *size, &sum, sizeof sum) == 0) {
            data[*size] = '\0';
            return data;
        }
    }
    free(data);
    return nullptr;
}

static bool publish(const Path *path, const void *data, size_t size, const Hash *sum)
{
    char draft[PATH_MAX + 8];
    snprintf(draft, sizeof draft, "%s.XXXXXX", path->text);
    int file = path->text[0] ? mkostemp(draft, O_CLOEXEC) : -1;
    if (file < 0)
        return false;
    bool written = write(file, data, size) == (ssize_t)size &&
                   (!sum || write(file, sum, sizeof *sum) == sizeof *sum);
    if (close(file) == 0 && written && rename(draft, path->text) == 0)
        return true;
    unlink(draft);
    return false;
}

bool cache_write(const Path *path, const void *data, size_t size)
{
    Hash sum = hash_bytes(first_hash, data, size);
    return publish(path, data, size, &sum);
}

bool publish_text(const Path *path, const char *text)
{
    return publish(path, text, strlen(text), nullptr);
}
