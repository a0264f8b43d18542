/* power and closure, on several ranks: they share out the matrices of a stack, or a power's rows.
 */
#include "mpi/power.h"

#include <math.h>
#include <stdlib.h>

#include "io/allocate.h"
#include "io/reader.h"

enum { MOST_STEPS = 1 << 20 };

/* ---- Reading. A .npy is mapped, and a rank touches only its own part of it. ---- */

static bool settle(Run *run, Error *error)
{
    Reader reader = {.options = &run->input, .matrix = &run->matrix, .error = error};
    return matrix_settle(&reader) && matrix_summarise(&run->matrix, false, &run->summary, error);
}

/* Which zeros are gaps, say, depends on the whole of the file. */
static bool can_read_in_part(const Team *team)
{
    const ReadOptions *options = &team->run.input;
    const Matrix *matrix = &team->run.matrix;
    bool one_plain = !options->transpose && team->request.strategy.method != MATPOW_STEP;
    return matrix->rows == matrix->columns && array_size(&matrix->dense) > 0 &&
           !options->undirected && !options->unweighted && !options->lengths && !options->zeros &&
           (matrix->stacked || one_plain);
}

/* Only a portion of one leaves a .npy untouched and still reads all of any text. */
static bool read_matrix(Team *team, bool *settled, Error *error)
{
    Run *run = &team->run;
    Portion portion = {.count = 1};
    *settled = true;
    if (output_kind(team->request.file) != AS_NPY || team->request.input.nodes)
        return run_read(run, error);
    if (!run_choose_numbers(run, error))
        return false;
    ReadOptions options = run->input;
    options.portion = &portion;
    bool read = matrix_read(team->request.file, &options, &run->matrix, &(Error){});
    if (!read || !portion.taken || !run->matrix.dense.data || !can_read_in_part(team)) {
        matrix_free(&run->matrix);
        return run_read(run, error);
    }
    *settled = false;
    run->matrix.nodes.count = run->matrix.rows;
    run_note_reading(run);
    return true;
}

/* ---- A stack ---- */

static bool load_layers(Team *team, Share layers, bool settled, Error *error)
{
    Run *run = &team->run;
    Array *stack = &run->matrix.dense;
    double start = seconds_now();
    stack->data += layers.first * stack->strides[0] * stack->width;
    stack->shape[0] = layers.count;
    if (!team_agrees(team, settled || settle(run, error), error))
        return false;
    if (!settled) {
        run->summary.entries = ranks_sum(run->summary.entries);
        run->summary.dangling = ranks_sum(run->summary.dangling);
    }
    run->read_seconds += seconds_now() - start;
    return true;
}

/* The library counts matrices from the first that it was given. */
static void renumber_matrix(Error *error, int64_t first)
{
    char *number = strstr(error->message, " of matrix "), *rest, tail[sizeof error->message];
    if (!number)
        return;
    number += strlen(" of matrix ");
    int64_t own = strtol(number, &rest, 10);
    if (rest == number)
        return;
    snprintf(tail, sizeof tail, "%ld%s", first + own, rest);
    snprintf(number, error->message + sizeof error->message - number, "%s", tail);
}

static bool make_layers(Parts *parts, void *state, Error *error)
{
    Run *run = &parts->team->run;
    const PowerOrder *order = state;
    matpow_power_job job = order->job;
    job.count = parts->share.count;
    int64_t bytes = job.count * parts->line_bytes;
    const void *input = matrix_cells(&run->matrix, order->options, error);
    char *output = input ? io_allocate(job.exponent_count, bytes, error) : nullptr;
    bool done = output && run_adopt(run, matpow_plan_power(run->context, &job, error)) &&
                power_run(run, input, output, error);
    renumber_matrix(error, parts->share.first);
    for (int power = 0; done && power < job.exponent_count; power++)
        done = parts_put(parts, power, parts->share, output + power * bytes, error);
    free(output);
    return done;
}

static bool power_of_stack(Parts *parts, PowerOrder *order, bool settled, Error *error)
{
    Team *team = parts->team;
    if (!load_layers(team, parts->share, settled, error))
        return false;
    if (team->request.normalize && team->run.summary.dangling &&
        longest_exponent(&order->job) > MOST_UNSCALED)
        return decline(team, "a long chain that drains into empty rows");
    bool done = parts_make(parts, make_layers, order, error);
    team->run.matrix.dense.shape[0] = parts->lines; /* for the report */
    return done;
}

/* ---- One matrix ---- */

/* What keeps this job from being squared in bands, or null. */
static const char *obstacle_to_squaring(const matpow_power_job *job)
{
    if (job->series == MATPOW_SUM)
        return "--sum by squaring";
    if (job->type == MATPOW_I64 && !job->modulus)
        return "squaring exact integers";
    if (has_two_parts(job->type))
        return "squaring complex numbers";
    if (job->strategy.repeat > 1)
        return "squaring with --repeat";
    return longest_exponent(job) < 2 ? "a power with no products" : nullptr;
}

