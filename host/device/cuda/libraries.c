/* Opening NVIDIA's libraries at run time. */
#include "device/cuda/libraries.h"

#include <dlfcn.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/integers.h"

enum { OLDEST_MAJOR = 12, NEWEST_MAJOR = 13 };

#define TOOLKIT "/{lib64,lib}/"
#define WHEELS "/lib/python3*/{site,dist}-packages/nvidia/*/lib/"

/* In order: the loader's own path, what the environment names, the toolkit of the build. */
static const struct {
    const char *variable, *pattern;
} places[] = {
    {nullptr, ""},
    {"CUDA_HOME", TOOLKIT},
    {"VIRTUAL_ENV", WHEELS},
    {"CONDA_PREFIX", TOOLKIT},
    {"CONDA_PREFIX", WHEELS},
    {nullptr, MATPOW_CUDA_HOME TOOLKIT},
    {nullptr, "/usr/local/cuda" TOOLKIT},
    {"HOME", "/.local" WHEELS},
    {nullptr, "/usr/local" WHEELS},
};

const char *find_functions(void *library, const char *const *names, void *table)
{
    for (int i = 0; names[i]; i++) {
        void *function = dlsym(library, names[i]);
        if (!function)
            return names[i];
        memcpy((char *)table + i * sizeof function, &function, sizeof function);
    }
    return nullptr;
}

static void *open_first_match(const char *pattern)
{
    if (!strchr(pattern, '/'))
        return dlopen(pattern, RTLD_NOW);
    glob_t matches = {};
    void *library = nullptr;
    if (glob(pattern, GLOB_BRACE, nullptr, &matches) == 0)
        for (size_t i = 0; i < matches.gl_pathc && !library; i++)
            library = dlopen(matches.gl_pathv[i], RTLD_NOW);
    globfree(&matches);
    return library;
}

void *open_toolkit_library(const char *name, int newest_major)
{
    for (int i = 0; i < LENGTH(places); i++) {
        const char *root = places[i].variable ? secure_getenv(places[i].variable) : "";
        for (int major = (int)smaller(newest_major, NEWEST_MAJOR); root && major >= OLDEST_MAJOR;
             major--) {
            char pattern[PATH_MAX];
            snprintf(pattern, sizeof pattern, "%s%slib%s.so.%d", root, places[i].pattern, name,
                     major);
            void *library = open_first_match(pattern);
            if (library)
                return library;
        }
    }
    return nullptr;
}
