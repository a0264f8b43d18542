/* walk, on several ranks: they share out the rows of G^K, or the queries, or else the graph. */
#include <math.h>
#include <stdlib.h>

#include "base/rules.h"
#include "io/allocate.h"
#include "mpi/parts.h"
#include "mpi/steps.h"

enum {
    SMALL = 2048,           /* nodes: one process forms all of G^K, for the saturation */
    MOST_WHOLE_STEPS = 8192 /* past which one process squares G sooner than many step */
};

/* The first rank's scores are the team's; the others keep only their own. */
static bool reserve_scores(Team *team, const Walker *walker, Error *error)
{
    bool reserved = !is_first(&team->ranks) || walk_reserve_results(&team->run, walker, error);
    return team_agrees(team, reserved, error);
}

/* ---- Each rank has all of the graph, and runs a plan of its own ---- */

static bool walk_own(Run *run, Walker *walker, const matpow_walk_input *input, Error *error)
{
    Error problem = {};
    if (!walk_plan(run, walker, error))
        return false;
    if (!matpow_run_walk(run->plan, input, &run->walk, &problem))
        *(problem.status == MATPOW_UNSETTLED ? &walker->unsettled : error) = problem;
    run_tally(run, &(matpow_comparison){});
    return !error->status;
}

/* The figures of several walks are the worst of each. */
static void take_worst(Team *team, Walker *walker)
{
    matpow_walk_result *walk = &team->run.walk;
    walk->residual = ranks_most(walk->residual);
    walk->error_bound = ranks_most(walk->error_bound);
    walk->saturation = ranks_most(walk->saturation);
    ranks_agree(&team->ranks, &walker->unsettled);
}

static const double *from_query(const Vectors *vectors, int64_t first)
{
    return vectors->count > 1 ? vectors->values + first * vectors->length : vectors->values;
}

static bool share_queries(Team *team, Walker *walker, Error *error)
{
    Run *run = &team->run;
    Share share = share_of(&team->ranks, team->ranks.own, walker->job.queries);
    int64_t values = share.count * run->matrix.rows;
    matpow_walk_input input = {run->matrix.values, from_query(&walker->restarts, share.first),
                               from_query(&walker->starts, share.first), walker->restarts.count > 1,
                               walker->starts.count > 1};
    double *scores = io_allocate(values, sizeof *scores, error);
    run->walk = (matpow_walk_result){scores};
    walker->job.queries = share.count;
    bool done = team_agrees(team, scores && walk_own(run, walker, &input, error), error);
    if (done) {
        ranks_gather(&team->ranks, scores, values * sizeof *scores, run->scores.values);
        take_worst(team, walker);
    }
    free(scores);
    return done;
}

typedef struct {
    Walker *walker;
    Parts *parts; /* null if only the saturation is wanted */
    int64_t next_row;
} Rows;

static bool take_rows(void *state, const void *data, int64_t count, Error *error)
{
    Rows *rows = state;
    rows->next_row += count;
    return parts_put(rows->parts, 0, (Share){rows->next_row - count, count}, data, error);
}

static bool make_rows(Parts *parts, void *state, Error *error)
{
    Run *run = &parts->team->run;
    Rows *rows = state;
    Walker *walker = rows->walker;
    matpow_walk_input input = {run->matrix.values, walker->restarts.values, walker->starts.values};
    walker->job.first_row = rows->next_row = parts->share.first;
    walker->job.row_count = parts->share.count;
    run->walk = (matpow_walk_result){run->scores.values, rows->parts ? take_rows : nullptr, rows};
    bool done = walk_own(run, walker, &input, error);
    if (!done && ranks_alarmed())
        *error = (Error){}; /* it was stopped, and another rank has the reason */
    return done;
}