static bool is_told_to_step(const matpow_strategy *strategy)
{
    return strategy->method == MATPOW_STEP ||
           (strategy->kernel && strcmp(strategy->kernel, "panel") == 0);
}

/* By the multiply-adds for one row, of which a sparse step's are the slower. */
static bool steps_are_quicker(const matpow_power_job *job, int64_t entries)
{
    const double slowness = 8, products_a_bit = 1.5;
    double n = (double)job->size, k = (double)longest_exponent(job);
    return slowness * k * ((double)entries + n) < products_a_bit * log2(k + 1) * n * n;
}

/* Only rows can be rescaled on one rank, so what is stochastic by columns is squared. */
static bool should_step(const matpow_power_job *job, const Matrix *matrix, Balance balance)
{
    const matpow_strategy *strategy = &job->strategy;
    if (matrix->dense.data || longest_exponent(job) > MOST_STEPS || balance == BY_COLUMNS)
        return false;
    if (is_told_to_step(strategy) || strategy->method == MATPOW_SQUARE || strategy->kernel)
        return is_told_to_step(strategy);
    return obstacle_to_squaring(job) || steps_are_quicker(job, matrix->entries);
}

/* One process keeps such a result sparse, if it can. */
static bool may_stay_sparse(const Parts *parts)
{
    enum { LARGE = 64 << 20 };
    const Request *request = &parts->team->request;
    return request->output ? output_kind(request->output) == AS_MTX
                           : cells_bytes(&parts->cells) > LARGE;
}

static bool power_of_one(Parts *parts, const PowerOrder *order, Error *error)
{
    Team *team = parts->team;
    Matrix *matrix = &team->run.matrix;
    const matpow_power_job *job = &order->job;
    Balance balance = AS_TYPED;
    if (job->series == MATPOW_CLOSURE || job->inverse)
        return decline(team, "the closure or inverse of one matrix");
    if (!matrix->dense.data && !team->request.method_given && may_stay_sparse(parts))
        return decline(team, "a result that may stay sparse, unless it goes to a .npy file,");
    bool sparse = !matrix->dense.data || job->strategy.method == MATPOW_STEP;
    if (sparse && !team_agrees(team,
                               matrix_entries(matrix, order->options, error) &&
                                   balance_of_entries(job, matrix, &balance, error),
                               error))
        return false;
    if (should_step(job, matrix, balance))
        return power_by_steps(parts, job, balance, error);
    team->declined =
        is_told_to_step(&job->strategy) ? "this power by steps" : obstacle_to_squaring(job);
    return !team->declined && power_by_squaring(parts, order, error);
}

/* ---- Either ---- */

/* Parts hold int64. One process can give every digit to any output but a .npy. */
static void look_past_int64(const Parts *parts, const matpow_power_job *job, Error *error)
{
    if (error->status == MATPOW_NO_ANSWER && job->type == MATPOW_I64 && !job->modulus &&
        !parts->path) {
        *error = (Error){};
        decline(parts->team, "a result with integers past int64");
    }
}

static bool share_and_deliver(Team *team, PowerOrder *order, bool settled, Error *error)
{
    bool stacked = team->run.matrix.stacked;
    Parts parts = parts_of(team, order->result, order->result.axis_count - (stacked ? 3 : 2),
                           team->request.output);
    if (parts.lines < team->ranks.count)
        return decline(team, stacked ? "a stack of fewer matrices than ranks"
                                     : "a matrix of fewer rows than ranks");
    bool done = team_open(team, error) && (stacked ? power_of_stack(&parts, order, settled, error)
                                                   : power_of_one(&parts, order, error));
    look_past_int64(&parts, &order->job, error);
    if (done) {
        team_tally(team);
        done = !is_first(&team->ranks) || power_deliver(&team->run, &parts.cells, error);
    }
    parts_free(&parts);
    return done;
}

static bool take_order(Team *team, PowerOrder *order, bool *settled, Error *error)
{
    Run *run = &team->run;
    const char *path = is_first(&team->ranks) ? team->request.output : nullptr;
    return read_matrix(team, settled, error) &&
           power_order(run, &(Question){.stacked = run->matrix.stacked}, order, error) &&
           (!path || write_check(path, cells_tables(&order->result), error));
}

bool team_power(Team *team, Error *error)
{
    const Request *request = &team->request;
    if (request->start || request->targets || request->times || request->diagonal)
        return decline(team, "a power with --from, --to, --times or --diag");
    PowerOrder order;
    bool settled;
    bool done = team_agrees(team, take_order(team, &order, &settled, error), error) &&
                share_and_deliver(team, &order, settled, error);
    power_reword(&team->run, error);
    return done;
}
