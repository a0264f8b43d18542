/* walk, and the short form. */
#include "cli/walk.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>

#include "cli/plot.h"
#include "io/allocate.h"
#include "io/output.h"

enum { MOST_SQUARED_NODES = 2048 };

struct Sink {
    Run *run;
    Walker *walker;
    const char *path;
    Cells cells;
    FILE *file; /* or else */
    void *next;
};

/* To within what a table printed with three or four digits can do. */
static bool sums_to_one(Summary summary)
{
    const double slack = 1e-3 + 1e-12;
    return summary.fractional && !summary.dangling && fabs(summary.sums.least - 1) <= slack &&
           fabs(summary.sums.most - 1) <= slack;
}

static bool may_be_transposed(const Run *run)
{
    return run->summary.fractional && !sums_to_one(run->summary) && !run->request->normalize;
}

bool walk_check_columns(const Run *run, Summary columns, Error *error)
{
    return !may_be_transposed(run) || !sums_to_one(columns) ||
           fail(error, MATPOW_BAD_INPUT,
                "%s: its columns sum to 1 and its rows do not; %s --transpose to walk from column "
                "to row, or say --normalize to scale the rows",
                run->matrix.name, run->request->input.transpose ? "leave out" : "say");
}

static bool check_orientation(const Run *run, Error *error)
{
    Summary columns;
    return !may_be_transposed(run) || (matrix_summarise(&run->matrix, true, &columns, error) &&
                                       walk_check_columns(run, columns, error));
}

/* The short form on a GPU is the pipeline to show: our squaring, checked against cuBLAS's. */
static bool is_showcase(const Run *run)
{
    return run->request->command == SHORT_FORM && run->matrix.rows <= MOST_SQUARED_NODES &&
           strcmp(run->device.kind, "cuda") == 0;
}

static bool is_batched(const Walker *walker)
{
    return walker->restarts.batched || walker->starts.batched;
}

/* Each query and each change would need a G^K of its own, and each new size its own kernel. */
static matpow_method default_method(const Run *run, const Walker *walker,
                                    const matpow_walk_job *job)
{
    if (!is_batched(walker) && !run->request->follow)
        return is_showcase(run) ? MATPOW_SQUARE : MATPOW_AUTO;
    return !job->whole && job->steps <= MATPOW_MOST_STEPS ? MATPOW_STEP : MATPOW_AUTO;
}

matpow_walk_job walk_job_of(const Run *run, const Walker *walker)
{
    const Request *request = run->request;
    bool chain = request->command == SHORT_FORM && sums_to_one(run->summary);
    double tolerance = request->tolerance != UNSET   ? request->tolerance
                       : request->type == MATPOW_F32 ? 1e-5
                                                     : 1e-10;
    matpow_walk_job job = {
        .damping = request->damping != UNSET ? request->damping
                   : chain                   ? 1
                                             : 0.85,
        .steps = request->exponents[0],
        .tolerance = request->exponent_count ? 0 : tolerance,
        .queries = larger(larger(walker->restarts.count, walker->starts.count), 1),
        .has_start = request->start || is_batched(walker) || request->follow,
        .whole = request->whole || request->matrix_path,
        .type = request->type == UNSET ? MATPOW_F64 : request->type,
        .strategy = request->strategy,
    };
    if (!request->method_given && !job.strategy.kernel)
        job.strategy.method = default_method(run, walker, &job);
    return job;
}

bool walk_plan(Run *run, Walker *walker, Error *error)
{
    const Matrix *graph = &run->matrix;
    matpow_walk_job *job = &walker->job;
    job->nodes = graph->rows;
    job->edges = graph->entries;
    job->from = graph->from;
    job->to = graph->to;
    job->weighted = graph->values;
    run_drop_plan(run);
    return run_adopt(run, matpow_plan_walk(run->context, job, error));
}

static bool wants_comparison(const Run *run)
{
    if (run->request->compare || run->request->no_compare)
        return run->request->compare;
    return is_showcase(run) && strcmp(matpow_report_of(run->plan)->method, "square") == 0 &&
           matpow_has_cublas(run->context);
}

static bool take_rows(void *state, const void *rows, int64_t count, Error *error)
{
    Sink *sink = state;
    Cells window = sink->cells;
    window.data = rows;
    count *= window.nodes->count;
    if (sink->file)
        put_npy_data(sink->file, &window, 0, count);
    else
        sink->next = mempcpy(sink->next, rows, count * type_width(window.type));
    return !sink->file || !ferror(sink->file) ||
           fail(error, MATPOW_FAILED, "cannot write %s: %s", sink->path, strerror(errno));
}

static bool rank_queries(Run *run, Error *error)
{
    int64_t n = run->matrix.rows;
    for (int64_t query = 0; query < run->scores.count; query++) {
        Rank *ranks = rank_scores(run->scores.values + query * n, n, run->top, error);
        if (!ranks)
            return false;
        memcpy(run->ranks + query * run->top, ranks, run->top * sizeof *ranks);
        free(ranks);
    }
    return true;
}

static bool walk_queries(Run *run, Walker *walker, Error *error)
{
    matpow_walk_input input = {run->matrix.values, walker->restarts.values, walker->starts.values,
                               walker->restarts.count > 1, walker->starts.count > 1};
    matpow_comparison comparison = {};
    Error problem = {};
    run->walk =
        (matpow_walk_result){run->scores.values, walker->sink ? take_rows : nullptr, walker->sink};
    progress_begin(&run->progress, 1);
    if (!matpow_run_walk(run->plan, &input, &run->walk, &problem)) {
        if (problem.status != MATPOW_UNSETTLED)
            return fail(error, problem.status, "%s", problem.message);
        error_set(&walker->unsettled, problem.status, "%s", problem.message);
    }
    if (wants_comparison(run) &&
        !matpow_compare_walk(run->plan, &input, &run->walk, &comparison, error))
        return false;
    run_tally(run, &comparison);
    return true;
}

