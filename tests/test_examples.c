/* The scripts in examples/ print what their comments say they do. */
#include <glob.h>
#include <stdio.h>
#include <string.h>

#include "support/check.h"
#include "support/command.h"

static void check_example(const char *path)
{
    const Printed *printed = shell("PATH=$(dirname $(realpath $M)):$PATH sh -e %s", path);
    CHECK_THAT(printed->status == 0, "%s: %s", path, printed->err);
    FILE *script = fopen(path, "r");
    CHECK(script);
    const char *rest = printed->out;
    for (char line[256], promised[256]; fgets(line, sizeof line, script);) {
        if (sscanf(line, "# prints: %255[^\n]", promised) != 1)
            continue;
        CHECK_THAT((rest = strstr(rest, promised)), "%s does not print %s", path, promised);
        rest += strlen(promised);
    }
    CHECK_THAT(rest > printed->out, "%s promises nothing", path);
    fclose(script);
}

TEST(each_example_prints_what_it_says)
{
    glob_t scripts;
    CHECK(glob("examples/*.sh", 0, nullptr, &scripts) == 0 && scripts.gl_pathc >= 6);
    for (size_t i = 0; i < scripts.gl_pathc; i++)
        check_example(scripts.gl_pathv[i]);
    globfree(&scripts);
}
