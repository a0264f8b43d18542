/* Cutting the nodes into runs with equal numbers of edges into them, and moving the edges there. */
#include <limits.h>
#include <math.h>
#include <stdlib.h>

#include "io/allocate.h"
#include "io/reader.h"
#include "mpi/graph.h"

int graph_owner(const Graph *graph, const Ranks *ranks, int32_t node)
{
    int owner = 0;
    for (int left = ranks->count; left > 1; left -= left / 2)
        owner += graph->firsts[owner + left / 2] <= node ? left / 2 : 0;
    return owner;
}

/* Until it is settled, the file's part has neither its mirror images nor its transposition. */
typedef struct {
    const int32_t *targets;
    const int32_t *also; /* the other ends, if each edge will go both ways */
} Ends;

static Ends ends_of(const Team *team, bool settled)
{
    const Matrix *matrix = &team->run.matrix;
    const ReadOptions *options = &team->run.input;
    if (!settled && (options->undirected || matrix->symmetry != GENERAL))
        return (Ends){matrix->to, matrix->from};
    return (Ends){!settled && options->transpose ? matrix->from : matrix->to};
}

/* A node counts as one more edge, so that nodes with none are shared out too. */
static bool cut_nodes(Team *team, Graph *graph, Error *error)
{
    const Matrix *matrix = &team->run.matrix;
    int ranks = team->ranks.count;
    Ends ends = ends_of(team, !graph->in_parts);
    int64_t *counts = io_allocate(matrix->rows, sizeof *counts, error);
    graph->firsts = io_allocate(ranks + 1, sizeof *graph->firsts, error);
    bool ready = team_agrees(team, counts && graph->firsts, error);
    for (int64_t i = 0; ready && i < matrix->entries; i++) {
        counts[ends.targets[i]]++;
        if (ends.also)
            counts[ends.also[i]]++;
    }
    if (ready && graph->in_parts)
        ranks_combine(counts, matrix->rows, MPI_INT64_T, MPI_SUM);
    int64_t total = 0, node = 0, passed = 0;
    for (int64_t i = 0; ready && i < matrix->rows; i++)
        total += ++counts[i];
    for (int rank = 1; ready && rank <= ranks; graph->firsts[rank++] = node)
        while (passed < total * rank / ranks)
            passed += counts[node++];
    free(counts);
    return ready;
}

/* ---- Dealing the entries. They stay in the file's order, which --duplicates goes by. ---- */

typedef struct {
    int *sent, *sent_at, *received, *received_at; /* [ranks] */
    int *places;                                  /* of each entry, among those sent */
    int64_t arriving;
} Deal;

static bool check_entries_fit(int64_t entries, Error *error)
{
    return entries <= INT_MAX ||
           fail(error, MATPOW_NO_RESOURCE, "a rank can take %d edges, not %ld; use more ranks",
                INT_MAX, entries);
}

/* An edge that goes both ways is sent by its greater end, where it meets all its repeats. */
static void plan_deal(const Team *team, const Graph *graph, Ends ends, Deal *deal)
{
    int64_t entries = team->run.matrix.entries, leaving = 0;
    for (int64_t i = 0; i < entries; i++) {
        int32_t node = larger(ends.targets[i], ends.also ? ends.also[i] : 0);
        deal->sent[deal->places[i] = graph_owner(graph, &team->ranks, node)]++;
    }
    MPI_Alltoall(deal->sent, 1, MPI_INT, deal->received, 1, MPI_INT, MPI_COMM_WORLD);
    for (int rank = 0; rank < team->ranks.count; rank++) {
        deal->sent_at[rank] = leaving += deal->sent[rank];
        deal->received_at[rank] = deal->arriving;
        deal->arriving += deal->received[rank];
    }
    for (int64_t i = entries - 1; i >= 0; i--)
        deal->places[i] = --deal->sent_at[deal->places[i]];
}

/* Takes over one of the entries' arrays, and returns what has arrived in its place, or null. */
static void *deal_array(Team *team, const Deal *deal, void *array, MPI_Datatype type, Error *error)
{
    int width;
    MPI_Type_size(type, &width);
    int64_t entries = team->run.matrix.entries;
    char *sorted = io_allocate(entries, width, error);
    for (int64_t i = 0; sorted && i < entries; i++)
        memcpy(sorted + (int64_t)deal->places[i] * width, (char *)array + i * width, width);
    free(array);
    void *arrived = io_allocate(deal->arriving, width, error);
    if (team_agrees(team, sorted && arrived, error))
        MPI_Alltoallv(sorted, deal->sent, deal->sent_at, type, arrived, deal->received,
                      deal->received_at, type, MPI_COMM_WORLD);
    free(sorted);
    return arrived;
}

