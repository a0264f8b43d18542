/* Devices for tests. */
#include "support/devices.h"

#include <dlfcn.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/oracle.h"

/* MATPOW_REQUIRE_GPU keeps a broken GPU path from passing as a row of skipped tests. */
matpow_context *open_or_skip(matpow_options options)
{
    matpow_error error = {};
    matpow_context *context = matpow_open(&options, &error);
    if (!context && error.status == MATPOW_NO_RESOURCE && !getenv("MATPOW_REQUIRE_GPU"))
        check_skip(error.message);
    CHECK_DONE(context, error);
    return context;
}

const SimControl *simulator_or_skip()
{
    void *driver = dlopen("libcuda.so.1", RTLD_NOW);
    const SimControl *control = driver ? dlsym(driver, "sim_control") : nullptr;
    if (!control)
        check_skip("this needs the simulator");
    return control;
}

bool is_simulated(const matpow_context *context)
{
    return strstr(matpow_device_of(context)->name, "Simulated");
}

void use_empty_cache()
{
    CHECK(setenv("MATPOW_CACHE", check_folder(), 1) == 0);
}

int compiled_in_new_context(matpow_options options, const char *kernel)
{
    matpow_context *context = open_or_skip(options);
    matpow_power_job job = {3, 5, (uint64_t[]){6}, .strategy.kernel = kernel};
    Trial trial = make_trial(job, SIGNED, 1);
    CHECK_DONE(run_trial(context, &trial), trial.error);
    check_trial(&trial, 0);
    int compiled = matpow_report_of(trial.plan)->compiled;
    free_trial(&trial);
    matpow_close(context);
    return compiled;
}

size_t find_files(const char *pattern, Path *first)
{
    snprintf(first->text, sizeof first->text, "%s/%s", check_folder(), pattern);
    glob_t found;
    size_t count = glob(first->text, 0, nullptr, &found) == 0 ? found.gl_pathc : 0;
    if (count)
        snprintf(first->text, sizeof first->text, "%s", found.gl_pathv[0]);
    globfree(&found);
    return count;
}

bool has_note(const matpow_plan *plan, const char *words)
{
    const matpow_report *report = matpow_report_of(plan);
    for (int i = 0; i < report->note_count; i++)
        if (strstr(report->notes[i], words))
            return true;
    return false;
}

void run_on(const char *device, void (*body)(matpow_context *context))
{
    matpow_context *context = open_or_skip((matpow_options){device});
    body(context);
    matpow_close(context);
}
