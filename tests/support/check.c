/* The test runner. */
#include "support/check.h"

#include <ftw.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_TESTS = 256, EXIT_SKIPPED = 77 };
typedef enum { PASSED, FAILED, SKIPPED } Outcome;

static struct {
    const char *name;
    void (*run)();
} tests[MOST_TESTS];
static int test_count;
static char folder[64];

void check_register(const char *name, void (*test)())
{
    CHECK(test_count < MOST_TESTS);
    tests[test_count].name = name;
    tests[test_count++].run = test;
}

void check_fail(const char *file, int line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "%s:%d: ", file, line);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    _exit(EXIT_FAILURE);
}

void check_skip(const char *reason)
{
    fprintf(stderr, "     %s\n", reason);
    _exit(EXIT_SKIPPED);
}

const char *check_folder()
{
    return folder;
}

/* SplitMix64. */
uint64_t random_bits(uint64_t *seed)
{
    uint64_t bits = *seed += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

double random_unit(uint64_t *seed)
{
    return (double)(random_bits(seed) >> 11) * 0x1p-53;
}

static int remove_entry(const char *path, const struct stat *, int, struct FTW *)
{
    return remove(path);
}

static Outcome run_alone(void (*test)())
{
    snprintf(folder, sizeof folder, "/tmp/matpow-test-XXXXXX");
    CHECK(mkdtemp(folder));
    fflush(nullptr);
    pid_t child = fork();
    CHECK(child >= 0);
    if (child == 0) {
        test();
        exit(EXIT_SUCCESS);
    }
    int status;
    CHECK(waitpid(child, &status, 0) == child);
    nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    if (WIFEXITED(status) && WEXITSTATUS(status) == EXIT_SKIPPED)
        return SKIPPED;
    return status == 0 ? PASSED : FAILED;
}

int main(int argc, char **argv)
{
    static const char *const words[] = {"ok  ", "FAIL", "skip"};
    int counts[3] = {};
    for (int i = 0; i < test_count; i++) {
        if (argc > 1 && !strstr(tests[i].name, argv[1]))
            continue;
        Outcome outcome = run_alone(tests[i].run);
        counts[outcome]++;
        printf("%s %s\n", words[outcome], tests[i].name);
    }
    printf("%d passed, %d failed, %d skipped\n", counts[PASSED], counts[FAILED], counts[SKIPPED]);
    return counts[FAILED] > 0;
}
