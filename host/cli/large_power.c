/* The whole of a power or a closure that is too large to hold dense: kept sparse, or streamed to
 * its file. */
#include <math.h>
#include <stdlib.h>

#include "cli/power.h"
#include "io/allocate.h"
#include "io/output.h"

enum { LARGE = 64 << 20, LARGEST_WINDOW = 256 << 20 };

/* ---- Kept sparse ---- */

/* Whoever asks about kernels or their times must get a plan. */
static bool needs_a_plan(const Request *request)
{
    return request->method_given || request->compare || request->strategy.kernel ||
           request->strategy.tune || request->strategy.repeat || request->machine.profile;
}

static bool is_worth_trying(const Run *run, const Cells *result)
{
    const Request *request = run->request;
    const char *device = request->machine.device;
    bool to_mtx = request->output && output_kind(request->output) == AS_MTX;
    bool only_reported = !request->output && (!request->quiet || request->json);
    if (result->axis_count > 2 || needs_a_plan(request))
        return false;
    if (cells_bytes(result) > fmin(LARGE, power_memory(run)))
        return to_mtx || only_reported;
    return to_mtx && !(device && span_starts(span_of(device), "cuda"));
}

/* Small enough that giving up costs little beside the dense work that then follows. */
static int64_t entry_budget(const Run *run)
{
    enum { CELLS_AN_ENTRY = 32, BYTES_AN_ENTRY = 256 };
    int64_t n = run->matrix.rows;
    return smaller(n * n / CELLS_AN_ENTRY, (int64_t)(power_memory(run) / BYTES_AN_ENTRY));
}

static bool deliver_entries(Run *run, const Cells *result, Error *error)
{
    if (!run->request->strategy.explain_only)
        return power_deliver(run, result, error);
    run_print_text(run,
                   "The result stays sparse, so the host squares its entries, with no plan.\n");
    return true;
}

bool power_keep_sparse(Run *run, const matpow_sparse_job *job, Cells result, bool *kept,
                       Error *error)
{
    matpow_entries entries = {};
    Error problem = {};
    double start = seconds_now();
    *kept = is_worth_trying(run, &result) &&
            matpow_sparse_entries(job, matrix_weights(&run->matrix), entry_budget(run), &entries,
                                  &problem);
    if (!*kept)
        return !problem.status || problem.status == MATPOW_NO_RESOURCE || pass_on(&problem, error);
    if (strcmp(run->device.kind, "cpu") != 0) {
        run_note(run, "using the CPU: the result stays sparse");
        run->device = (matpow_device){"cpu", "CPU"};
    }
    run->work = (matpow_report){"square", .products = entries.products,
                                .seconds.compute = seconds_now() - start};
    result.entries = &entries;
    bool done = deliver_entries(run, &result, error);
    free(entries.from);
    free(entries.to);
    free(entries.values);
    return done;
}

/* ---- Streamed ---- */

typedef struct {
    Run *run;
    const Cells *result;
    int64_t height;        /* of a window, in rows */
    void *units, *answers; /* [height][n], and [power][height][n] */
} Stream;

/* Halves the window until it and the plan fit together. */
static bool plan_window(Run *run, matpow_sparse_job *job, Error *error)
{
    int64_t n = job->power.size;
    double memory = power_memory(run);
    double row_bytes = (double)(n * type_width(job->power.type)) * (1 + job->power.exponent_count);
    job->question = MATPOW_ROWS;
    job->width = smaller(n, larger((int64_t)(fmin(memory / 2, LARGEST_WINDOW) / row_bytes), 1));
    for (;; job->width = divide_up(job->width, 2)) {
        Error problem = {};
        bool planned = run_adopt(run, matpow_plan_sparse(run->context, job, &problem));
        if (planned && (double)run->work.bytes + row_bytes * (double)job->width <= memory)
            return true;
        if (planned && job->width == 1)
            return fail(error, MATPOW_NO_RESOURCE, "not enough memory for one row of the result");
        if (problem.status == MATPOW_USAGE && !needs_a_plan(run->request))
            return fail(error, MATPOW_NO_RESOURCE,
                        "the matrix is too large to square in memory, and %s", problem.message);
        if (!planned && (job->width == 1 || problem.status != MATPOW_NO_RESOURCE))
            return pass_on(&problem, error);
        run_drop_plan(run);
    }
}

