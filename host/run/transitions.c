/* The matrix G of a walk, on the host. */
#include "run/transitions.h"

#include <math.h>
#include <string.h>

#include "base/integers.h"

enum { WORTH_THREADS = 1 << 17 };

static bool is_weight(double x)
{
    return x >= 0 && isfinite(x);
}

/* Sums here are long doubles, whose range no sum of doubles can leave. */
static bool set_distribution(double *to, const double *from, int64_t nodes, const char *what,
                             Error *error)
{
    for (int64_t node = 0; node < nodes && !from; node++)
        to[node] = 1.0 / nodes;
    if (!from)
        return true;
    long double sum = 0;
    for (int64_t node = 0; node < nodes; node++) {
        if (!is_weight(from[node]))
            return fail(error, MATPOW_BAD_INPUT,
                        "the %s has %g at place %lld; it must be finite and not negative", what,
                        from[node], (long long)node + 1);
        sum += from[node];
    }
    if (sum == 0)
        return fail(error, MATPOW_BAD_INPUT, "the %s is all zeros", what);
    for (int64_t node = 0; node < nodes; node++)
        to[node] = (double)(from[node] / sum);
    return true;
}

static bool set_probabilities(Walk *walk, const double *weights, Error *error)
{
    const matpow_walk_job *job = &walk->job;
    long double *leaving = walk->leaving;
    if (!weights && job->edges)
        return fail(error, MATPOW_USAGE, "a weighted walk needs weights");
    memset(leaving, 0, job->nodes * sizeof *leaving);
    for (int64_t edge = 0; edge < job->edges; edge++) {
        if (!is_weight(weights[edge]))
            return fail(error, MATPOW_BAD_INPUT,
                        "edge %lld has the weight %g; it must be finite and not negative",
                        (long long)edge + 1, weights[edge]);
        leaving[job->from[edge]] += weights[edge];
    }
    for (int64_t node = 0; node < job->nodes; node++) {
        walk->gains[node] = leaving[node] > 0 ? job->damping : 0;
        walk->cursors[node] = walk->graph.offsets[walk->graph.place_of[node]];
    }
    for (int64_t edge = 0; edge < job->edges; edge++)
        walk->probabilities[walk->cursors[job->to[edge]]++] =
            weights[edge] > 0 ? (double)(weights[edge] / leaving[job->from[edge]]) : 0;
    return true;
}

void set_unweighted_gains(Walk *walk)
{
    const matpow_walk_job *job = &walk->job;
    for (int64_t edge = 0; edge < job->edges; edge++)
        walk->gains[job->from[edge]]++;
    for (int64_t node = 0; node < job->nodes; node++)
        walk->gains[node] = walk->gains[node] > 0 ? job->damping / walk->gains[node] : 0;
}

bool set_transitions(Walk *walk, const matpow_walk_input *input, Error *error)
{
    if (input->weights && !walk->job.weighted)
        return fail(error, MATPOW_USAGE, "this walk was planned without weights");
    return !walk->job.weighted || set_probabilities(walk, input->weights, error);
}

bool set_query(Walk *walk, const matpow_walk_input *input, int64_t query, Error *error)
{
    int64_t nodes = walk->job.nodes;
    const double *start =
        input->start && input->start_each ? input->start + query * nodes : input->start;
    const double *restart =
        input->restart && input->restart_each ? input->restart + query * nodes : input->restart;
    return set_distribution(walk->start, start, nodes, "start", error) &&
           set_distribution(walk->restart, restart, nodes, "restart", error);
}

/* Repeated edges are summed before they are rounded to the matrix's type. */
static void write_column(const Walk *walk, int64_t place, double *sums, void *matrix)
{
    const InEdges *graph = &walk->graph;
    int64_t node = graph->node_at[place];
    for (int64_t edge = graph->offsets[place]; edge < graph->offsets[place + 1]; edge++)
        sums[graph->sources[edge]] += probability(walk, edge);
    for (int64_t edge = graph->offsets[place]; edge < graph->offsets[place + 1]; edge++) {
        int64_t source = graph->node_at[graph->sources[edge]];
        set_value(matrix, walk->job.type, source * graph->nodes + node,
                  sums[graph->sources[edge]] * walk->gains[source] +
                      leak_rate(walk, source) * walk->restart[node]);
    }
    for (int64_t edge = graph->offsets[place]; edge < graph->offsets[place + 1]; edge++)
        sums[graph->sources[edge]] = 0;
}

/* A long chain is rescaled only if the power's own survey finds G stochastic. Many repeats could
 * spoil a row's sum, and an entry that rounding made 1 would have its row taken as typed. */
static void make_plainly_stochastic(void *matrix, Type type, int64_t nodes)
{
    rescale_lines(matrix, type, nodes, nodes, NOT_COLUMNS);
    for (int64_t at = 0; at < nodes * nodes; at++)
        if (get_value(matrix, type, at) == 1)
            set_value(matrix, type, at, 1 - type_facts(type)->epsilon / 2);
}

void write_dense(const Walk *walk, void *matrix)
{
    int64_t nodes = walk->job.nodes;
#pragma omp parallel for if (nodes * nodes > WORTH_THREADS)
    for (int64_t i = 0; i < nodes; i++)
        for (int64_t j = 0; j < nodes; j++)
            set_value(matrix, walk->job.type, i * nodes + j, leak_rate(walk, i) * walk->restart[j]);
    memset(walk->spare, 0, nodes * sizeof *walk->spare);
    for (int64_t place = 0; place < nodes; place++)
        write_column(walk, place, walk->spare, matrix);
    if (walk->whole.rescale)
        make_plainly_stochastic(matrix, walk->job.type, nodes);
}

void write_sparse(const Walk *walk, void *input)
{
    int64_t nodes = walk->job.nodes;
    const double *arrays[] = {walk->start, walk->restart, walk->gains};
#pragma omp parallel for collapse(2) if (nodes > WORTH_THREADS)
    for (int i = 0; i < LENGTH(arrays); i++)
        for (int64_t place = 0; place < nodes; place++)
            set_value(input, walk->job.type, i * nodes + place,
                      arrays[i][walk->graph.node_at[place]]);
    if (!walk->job.weighted)
        return;
    void *edges = (char *)input + LENGTH(arrays) * nodes * type_facts(walk->job.type)->bytes;
    interleave_values(&walk->graph, walk->steps.bundles, walk->probabilities, walk->job.type,
                      edges);
}

double step_on_host(const Walk *walk, const double *x, double *next)
{
    const InEdges *graph = &walk->graph;
    double *shares = walk->spare;
    long double leak = 0, distance = 0;
    for (int64_t node = 0; node < graph->nodes; node++) {
        leak += x[node] * leak_rate(walk, node);
        shares[graph->place_of[node]] = x[node] * walk->gains[node];
    }
#pragma omp parallel for schedule(dynamic, 256) if (graph->edges > WORTH_THREADS)
    for (int64_t place = 0; place < graph->nodes; place++) {
        long double sum = leak * walk->restart[graph->node_at[place]];
        for (int64_t edge = graph->offsets[place]; edge < graph->offsets[place + 1]; edge++)
            sum += shares[graph->sources[edge]] * probability(walk, edge);
        next[graph->node_at[place]] = (double)sum;
    }
    for (int64_t node = 0; node < graph->nodes; node++)
        distance += fabs(next[node] - x[node]);
    return (double)distance;
}