bool walk_reserve_results(Run *run, const Walker *walker, Error *error)
{
    int64_t n = run->matrix.rows;
    int64_t queries = walker->job.queries;
    run_drop_results(run);
    run->top = smaller(run->request->top, n);
    run->scores = (Vectors){queries, n, io_allocate(queries * n, sizeof(double), error),
                            .batched = is_batched(walker)};
    return run->scores.values &&
           (run->ranks = io_allocate(queries * run->top, sizeof *run->ranks, error));
}

static bool write_results(Run *run, Error *error)
{
    const Request *request = run->request;
    const Nodes *nodes = &run->matrix.nodes;
    if (!run_agrees(run) || !request->output)
        return true;
    double start = seconds_now();
    Cells scores = {run->scores.values, .nodes = nodes};
    if (run->scores.batched)
        cells_add_axis(&scores, (Axis){run->scores.count});
    cells_add_axis(&scores, every_node(nodes));
    bool written = write_scores(request->output, &scores, error);
    run->write_seconds = seconds_now() - start;
    return written;
}

static bool put_rows(FILE *file, const void *what, Error *error)
{
    Sink sink = *(const Sink *)what;
    sink.file = file, sink.walker->sink = &sink;
    put_npy_header(file, &sink.cells);
    bool done = walk_queries(sink.run, sink.walker, error) && run_check_agreement(sink.run, error);
    sink.walker->sink = nullptr;
    return done;
}

/* A .npy takes G^K as its rows are made, so it may be larger than memory. */
static bool walk_to_matrix(Run *run, Walker *walker, Error *error)
{
    const Nodes *nodes = &run->matrix.nodes;
    Sink sink = {
        run,
        walker,
        run->request->matrix_path,
        {.type = walker->job.type, .nodes = nodes, 2, {every_node(nodes), every_node(nodes)}}};
    if (output_kind(sink.path) == AS_NPY)
        return output_check_room(sink.path, cells_bytes(&sink.cells), error) &&
               output_write(sink.path, put_rows, &sink, error);
    void *matrix = io_allocate(cells_count(&sink.cells), type_width(sink.cells.type), error);
    sink.cells.data = sink.next = matrix, walker->sink = &sink;
    bool done = matrix && walk_queries(run, walker, error) &&
                (!run_agrees(run) || write_cells(sink.path, &sink.cells, error));
    walker->sink = nullptr;
    free(matrix);
    return done;
}

bool walk_deliver(Run *run, Walker *walker, Error *error)
{
    if (!rank_queries(run, error) || !write_results(run, error) ||
        (run_agrees(run) && !plot_walk(run, walker, error)))
        return false;
    FILE *report = run_begin_report(run);
    if (report)
        report_walk(run, &walker->job, report);
    return run_check_agreement(run, error);
}

bool walk_rank(Run *run, Walker *walker, Error *error)
{
    return walk_reserve_results(run, walker, error) &&
           (run->request->matrix_path ? walk_to_matrix : walk_queries)(run, walker, error) &&
           walk_deliver(run, walker, error);
}

static bool read_vectors(const Run *run, const char *given, Vectors *vectors, Error *error)
{
    return !given || strcmp(given, "uniform") == 0 ||
           vectors_read(given, &run->matrix.nodes, DISTRIBUTIONS, vectors, error);
}

bool walk_read_queries(const Run *run, Walker *walker, Error *error)
{
    const Request *request = run->request;
    if (!read_vectors(run, request->restart, &walker->restarts, error) ||
        !read_vectors(run, request->start, &walker->starts, error))
        return false;
    int64_t restarts = walker->restarts.count, starts = walker->starts.count;
    if (larger(restarts, starts) > 1 && (request->whole || request->matrix_path))
        return fail(error, MATPOW_USAGE,
                    "--whole and --matrix take one restart and one start, not %ld",
                    larger(restarts, starts));
    return restarts <= 1 || starts <= 1 || restarts == starts ||
           fail(error, MATPOW_BAD_INPUT, "--restart has %ld rows and --from has %ld", restarts,
                starts);
}

static bool plan_and_walk(Run *run, Walker *walker, Error *error)
{
    walker->job = walk_job_of(run, walker);
    run->arithmetic = walker->job.type == MATPOW_F32 ? "f32" : "f64";
    if (walker->job.strategy.explain_only)
        return walk_plan(run, walker, error) && run_explain(run);
    bool done = run->request->follow
                    ? walk_follow(run, walker, error)
                    : walk_plan(run, walker, error) && walk_rank(run, walker, error);
    return done && (!walker->unsettled.status ||
                    fail(error, MATPOW_UNSETTLED, "%s", walker->unsettled.message));
}

bool command_walk(Run *run, Error *error)
{
    const Request *request = run->request;
    Walker walker = {};
    bool done = (!request->output || write_check(request->output, 1, error)) &&
                (!request->matrix_path || write_check(request->matrix_path, 1, error)) &&
                run_read(run, error) && check_orientation(run, error) &&
                walk_read_queries(run, &walker, error) && plot_check_walk(run, &walker, error) &&
                run_open(run, error) && plan_and_walk(run, &walker, error);
    vectors_free(&walker.restarts);
    vectors_free(&walker.starts);
    return done;
}
