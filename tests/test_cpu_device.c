/* The CPU device: its cache, its compiler and its threads. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "device/cpu.h"
#include "device/machine.h"
#include "run/plan.h"
#include "support/devices.h"
#include "support/oracle.h"

static Path in_folder(const char *name)
{
    Path path;
    snprintf(path.text, sizeof path.text, "%s/%s", check_folder(), name);
    return path;
}

/* Puts a script called cc first in PATH. The real one is then "$REAL_PATH" away. */
static void use_compiler(const char *commands)
{
    const char *path = getenv("PATH");
    CHECK(path && setenv("REAL_PATH", path, 0) == 0);
    char script[256];
    snprintf(script, sizeof script, "#!/bin/sh\nPATH=$REAL_PATH\n%s\n", commands);
    Path cc = in_folder("cc");
    CHECK(publish_text(&cc, script) && chmod(cc.text, 0700) == 0);
    CHECK(setenv("PATH", check_folder(), 1) == 0);
}

static Trial small_trial(const char *kernel)
{
    static const uint64_t k = 3;
    return make_trial((matpow_power_job){2, 9, &k, .strategy.kernel = kernel}, SIGNED, 1);
}

static int compile_and_check()
{
    return compiled_in_new_context((matpow_options){"cpu"}, "fused:rows");
}

static void check_refusal(matpow_status status, const char *words)
{
    matpow_context *context = open_or_skip((matpow_options){"cpu"});
    Trial trial = small_trial("fused:rows");
    CHECK(!run_trial(context, &trial));
    CHECK_DONE(trial.error.status == status && strstr(trial.error.message, words), trial.error);
    free_trial(&trial);
    matpow_close(context);
}

TEST(a_warm_start_runs_no_compiler_and_a_new_compiler_starts_cold)
{
    use_empty_cache();
    CHECK(setenv("TMPDIR", check_folder(), 1) == 0);
    use_compiler("touch \"$TMPDIR/ran\"; exec cc \"$@\"");
    Path path;
    CHECK(compile_and_check() == 1 && unlink(in_folder("ran").text) == 0);
    CHECK(find_files("*.so", &path) == 1 && find_files("*.c", &path) == 1);
    CHECK_THAT(find_files("*", &path) == 3,
               "something is left beside cc, the library and its source");
    CHECK(compile_and_check() == 0 && find_files("ran", &path) == 0);
    use_compiler("exec cc \"$@\"");
    CHECK(compile_and_check() == 1);
}

TEST(a_damaged_entry_is_built_again)
{
    use_empty_cache();
    Path library;
    CHECK(compile_and_check() == 1 && find_files("*.so", &library) == 1);
    CHECK(truncate(library.text, 5000) == 0 && compile_and_check() == 1);
    CHECK(truncate(library.text, 0) == 0 && compile_and_check() == 1);
    FILE *file = fopen(library.text, "r+");
    CHECK(file && fseek(file, 4500, SEEK_SET) == 0 && fputs("damage", file) >= 0);
    CHECK(fclose(file) == 0 && compile_and_check() == 1);
    CHECK(compile_and_check() == 0);
}

/* A folder in the entry's place stops even root, whom a read-only cache would not. */
TEST(a_cache_that_cannot_be_written_costs_only_a_compile)
{
    use_empty_cache();
    Path library;
    CHECK(compile_and_check() == 1 && find_files("*.so", &library) == 1);
    CHECK(unlink(library.text) == 0 && mkdir(library.text, 0700) == 0);
    CHECK(compile_and_check() == 1);
    CHECK(setenv("MATPOW_CACHE", "/dev/null/matpow", 1) == 0);
    CHECK(setenv("TMPDIR", "/dev/null/tmp", 1) == 0);
    CHECK(compile_and_check() == 1 && compile_and_check() == 1);
}

TEST(a_program_that_ignores_its_children_can_compile)
{
    use_empty_cache();
    CHECK(signal(SIGCHLD, SIG_IGN) != SIG_ERR);
    CHECK(compile_and_check() == 1);
    CHECK(signal(SIGCHLD, SIG_DFL) != SIG_ERR);
}

TEST(a_compiler_that_fails_is_quoted)
{
    use_empty_cache();
    use_compiler("echo 'kernel.c:1: error: no such processor' >&2; exit 1");
    check_refusal(MATPOW_FAILED, "error: no such processor");
    use_compiler("exit 0");
    check_refusal(MATPOW_FAILED, "could not compile");
}

TEST(with_no_compiler_the_power_is_interpreted)
{
    CHECK(setenv("PATH", check_folder(), 1) == 0);
    check_refusal(MATPOW_USAGE, "no C compiler");
    matpow_context *context = open_or_skip((matpow_options){"cpu"});
    Trial trial = small_trial(nullptr);
    CHECK_DONE(run_trial(context, &trial), trial.error);
    check_trial(&trial, 0);
    CHECK(has_note(trial.plan, "no C compiler"));
    free_trial(&trial);
    matpow_close(context);
}

static Trial run_on_threads(matpow_power_job job, int threads)
{
    matpow_context *context = open_or_skip((matpow_options){"cpu", threads});
    Trial trial = make_trial(job, STOCHASTIC, 2);
    CHECK_DONE(run_trial(context, &trial), trial.error);
    matpow_free(trial.plan);
    trial.plan = nullptr;
    matpow_close(context);
    return trial;
}

TEST(the_number_of_threads_changes_no_bit)
{
    const uint64_t k = 67;
    const matpow_power_job jobs[] = {
        {3, 20001, &k, .strategy.kernel = "unrolled"},
        {9, 1001, &k, .strategy.kernel = "fused:lanes"},
        {30, 37, &k, .strategy.kernel = "fused:rows"},
        {131, 3, &k, .strategy.kernel = "tile"},
    };
    for (const matpow_power_job *job = jobs; job < jobs + sizeof jobs / sizeof *jobs; job++) {
        Trial alone = run_on_threads(*job, 1);
        size_t bytes = job->count * job->size * job->size * sizeof(double);
        for (int threads = 2; threads < 12; threads += 5) {
            Trial shared = run_on_threads(*job, threads);
            CHECK_THAT(memcmp(alone.output, shared.output, bytes) == 0, "%s on %d threads",
                       job->strategy.kernel, threads);
            free_trial(&shared);
        }
        free_trial(&alone);
    }
}

TEST(a_team_takes_over_a_launch_that_one_thread_began)
{
    const uint64_t k = 67;
    matpow_power_job job = {30, 400, &k, .strategy.kernel = "fused:rows"};
    size_t bytes = job.count * job.size * job.size * sizeof(double);
    matpow_context *context = open_or_skip((matpow_options){"cpu", 3});
    Trial trial = make_trial(job, STOCHASTIC, 2), alone = run_on_threads(job, 1);
    CHECK_DONE(run_trial(context, &trial), trial.error);
    for (int microseconds = 100; microseconds <= 1000000; microseconds *= 10) {
        memset(trial.output, 0, bytes);
        ((Cpu *)context->device)->alone_until = now() + 1e-6 * microseconds;
        CHECK(matpow_run_power(trial.plan, trial.input, trial.output, &trial.error));
        CHECK(memcmp(alone.output, trial.output, bytes) == 0);
    }
    free_trial(&alone);
    free_trial(&trial);
    matpow_close(context);
}
