/* power and closure. */
#include "cli/power.h"

#include <math.h>
#include <stdlib.h>

#include "cli/plot.h"
#include "io/allocate.h"

static bool is_exact(const Run *run)
{
    return run->arithmetic && strcmp(run->arithmetic, "exact") == 0;
}

double power_memory(const Run *run)
{
    double given = (double)run->request->machine.memory;
    return given > 0 ? fmin(given, io_bytes_left()) : io_bytes_left();
}

bool power_run(Run *run, const void *input, void *output, Error *error)
{
    const void *weights = matrix_weights(&run->matrix);
    bool dense = run->matrix.dense.data;
    matpow_comparison comparison = {};
    Error problem = {};
    if (!(dense ? matpow_run_power(run->plan, input, output, &problem)
                : matpow_run_sparse(run->plan, weights, input, output, &problem)))
        return is_exact(run) && problem.status == MATPOW_NO_ANSWER ? fail_to_fit_npy(error)
                                                                   : pass_on(&problem, error);
    if (run->request->compare &&
        !(dense ? matpow_compare_power(run->plan, input, output, &comparison, error)
                : matpow_compare_sparse(run->plan, weights, input, output, &comparison, error)))
        return false;
    run_tally(run, &comparison);
    return true;
}

/* Long integers can be found without GMP and not written, which must be known before any output. */
static bool can_spell(const matpow_integers *integers, Error *error)
{
    uint64_t words[] = {0, integers->length > 1};
    char *digits = matpow_spell_integer(&(matpow_integers){1, 2, words}, 0, error);
    bool spelled = digits;
    free(digits);
    return spelled;
}

/* The same for integers of any length. */
static bool run_for_every_digit(Run *run, const void *input, matpow_integers *output, Error *error)
{
    bool dense = run->matrix.dense.data;
    const int64_t *entries = dense ? input : matrix_weights(&run->matrix);
    const int64_t *vectors = dense ? nullptr : input;
    matpow_comparison comparison = {};
    if (!matpow_run_exact(run->plan, entries, vectors, output, error) ||
        !can_spell(output, error) ||
        (run->request->compare &&
         !matpow_compare_exact(run->plan, entries, vectors, output, &comparison, error)))
        return false;
    run_tally(run, &comparison);
    return true;
}

/* A result of one cell goes into the JSON object. */
static bool spell_value(Run *run, const Cells *result, Error *error)
{
    if (!run->request->json || !result->data || cells_count(result) != 1)
        return true;
    bool pair = has_two_parts(result->type);
    char *end = run->value = io_allocate(cell_room(result) + 3, 1, error);
    if (!end)
        return false;
    if (result->type != MATPOW_I64 && !pair && isinf(cell_at(result, 0)))
        end = stpcpy(end, "null");
    else if (!(end = print_cell(stpcpy(end, pair ? "[" : ""), result, 0, ',')))
        return out_of_memory(error);
    stpcpy(end, pair ? "]" : "");
    return true;
}

bool power_deliver(Run *run, const Cells *result, Error *error)
{
    const Request *request = run->request;
    if (!power_check_digits(run, result, error))
        return false;
    if (request->output && (result->data || result->entries) && run_agrees(run)) {
        double start = seconds_now();
        if (!write_cells(request->output, result, error))
            return false;
        run->write_seconds = seconds_now() - start;
    }
    if ((run_agrees(run) && !plot_result(run, result, error)) || !spell_value(run, result, error))
        return false;
    FILE *report = run_begin_report(run);
    return (!report || request->quiet || report_power(run, result, report, error)) &&
           run_check_agreement(run, error) &&
           (!report || !request->quiet || write_cells("-", result, error));
}

/* Returns the answer's data, for free(). A .npy holds int64, which the library can tell early that
 * the answer will outgrow; but a part picked from it may still fit. */
