/* power, and emit, which prints the code that power would run. */
#include "cli/power.h"

#include <math.h>
#include <stdlib.h>

#include "cli/plot.h"
#include "cli/question.h"
#include "io/allocate.h"
#include "io/output.h"

static matpow_power_job job_of(const Request *request, int64_t size, matpow_type own_type)
{
    return (matpow_power_job){
        .size = size,
        .exponents = request->exponents,
        .exponent_count = request->exponent_count,
        .type = request->type == UNSET ? own_type : (matpow_type)request->type,
        .semiring = request->semiring,
        .strategy = request->strategy,
    };
}

/* A list for K gives the result an axis even if it has one member, as a stack of one does. */
static Cells shape_of(const Run *run, const matpow_power_job *job, const Question *question,
                      bool asked)
{
    Cells cells = {.type = job->type, .integers = false, .nodes = &run->matrix.nodes};
    if (strpbrk(run->request->exponent_text, ",."))
        cells_add_axis(&cells, (Axis){job->exponent_count, .exponents = job->exponents});
    if (question->stacked)
        cells_add_axis(&cells, (Axis){job->count});
    question_add_axes(question, asked, &cells);
    return cells;
}

static CellOptions options_of(const Run *run, const matpow_power_job *job)
{
    return (CellOptions){job->type, run->request->normalize};
}

double power_memory(const Run *run)
{
    double given = (double)run->request->machine.memory;
    return given > 0 ? fmin(given, io_bytes_left()) : io_bytes_left();
}

bool power_run(Run *run, const void *input, void *output, Error *error)
{
    const double *weights = run->matrix.values;
    bool dense = run->matrix.dense.data;
    matpow_comparison comparison = {0};
    if (!(dense ? matpow_run_power(run->plan, input, output, error)
                : matpow_run_sparse(run->plan, weights, input, output, error)))
        return false;
    if (run->request->compare &&
        !(dense ? matpow_compare_power(run->plan, input, output, &comparison, error)
                : matpow_compare_sparse(run->plan, weights, input, output, &comparison, error)))
        return false;
    run_tally(run, &comparison);
    return true;
}

bool power_deliver(Run *run, const Cells *result, Error *error)
{
    const Request *request = run->request;
    if (request->output && (result->data || result->entries) && run_agrees(run)) {
        double start = seconds_now();
        if (!write_cells(request->output, result, error))
            return false;
        run->write_seconds = seconds_now() - start;
    }
    if (run_agrees(run) && !plot_result(run, result, error))
        return false;
    FILE *report = run_begin_report(run);
    if (report && !request->quiet)
        report_power(run, result, report);
    return run_check_agreement(run, error) &&
           (!report || !request->quiet || write_cells("-", result, error));
}

/* With a plan whose answer is all in memory at once. */
static bool compute(Run *run, const matpow_power_job *job, const Question *question, Error *error)
{
    if (job->strategy.explain_only)
        return run_explain(run);
    Cells answer = shape_of(run, job, question, true), result = shape_of(run, job, question, false);
    CellOptions options = options_of(run, job);
    void *vectors = NULL, *output = NULL, *picked = NULL;
    const void *input = run->matrix.dense.data
                            ? matrix_cells(&run->matrix, options, error)
                            : (vectors = question_vectors(question, options, error));
    if (input)
        output = io_allocate(cells_count(&answer), type_width(job->type), error);
    answer.data = result.data = output;
    progress_begin(&run->progress, 1);
    bool done = output && power_run(run, input, output, error);
    if (done && question_picks(question))
        done = (result.data = picked = question_pick(question, &answer, &result, error));
    done = done && power_deliver(run, &result, error);
    free(vectors);
    free(output);
    free(picked);
    return done;
}

