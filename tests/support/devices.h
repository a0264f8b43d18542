/* Devices for tests. The GPU is the real one, or the simulator if that is on LD_LIBRARY_PATH. */
#pragma once

#include "device/cache.h"
#include "matpow.h"
#include "sim/control.h"
#include "support/check.h"

/* Skips the test if there is no such device. */
matpow_context *open_or_skip(matpow_options options);

/* Skips the test on a real GPU. Set the simulator's variables first. */
const SimControl *simulator_or_skip();
bool is_simulated(const matpow_context *context);

/* Gives the test an empty cache of its own. */
void use_empty_cache();

/* Runs and checks a small job, as a new process would, and returns how many kernels it compiled. */
int compiled_in_new_context(matpow_options options, const char *kernel);

/* Counts the files that match in the test's folder, and names the first, if there is one. */
size_t find_files(const char *pattern, Path *first);

bool has_note(const matpow_plan *plan, const char *words);

/* Two tests from one body, which is given `context`. */
#define TEST_ON_BOTH(name)                                                                         \
    static void name(matpow_context *context);                                                     \
    TEST(name##_on_cpu)                                                                            \
    {                                                                                              \
        run_on("cpu", name);                                                                       \
    }                                                                                              \
    TEST(name##_on_cuda)                                                                           \
    {                                                                                              \
        run_on("cuda", name);                                                                      \
    }                                                                                              \
    static void name(matpow_context *context)

void run_on(const char *device, void (*body)(matpow_context *context));

#define CHECK_DONE(call, error) CHECK_THAT(call, "%s", (error).message)
