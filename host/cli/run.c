/* The steps that the commands share, from reading the file to adding up the work done. */
#include "cli/run.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

double seconds_now()
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

void run_note(Run *run, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (run->note_count < MOST_NOTES)
        vsnprintf(run->notes[run->note_count++], LONGEST_NOTE, format, arguments);
    va_end(arguments);
}

bool pass_on(const Error *problem, Error *error)
{
    if (!error->status)
        *error = *problem;
    return false;
}

bool advise_short_numbers(Error *error)
{
    size_t used = strlen(error->message);
    if (error->status == MATPOW_NO_RESOURCE)
        snprintf(error->message + used, sizeof error->message - used,
                 "; try --dtype f64 or --mod M");
    return false;
}

/* info describes a file that any semiring could take. */
bool run_choose_numbers(Run *run, Error *error)
{
    static const ZeroRule rules[] = {[ZEROS_UNSAID] = ZEROS_AS_USUAL,
                                     [ZEROS_EDGE] = ZEROS_ARE_EDGES,
                                     [ZEROS_ABSENT] = ZEROS_ARE_GAPS};
    const Request *request = run->request;
    matpow_semiring *semiring = &run->semiring;
    *semiring = (matpow_semiring){.one = 1, .real = true};
    if (request->semiring && !matpow_describe_semiring(request->semiring, semiring, error))
        return false;
    run->input = request->input;
    run->input.zero = semiring->zero;
    run->input.exotic = !semiring->real || request->command == INFO;
    run->input.lengths = semiring->paths && isinf(semiring->zero) && semiring->one == 0;
    run->input.zeros = rules[request->zeros];
    run->input.modulus = request->modulus;
    return true;
}

void run_note_reading(Run *run)
{
    const Matrix *matrix = &run->matrix;
    if (run->request->json && run->request->command != INFO)
        run_note(run, "read as %s%s%s", matrix->reading, matrix->repeats ? ", " : "",
                 repeats_of(run).text);
    if (*matrix->caution)
        run_note(run, "%s", matrix->caution);
}

bool run_read(Run *run, Error *error)
{
    if (!run_choose_numbers(run, error))
        return false;
    double start = seconds_now();
    if (!matrix_read(run->request->file, &run->input, &run->matrix, error) ||
        !matrix_summarise(&run->matrix, false, &run->summary, error))
        return false;
    run->read_seconds = seconds_now() - start;
    run_note_reading(run);
    return true;
}

bool run_open(Run *run, Error *error)
{
    matpow_options options = run->request->machine;
    run->progress.wanted = !run->request->quiet && isatty(STDERR_FILENO);
    options.progress = run->progress.wanted ? progress_show : nullptr;
    options.progress_state = &run->progress;
    if (!(run->context = matpow_open(&options, error)))
        return false;
    run->device = *matpow_device_of(run->context);
    if (run->device.reason)
        run_note(run, "using the CPU: %s", run->device.reason);
    return true;
}

bool run_adopt(Run *run, matpow_plan *plan)
{
    run->plan = plan;
    if (plan)
        run->work = *matpow_report_of(plan);
    run->planning_seconds = run->work.seconds.prepare;
    return plan;
}

void run_drop_plan(Run *run)
{
    matpow_free(run->plan);
    run->plan = nullptr;
    run->work = (matpow_report){};
}

void run_tally(Run *run, const matpow_comparison *comparison)
{
    matpow_report before = run->work, *work = &run->work;
    *work = *matpow_report_of(run->plan);
    work->compiled = before.compiled;
    work->products += before.products;
    work->steps += before.steps;
    work->launches += before.launches;
    work->seconds.prepare += before.seconds.prepare - run->planning_seconds;
    work->seconds.compile = before.seconds.compile;
    work->seconds.transfer += before.seconds.transfer;
    work->seconds.compute += before.seconds.compute;
    double seconds = run->comparison.seconds + comparison->seconds;
    if (run_agrees(run) &&
        !(comparison->agrees && comparison->max_error < run->comparison.max_error))
        run->comparison = *comparison;
    run->comparison.seconds = seconds;
    progress_next_part(&run->progress);
}

void run_reset_work(Run *run)
{
    run->work = (matpow_report){};
    run->comparison = (matpow_comparison){};
    run->read_seconds = run->write_seconds = 0;
}

const char *baseline_name(const Run *run)
{
    return strcmp(run->comparison.baseline, "cublas") == 0 ? "cuBLAS" : "a plain loop";
}

bool run_agrees(const Run *run)
{
    return !run->comparison.baseline || run->comparison.agrees;
}

bool run_check_agreement(const Run *run, Error *error)
{
    return run_agrees(run) ||
           fail(error, MATPOW_FAILED,
                "the result differs from that of %s by %.2g, and rounding explains %.2g; no file "
                "was written",
                baseline_name(run), run->comparison.max_error, run->comparison.tolerance);
}

void run_drop_results(Run *run)
{
    vectors_free(&run->scores);
    free(run->ranks);
    run->ranks = nullptr;
}

void run_free(Run *run)
{
    progress_erase(&run->progress);
    run_drop_plan(run);
    if (run->context)
        matpow_close(run->context);
    matrix_free(&run->matrix);
    run_drop_results(run);
    free(run->value);
    free(run->expression);
    free(run->path.nodes);
}