static bool plan_in_memory(Run *run, const matpow_sparse_job *job, double bytes, Error *problem)
{
    /* --memory holds a GPU to less than the stack, which then streams through it. */
    bool streams = job->power.count > 1 && strcmp(run->device.kind, "cuda") == 0;
    bool planned = bytes <= (streams ? io_bytes_left() : power_memory(run)) &&
                   run_adopt(run, run->matrix.dense.data
                                      ? matpow_plan_power(run->context, &job->power, problem)
                                      : matpow_plan_sparse(run->context, job, problem));
    return planned || fail(problem, MATPOW_NO_RESOURCE, "not enough memory for a result of %.3g GB",
                           bytes / 1e9);
}

static bool take_entries(Run *run, matpow_sparse_job *job, Error *error)
{
    Matrix *matrix = &run->matrix;
    if (job->from)
        return true;
    if (!matrix_entries(matrix, options_of(run, &job->power), error))
        return false;
    job->edges = matrix->entries;
    job->from = matrix->from;
    job->to = matrix->to;
    return true;
}

/* A long chain whose mass drains into empty rows can be rescaled only by the sparse call. */
static bool may_drain(const Run *run)
{
    bool is_long = false;
    for (int i = 0; i < run->request->exponent_count; i++)
        is_long |= run->request->exponents[i] > 1024;
    return is_long && run->request->normalize && run->summary.dangling;
}

/* The first of these that will do: kept sparse, held in memory, or streamed. */
static bool answer_question(Run *run, matpow_sparse_job job, const Question *question, Error *error)
{
    Cells answer = shape_of(run, &job.power, question, true);
    bool whole = job.question == MATPOW_WHOLE && !question->stacked, dense = run->matrix.dense.data;
    bool stays_dense = question->stacked || (dense && whole && !may_drain(run) &&
                                             job.power.strategy.method != MATPOW_STEP);
    bool kept = false;
    if ((!stays_dense && !take_entries(run, &job, error)) ||
        (whole && !dense && !power_keep_sparse(run, &job, answer, &kept, error)))
        return false;
    if (kept)
        return true;
    Error problem = {0};
    if (plan_in_memory(run, &job, cells_bytes(&answer), &problem))
        return compute(run, &job.power, question, error);
    if (!whole || problem.status != MATPOW_NO_RESOURCE)
        return fail(error, problem.status, "%s", problem.message);
    return take_entries(run, &job, error) && power_stream(run, job, answer, error);
}

static bool ask(Run *run, const Question *question, Error *error)
{
    const Request *request = run->request;
    const Matrix *matrix = &run->matrix;
    matpow_power_job power = job_of(request, matrix->rows, matrix->type);
    power.count = matrix_count(matrix);
    bool exact = matrix->integers && question_has_integers(question) && request->type == UNSET &&
                 !request->normalize;
    run->arithmetic = exact ? "exact" : power.type == MATPOW_F32 ? "f32" : "f64";
    if (question->stacked && may_drain(run))
        return fail(error, MATPOW_USAGE,
                    "past K = 1024, --normalize takes a matrix with empty rows only by itself, and "
                    "not in a stack");
    Cells result = shape_of(run, &power, question, false);
    matpow_sparse_job job = {power, .question = question_kind(question), question_width(question)};
    return (!request->output || write_check(request->output, cells_tables(&result), error)) &&
           plot_check(run, &result, error) && run_open(run, error) &&
           answer_question(run, job, question, error);
}

bool command_power(Run *run, Error *error)
{
    Question question = {0};
    bool done =
        run_read(run, error) && question_read(run, &question, error) && ask(run, &question, error);
    question_free(&question);
    return done;
}

static bool put_text(FILE *file, const void *text, Error *error)
{
    (void)error;
    fputs(text, file);
    return true;
}

bool command_emit(Run *run, Error *error)
{
    const Request *request = run->request;
    matpow_power_job job = job_of(request, request->size, MATPOW_F64);
    char *text = matpow_emit(&job, request->stage, request->arch, error);
    bool done =
        text && output_write(request->output ? request->output : "-", put_text, text, error);
    free(text);
    return done;
}
