/* The architecture's rules, read off the #include lines. Run from the top of the tree. */
#include <glob.h>
#include <stdio.h>
#include <string.h>

#include "base/integers.h"
#include "support/check.h"

/* Each may include itself and those before it. */
static const char *const layers[] = {"base/", "stage/",  "algebra/", "emit/",    "kernels/",
                                     "plan/", "device/", "run/",     "compare/", "io/",
                                     "cli/",  "mpi/",    "python/"};

static int layer_of(const char *path)
{
    for (int i = 0; i < LENGTH(layers); i++)
        if (strncmp(path, layers[i], strlen(layers[i])) == 0)
            return i;
    return -1;
}

static bool is_one_of(const char *name, const char *const *names)
{
    while (*names && strcmp(*names, name) != 0)
        names++;
    return *names;
}

/* Ranks run the one `power`, by the library's own rules. */
static bool is_shared_with_ranks(int layer, const char *name)
{
    static const char *const shared[] = {"algebra/power.h", "base/rules.h", "kernels/flags.h",
                                         "kernels/stochastic.h", nullptr};
    return layer == layer_of("mpi/") && is_one_of(name, shared);
}

static void check_include(const char *path, char bracket, const char *name)
{
    static const char *const pure[] = {"assert.h", "float.h",   "math.h",   "setjmp.h",
                                       "stdarg.h", "stdbool.h", "stddef.h", "stdint.h",
                                       "stdio.h",  "stdlib.h",  "string.h", nullptr};
    static const char *const public[] = {"matpow.h", "base/error.h", "base/integers.h", nullptr};
    int own = layer_of(strchr(path, '/') + 1), other = layer_of(name);
    CHECK_THAT(own >= 0, "%s is in no layer", path);
    if (bracket == '<')
        CHECK_THAT(path[0] == 'h' || is_one_of(name, pure), "%s is pure, and includes <%s>", path,
                   name);
    else if (own >= layer_of("io/"))
        CHECK_THAT(is_one_of(name, public) || is_shared_with_ranks(own, name) ||
                       (other >= layer_of("io/") && other <= own),
                   "%s is a client of matpow.h, and includes %s", path, name);
    else
        CHECK_THAT(strcmp(name, "matpow.h") == 0 || (other >= 0 && other <= own), "%s includes %s",
                   path, name);
}

TEST(each_layer_uses_only_those_above_it)
{
    glob_t files;
    CHECK(glob("{src/*,host/*,host/*/*}/*.[ch]", GLOB_BRACE, nullptr, &files) == 0 &&
          files.gl_pathc > 50);
    for (size_t i = 0; i < files.gl_pathc; i++) {
        FILE *file = fopen(files.gl_pathv[i], "r");
        CHECK(file);
        for (char line[256], name[256], bracket; fgets(line, sizeof line, file);)
            if (sscanf(line, "#include %c%255[^\">]", &bracket, name) == 2)
                check_include(files.gl_pathv[i], bracket, name);
        fclose(file);
    }
    globfree(&files);
}