static bool share_rows(Team *team, Walker *walker, Error *error)
{
    Run *run = &team->run;
    const char *path = team->request.matrix_path;
    const Nodes *nodes = &run->matrix.nodes;
    Cells cells = {
        .type = walker->job.type, .nodes = nodes, 2, {every_node(nodes), every_node(nodes)}};
    Parts parts = parts_of(team, cells, 0, path);
    Rows rows = {walker, path ? &parts : nullptr};
    bool done = team_agrees(team, walk_reserve_results(run, walker, error), error) &&
                (path ? parts_make(&parts, make_rows, &rows, error)
                      : team_agrees(team, make_rows(&parts, &rows, error), error));
    if (done && path && !parts.path)
        done = team_agrees(team, !is_first(&team->ranks) || write_cells(path, &parts.cells, error),
                           error);
    if (done)
        take_worst(team, walker);
    parts_free(&parts);
    return done;
}

/* ---- Choosing ---- */

static bool check_orientation(Team *team, bool spread, Error *error)
{
    Summary columns;
    Run *run = &team->run;
    if (!run->summary.fractional)
        return true;
    bool summarised = spread ? graph_summarise_columns(team, &columns, error)
                             : matrix_summarise(&run->matrix, true, &columns, error);
    return team_agrees(team, summarised && walk_check_columns(run, columns, error), error);
}

static const char *obstacle(const Team *team, const matpow_walk_job *job, bool spread)
{
    const matpow_strategy *asked = &team->request.strategy;
    uint64_t steps = most_steps(job);
    if (asked->method == MATPOW_SQUARE || asked->kernel)
        return "a walk with --method square or --kernel";
    if (steps > (job->whole ? MOST_WHOLE_STEPS : MATPOW_MOST_STEPS))
        return "a walk of so many steps";
    if (job->whole && (steps == 0 || team->run.matrix.rows < team->ranks.count))
        return "so small a whole walk";
    return spread && asked->repeat > 1 ? "one walk with --repeat" : nullptr;
}

static void limit_to_spread(Team *team, matpow_walk_job *job)
{
    if (job->type == MATPOW_F32)
        run_note(&team->run, "a graph that is spread over ranks is walked in f64");
    job->type = MATPOW_F64;
    if (job->damping == 1)
        run_note(&team->run, "a graph that is spread over ranks is not searched for a period, or "
                             "for sets of nodes that cannot be left");
}

static bool walk_together(Team *team, Graph *graph, Walker *walker, Error *error)
{
    Run *run = &team->run;
    bool whole = team->request.whole || team->request.matrix_path;
    bool spread =
        !whole && larger(walker->restarts.count, walker->starts.count) < team->ranks.count;
    if (spread && run->matrix.rows <= SMALL)
        return decline(team, "a walk on up to 2,048 nodes");
    if (!(spread ? graph_spread(team, graph, error)
                 : !graph->in_parts || team_read_whole(team, error)) ||
        !check_orientation(team, spread, error))
        return false;
    walker->job = walk_job_of(run, walker);
    walker->job.strategy.method = MATPOW_STEP;
    run->arithmetic = walker->job.type == MATPOW_F32 && !spread ? "f32" : "f64";
    if ((team->declined = obstacle(team, &walker->job, spread)) || !team_open(team, error))
        return false;
    if (whole)
        return share_rows(team, walker, error);
    if (spread)
        limit_to_spread(team, &walker->job);
    return reserve_scores(team, walker, error) &&
           (spread ? walk_by_steps(team, graph, walker, error)
                   : share_queries(team, walker, error));
}

static bool check_paths(Team *team, Error *error)
{
    const Request *request = &team->request;
    bool sound = !is_first(&team->ranks) ||
                 ((!request->output || write_check(request->output, 1, error)) &&
                  (!request->matrix_path || write_check(request->matrix_path, 1, error)));
    return team_agrees(team, sound, error);
}

bool team_walk(Team *team, Error *error)
{
    Graph graph = {};
    Walker walker = {};
    bool done = check_paths(team, error) && graph_read(team, &graph, error) &&
                team_agrees(team, walk_read_queries(&team->run, &walker, error), error) &&
                walk_together(team, &graph, &walker, error);
    if (done) {
        team_tally(team);
        done = !is_first(&team->ranks) || walk_deliver(&team->run, &walker, error);
    }
    if (done && walker.unsettled.status)
        done = pass_on(&walker.unsettled, error);
    graph_free(&graph);
    vectors_free(&walker.restarts);
    vectors_free(&walker.starts);
    return done;
}
