/* What is particular to the GPU: halves, symmetry, streaming, the cache, trials and profiling. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/integers.h"
#include "run/plan.h"
#include "support/devices.h"
#include "support/kernels.h"
#include "support/oracle.h"

static matpow_context *open_gpu()
{
    return open_or_skip((matpow_options){"cuda"});
}

static void skip_if_declined(const Trial *trial)
{
    if (strstr(trial->error.message, "cannot do this job: it needs"))
        check_skip(trial->error.message);
}

static double roundings_by(matpow_context *context, Trial *trial, const char *kernel)
{
    matpow_free(trial->plan);
    trial->plan = nullptr, trial->job.strategy.kernel = kernel;
    bool done = run_trial(context, trial);
    skip_if_declined(trial);
    CHECK_DONE(done, trial->error);
    return worst_roundings(trial, 0);
}

/* Each case would lose digits in halves, but for the range check. */
static void strain(Trial *trial, int kind, size_t n)
{
    for (size_t at = 0; at < n * n; at++) {
        size_t i = at / n, j = at % n;
        double x = entry_of(trial, trial->input, at);
        set_input(trial, at,
                  kind == 0   ? x * (j == 7 ? 1e-12 : 1)
                  : kind == 1 ? x * (i == 200 ? 1e-12 : 1)
                  : kind == 2 ? (j == (i + 1) % n) * 2049
                  : kind == 3 ? x * 1e-15
                              : x);
    }
}

TEST(halves_stay_within_twice_the_error_of_plain_f32)
{
    matpow_context *context = open_gpu();
    bool real_gpu = !is_simulated(context);
    const Sample samples[] = {POSITIVE, POSITIVE, POSITIVE, POSITIVE, POSITIVE, SIGNED, WIDE};
    for (int kind = 0; kind < LENGTH(samples); kind++) {
        uint64_t k = real_gpu && kind == 4 ? 50 : 2;
        int n = real_gpu && kind == 4 ? 600 : 256;
        Trial trial = make_trial((matpow_power_job){n, 1, &k, 1, MATPOW_F32}, samples[kind], kind);
        strain(&trial, kind, n);
        double halves = roundings_by(context, &trial, "split"),
               plain = roundings_by(context, &trial, "tile");
        CHECK_THAT(halves <= 2 * plain, "case %d: %g roundings against %g", kind, halves, plain);
        CHECK_THAT((halves != plain) == (kind == 4 || kind == 5), "case %d took the wrong kernel",
                   kind);
        free_trial(&trial);
    }
    matpow_close(context);
}

static void check_symmetric(void *context, const char *kernel)
{
    const int n = 259;
    for (int spoilt = 0; spoilt < 2; spoilt++) {
        Trial trial = make_trial(
            (matpow_power_job){n, 1, (uint64_t[]){15}, 1, MATPOW_F32, .strategy.kernel = kernel},
            SYMMETRIC, 1);
        if (spoilt)
            set_input(&trial, n * n - 2, 0.001);
        if (run_trial(context, &trial)) {
            check_trial(&trial, 0);
            bool mirrored = true;
            for (int i = 0; i < n * n; i++)
                mirrored &= entry_of(&trial, trial.output, i) ==
                            entry_of(&trial, trial.output, i % n * n + i / n);
            CHECK_THAT(mirrored != spoilt, "%s", kernel);
        }
        CHECK_THAT(trial.plan || strstr(trial.error.message, "cannot do"), "%s",
                   trial.error.message);
        free_trial(&trial);
    }
}

/* A full product would not come out exactly symmetric. Every family with a tile is tried. */
TEST(symmetric_matrices_take_one_triangle)
{
    matpow_context *context = open_gpu();
    context->device->target.processors = 1; /* so that a size this small is worth the search */
    for_each_kernel(true, false, check_symmetric, context);
    matpow_close(context);
}

TEST(a_stack_larger_than_the_gpu_streams_through_it)
{
    const int sizes[] = {3, 13, 100};
    for (int i = 0; i < LENGTH(sizes); i++) {
        int n = sizes[i], count = n < 100 ? 1001 : 11;
        matpow_context *context =
            open_or_skip((matpow_options){"cuda", .memory = sizeof(double) * n * n * (count + 8)});
        Trial trial =
            make_trial((matpow_power_job){n, count, (uint64_t[]){3, 2}, 1 + i % 2}, SIGNED, i);
        CHECK_DONE(run_trial(context, &trial), trial.error);
        CHECK(has_note(trial.plan, "streams") &&
              matpow_report_of(trial.plan)->bytes <= sizeof(double) * n * n * (count + 8));
        check_trial(&trial, 0);
        free_trial(&trial);
        matpow_close(context);
    }
}

static int compiled_by_a_run(const char *profile)
{
    return compiled_in_new_context((matpow_options){"cuda", .profile = profile}, nullptr);
}