static void *find_answer(Run *run, const Question *question, const void *input, Cells *answer,
                         Error *error)
{
    const char *path = run->request->output;
    bool to_npy = path && output_kind(path) == AS_NPY && !question_picks(question);
    progress_begin(&run->progress, 1);
    matpow_integers integers = {};
    void *output;
    bool found;
    if (is_exact(run) && !to_npy) {
        found = run_for_every_digit(run, input, &integers, error);
        output = integers.words;
    } else {
        output = io_allocate(cells_count(answer), cell_width(answer), error);
        found = output && power_run(run, input, output, error);
    }
    answer->data = output;
    answer->words = integers.length;
    if (found)
        return output;
    free(output);
    return nullptr;
}

/* With a plan whose answer is all in memory at once. */
static bool compute(Run *run, const matpow_sparse_job *job, const PowerOrder *order,
                    const Question *question, Error *error)
{
    if (job->power.strategy.explain_only)
        return run_explain(run);
    Cells answer = order->answer, result = order->result;
    void *vectors = nullptr, *picked = nullptr;
    const void *input =
        run->matrix.dense.data
            ? matrix_cells(&run->matrix, order->options, error)
            : (vectors = question_vectors(question, order->options, &run->semiring, error));
    void *output = input ? find_answer(run, question, input, &answer, error) : nullptr;
    result.data = output;
    result.words = answer.words;
    if (output && question_picks(question))
        result.data = picked = question_pick(question, &answer, &result, error);
    bool done = result.data && power_find_path(run, job, question, error) &&
                power_deliver(run, &result, error);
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

static bool take_entries(Run *run, CellOptions options, matpow_sparse_job *job, Error *error)
{
    Matrix *matrix = &run->matrix;
    if (job->from)
        return true;
    if (!matrix_entries(matrix, options, error))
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
static bool answer_question(Run *run, const PowerOrder *order, const Question *question,
                            Error *error)
{
    matpow_sparse_job job = {order->job, .question = question_kind(question),
                             question_width(question)};
    bool whole = job.question == MATPOW_WHOLE && !question->stacked, dense = run->matrix.dense.data;
    bool stays_dense = question->stacked || (dense && whole && !may_drain(run) &&
                                             job.power.strategy.method != MATPOW_STEP);
    bool kept = false;
    if ((!stays_dense && !take_entries(run, order->options, &job, error)) ||
        (whole && !dense && !power_keep_sparse(run, &job, order->answer, &kept, error)))
        return false;
    if (kept)
        return true;
    Error problem = {};
    if (plan_in_memory(run, &job, cells_bytes(&order->answer), &problem))
        return compute(run, &job, order, question, error);
    if (!whole || problem.status != MATPOW_NO_RESOURCE)
        return pass_on(&problem, error);
    return take_entries(run, order->options, &job, error) &&
           power_stream(run, job, order->answer, error);
}

static bool ask(Run *run, const Question *question, Error *error)
{
    const char *path = run->request->output;
    PowerOrder order;
    if (question->stacked && may_drain(run))
        return fail(error, MATPOW_USAGE,
                    "past K = 1024, --normalize takes a matrix with empty rows only by itself, and "
                    "not in a stack");
    return power_order(run, question, &order, error) &&
           (!path || write_check(path, cells_tables(&order.result), error)) &&
           plot_check(run, &order.result, error) && run_open(run, error) &&
           answer_question(run, &order, question, error);
}

void power_reword(const Run *run, Error *error)
{
    char room[NUMBER_ROOM], *end = error->message + sizeof error->message;
    if (error->node > 0 && error->node <= run->matrix.nodes.count) {
        char *number = strrchr(error->message, ' ') + 1;
        snprintf(number, end - number, "%s", node_label(&run->matrix.nodes, error->node - 1, room));
        error->node = 0;
    } else if (run->plan && is_exact(run)) {
        advise_short_numbers(error);
    }
}

bool command_power(Run *run, Error *error)
{
    Question question = {};
    bool done =
        run_read(run, error) && question_read(run, &question, error) && ask(run, &question, error);
    question_free(&question);
    power_reword(run, error);
    return done;
}