static bool deal_entries(Team *team, const Graph *graph, Ends ends, Error *error)
{
    Matrix *matrix = &team->run.matrix;
    int ranks = team->ranks.count, *counts = io_allocate(4L * ranks, sizeof *counts, error);
    Deal deal = {.places = io_allocate(matrix->entries, sizeof *deal.places, error)};
    if (team_agrees(team, counts && deal.places && check_entries_fit(matrix->entries, error),
                    error)) {
        deal =
            (Deal){counts, counts + ranks, counts + 2L * ranks, counts + 3L * ranks, deal.places};
        plan_deal(team, graph, ends, &deal);
        if (team_agrees(team, check_entries_fit(deal.arriving, error), error)) {
            matrix->from = deal_array(team, &deal, matrix->from, MPI_INT32_T, error);
            matrix->to = deal_array(team, &deal, matrix->to, MPI_INT32_T, error);
            if (matrix->values)
                matrix->values = deal_array(team, &deal, matrix->values, MPI_DOUBLE, error);
            matrix->entries = deal.arriving;
        }
    }
    free(counts);
    free(deal.places);
    return !error->status;
}

static bool deal_and_settle(Team *team, const Graph *graph, Error *error)
{
    Matrix *matrix = &team->run.matrix;
    Reader reader = {.options = &team->run.input, .matrix = matrix, .error = error};
    if (!deal_entries(team, graph, ends_of(team, false), error) ||
        !team_agrees(team, matrix_settle(&reader), error))
        return false;
    matrix->edges = ranks_sum(matrix->edges);
    matrix->repeats = ranks_sum(matrix->repeats);
    run_note_reading(&team->run);
    return matrix->symmetry == GENERAL || deal_entries(team, graph, ends_of(team, true), error);
}

static bool keep_own_entries(Team *team, const Graph *graph, Error *error)
{
    Matrix *matrix = &team->run.matrix;
    int64_t kept = 0;
    for (int64_t i = 0; i < matrix->entries; i++) {
        if (graph_owner(graph, &team->ranks, matrix->to[i]) != team->ranks.own)
            continue;
        if (matrix->values)
            matrix->values[kept] = matrix->values[i];
        matrix->from[kept] = matrix->from[i];
        matrix->to[kept++] = matrix->to[i];
    }
    matrix->entries = kept;
    return team_agrees(team, matrix_reserve(matrix, kept, matrix->values, error), error);
}

/* ---- Figures of the whole graph ---- */

/* The weight of the edges that have each node as this end, on all ranks, for free(). */
static long double *sum_weights(Team *team, const int32_t *ends, Error *error)
{
    const Matrix *matrix = &team->run.matrix;
    long double *sums = io_allocate(matrix->rows, sizeof *sums, error);
    if (!team_agrees(team, sums, error))
        return free(sums), nullptr;
    for (int64_t i = 0; i < matrix->entries; i++)
        sums[ends[i]] += matrix_value(matrix, i);
    ranks_combine(sums, matrix->rows, MPI_LONG_DOUBLE, MPI_SUM);
    return sums;
}

static void summarise_sums(const long double *sums, int64_t nodes, Summary *summary)
{
    summary->sums = (Range){INFINITY, -INFINITY};
    summary->dangling = 0;
    for (int64_t node = 0; node < nodes; node++) {
        summary->sums.least = fmin(summary->sums.least, (double)sums[node]);
        summary->sums.most = fmax(summary->sums.most, (double)sums[node]);
        summary->dangling += sums[node] == 0;
    }
}

static bool summarise(Team *team, Graph *graph, Error *error)
{
    const Matrix *matrix = &team->run.matrix;
    Summary own;
    if (!team_agrees(team, matrix_summarise(matrix, false, &own, error), error) ||
        !(graph->leaving = sum_weights(team, matrix->from, error)))
        return false;
    Summary *all = &team->run.summary;
    all->entries = ranks_sum(own.entries);
    all->loops = ranks_sum(own.loops);
    all->fractional = ranks_any(own.fractional);
    all->weights.least = -ranks_most(-own.weights.least);
    all->weights.most = ranks_most(own.weights.most);
    summarise_sums(graph->leaving, matrix->rows, all);
    return true;
}

bool graph_summarise_columns(Team *team, Summary *summary, Error *error)
{
    long double *arriving = sum_weights(team, team->run.matrix.to, error);
    if (!arriving)
        return false;
    *summary = team->run.summary;
    summarise_sums(arriving, team->run.matrix.rows, summary);
    free(arriving);
    return true;
}

bool graph_spread(Team *team, Graph *graph, Error *error)
{
    double start = seconds_now();
    bool done = cut_nodes(team, graph, error) &&
                (graph->in_parts ? deal_and_settle : keep_own_entries)(team, graph, error) &&
                summarise(team, graph, error);
    team->run.read_seconds += seconds_now() - start;
    return done;
}

void graph_free(Graph *graph)
{
    free(graph->firsts);
    free(graph->leaving);
}