TEST(a_damaged_cache_costs_only_a_recompile)
{
    use_empty_cache();
    CHECK(compiled_by_a_run(nullptr) == 1);
    CHECK(compiled_by_a_run(nullptr) == 0);
    Path binary;
    CHECK(find_files("matpow_unrolled_f64_n3_k6-*.cubin", &binary) == 1);
    CHECK(truncate(binary.text, 1000) == 0 && compiled_by_a_run(nullptr) == 1);
    FILE *file = fopen(binary.text, "r+");
    CHECK(file && fseek(file, 2000, SEEK_SET) == 0 && fputs("spoilt", file) >= 0 &&
          fclose(file) == 0);
    CHECK(compiled_by_a_run(nullptr) == 1);
    /* Even root cannot rename a file over a folder. */
    CHECK(unlink(binary.text) == 0 && mkdir(binary.text, 0700) == 0);
    CHECK(compiled_by_a_run(nullptr) == 1 && find_files("*", &binary) == 2);
    setenv("MATPOW_CACHE", "/proc/nowhere", 1);
    CHECK(compiled_by_a_run(nullptr) == 1);
}

TEST(a_cache_that_others_can_write_is_not_used)
{
    use_empty_cache();
    Path any;
    CHECK(chmod(check_folder(), 0777) == 0 && compiled_by_a_run(nullptr) == 1);
    CHECK(find_files("*", &any) == 0);
}

TEST(processes_can_fill_one_cache_at_once)
{
    use_empty_cache();
    for (int i = 0; i < 4; i++)
        if (fork() == 0)
            _exit(compiled_by_a_run(nullptr) > 1);
    bool clean = true;
    for (int status; wait(&status) > 0;)
        clean &= status == 0;
    Path any;
    CHECK(compiled_by_a_run(nullptr) == 0 && clean && find_files("*", &any) == 2);
}

TEST(profiling_keeps_the_source_where_the_binary_says_it_is)
{
    use_empty_cache();
    Path folder, source, binary;
    snprintf(folder.text, sizeof folder.text, "%s/kept", check_folder());
    CHECK(compiled_by_a_run(folder.text) == 1);
    CHECK(find_files("kept/matpow_unrolled_f64_n3_k6-*.cu", &source) == 1 &&
          unlink(source.text) == 0);
    CHECK(compiled_by_a_run(folder.text) == 0 && find_files("*.cubin", &binary) == 1);
    size_t text_size, image_size;
    char *text = file_contents(source.text, &text_size),
         *image = file_contents(binary.text, &image_size);
    char *emitted = matpow_emit(&(matpow_power_job){3, 5, (uint64_t[]){6}, 1}, MATPOW_CUDA, nullptr,
                                &(matpow_error){});
    CHECK(text && image && emitted && strcmp(text, emitted) == 0);
    CHECK(memmem(image, image_size, folder.text, strlen(folder.text)));
    free(text), free(image), free(emitted);
}

TEST(tuning_remembers_its_winner)
{
    use_empty_cache();
    matpow_context *context = open_gpu();
    Trial tuned =
        make_trial((matpow_power_job){12, 40, (uint64_t[]){4}, .strategy.tune = true}, SIGNED, 1);
    CHECK_DONE(run_trial(context, &tuned), tuned.error);
    CHECK(has_note(tuned.plan, "Tuned"));
    check_trial(&tuned, 0);
    Path winner;
    CHECK(find_files("winner-*", &winner) == 1 && cache_write(&winner, "tile:32x32", 10));
    Trial later = make_trial((matpow_power_job){12, 41, (uint64_t[]){4}}, SIGNED, 1);
    CHECK_DONE(run_trial(context, &later), later.error);
    CHECK(strcmp(matpow_report_of(later.plan)->choice, "tile:32x32") == 0);
    free_trial(&tuned), free_trial(&later);
    matpow_close(context);
}

TEST(wrong_tensor_cores_are_set_aside_after_one_trial)
{
    use_empty_cache();
    setenv("MATPOW_SIM_BREAK_MMA", "1", 1);
    const SimControl *sim = simulator_or_skip();
    matpow_context *context = open_gpu();
    for (int round = 0; round < 2; round++) {
        sim->reset_counters();
        Trial trial = make_trial((matpow_power_job){32, 500, (uint64_t[]){2}}, SIGNED, 1);
        CHECK_DONE(run_trial(context, &trial), trial.error);
        CHECK(has_note(trial.plan, "set aside") && (sim->counters().launches == 1) == (round == 1));
        check_trial(&trial, 0);
        free_trial(&trial);
    }
    matpow_close(context);
}

TEST(explain_gives_registers_occupancy_and_the_roofline)
{
    matpow_context *context = open_gpu();
    Trial trial = make_trial(
        (matpow_power_job){200, 1, (uint64_t[]){50}, .strategy.explain_only = true}, SIGNED, 1);
    CHECK(!run_trial(context, &trial) && trial.plan && trial.error.status == MATPOW_USAGE);
    const char *words[] = {"2 3 6 12 24 25 50", "registers", "shared",     "occupancy",
                           "roofline",          "rejected",  "cannot hold"};
    for (int i = 0; i < LENGTH(words); i++)
        CHECK_THAT(strstr(matpow_explain(trial.plan), words[i]), "no %s", words[i]);
    free_trial(&trial);
    matpow_close(context);
}