static void set_units(const Stream *stream, int64_t first, int64_t rows, double value)
{
    int64_t n = stream->run->matrix.rows;
    for (int64_t row = 0; row < rows; row++)
        store_value(stream->units, stream->result->type, row * n + first + row, value);
}

/* One power is written in order, which suits a pipe too. */
static bool put_window(FILE *file, const Stream *stream, off_t data, int64_t first, int64_t rows)
{
    int64_t n = stream->run->matrix.rows, powers = cells_tables(stream->result);
    Cells window = *stream->result;
    window.data = stream->answers;
    for (int64_t power = 0; power < powers; power++) {
        off_t place = data + (power * n + first) * n * (off_t)npy_width(&window);
        if (powers > 1 && fseeko(file, place, SEEK_SET) != 0)
            return false;
        put_npy_data(file, &window, power * stream->height * n, rows * n);
    }
    return !ferror(file);
}

static bool put_windows(FILE *file, const void *what, Error *error)
{
    const Stream *stream = what;
    Run *run = stream->run;
    int64_t n = run->matrix.rows;
    for (int64_t i = 0; run->semiring.zero != 0 && i < stream->height * n; i++)
        store_value(stream->units, stream->result->type, i, run->semiring.zero);
    Cells window = {stream->answers, .type = stream->result->type};
    cells_add_axis(&window, (Axis){cells_tables(stream->result) * stream->height * n});
    put_npy_header(file, stream->result);
    off_t data = ftello(file);
    progress_begin(&run->progress, divide_up(n, stream->height));
    for (int64_t first = 0; first < n; first += stream->height) {
        int64_t rows = smaller(stream->height, n - first);
        set_units(stream, first, rows, run->semiring.one);
        if (!power_run(run, stream->units, stream->answers, error) ||
            !run_check_agreement(run, error) || !power_check_digits(run, &window, error))
            return false;
        set_units(stream, first, rows, run->semiring.zero);
        double start = seconds_now();
        if (!put_window(file, stream, data, first, rows))
            return false;
        run->write_seconds += seconds_now() - start;
    }
    return true;
}

bool power_stream(Run *run, matpow_sparse_job job, Cells result, Error *error)
{
    const char *path = run->request->output;
    if (run->request->plot)
        return fail(error, MATPOW_NO_RESOURCE,
                    "--plot needs the result in memory, and it takes %.3g GB; --from, --to or "
                    "--diag ask for less",
                    cells_bytes(&result) / 1e9);
    bool may_stay_sparse =
        job.power.series == MATPOW_POWER && !job.power.inverse && !has_two_parts(result.type);
    if (!path || output_kind(path) != AS_NPY)
        return fail(error, MATPOW_NO_RESOURCE,
                    "not enough memory to hold this result of %.3g GB; -o FILE.npy writes it in "
                    "parts, %sand --from, --to or --diag ask for less",
                    cells_bytes(&result) / 1e9,
                    may_stay_sparse
                        ? "-o FILE.mtx may keep it sparse (not with --method or --compare), "
                        : "");
    double file_bytes =
        cells_bytes(&result) / (double)cell_width(&result) * (double)npy_width(&result);
    if (!output_check_room(path, file_bytes, error) || !plan_window(run, &job, error))
        return false;
    run_note(run, "the result does not fit in memory, so it is written %s row%s at a time",
             with_commas(job.width).text, plural(job.width));
    if (job.power.strategy.explain_only)
        return run_explain(run);
    int64_t count = job.width * job.power.size;
    size_t width = type_width(result.type);
    Stream stream = {run, &result, job.width, io_allocate(count, width, error),
                     io_allocate(count * job.power.exponent_count, width, error)};
    bool done = stream.units && stream.answers && output_write(path, put_windows, &stream, error) &&
                power_deliver(run, &result, error);
    free(stream.units);
    free(stream.answers);
    return done;
}
