/* The path behind one entry of a closure, a power or a sum of powers. */
#include <stdlib.h>
#include <string.h>

#include "base/integers.h"
#include "run/closure/search.h"
#include "run/heavy.h"

#define MOST_PARENTS 0x1p28 /* nodes times steps */
#define MOST_WORK 0x1p32    /* edges times steps */
enum { MOST_STEPS = 1 << 20 };

typedef struct {
    Arena *arena;
    Terrain terrain;
    int32_t from, to;
    int32_t *backwards; /* the path's nodes, last first */
    int64_t count;
} Tracer;

static void note_node(Tracer *tracer, int32_t node)
{
    *APPEND(tracer->arena, tracer->backwards, tracer->count) = node;
}

/* See overflow.h. */
static bool has_gap(const Terrain *terrain, const double *keys)
{
    const Graph *graph = &terrain->graph;
    double zero = terrain->ranking.zero;
    for (int32_t node = 0; node < graph->nodes && isinf(zero); node++)
        for (int64_t place = graph->offsets[node]; place < graph->offsets[node + 1]; place++)
            if (keys[node] < zero && keys[graph->targets[place]] == zero &&
                terrain->ranking.sign * graph->weights[place] < zero)
                return true;
    return false;
}

static bool trace_best(Tracer *tracer, Error *error)
{
    const Terrain *terrain = &tracer->terrain;
    Search search = new_search(tracer->arena, terrain->graph.nodes);
    begin_search(terrain, &search);
    start_at(&search, tracer->from, terrain->ranking.one);
    int32_t cycle = run_search(terrain, &search);
    if (cycle != NONE)
        return fail_at_row(error, MATPOW_NO_ANSWER, describe_cycle(terrain), cycle);
    if (has_gap(terrain, search.keys))
        return refuse_overflow(MATPOW_F64, error);
    for (int32_t node = tracer->to; node != NONE && search.keys[node] < terrain->ranking.zero;
         node = search.parents[node])
        note_node(tracer, node);
    return true;
}

/* The best paths of one edge more. A parent is one more than the node before, or 0 for a path that
 * was left as it was. Returns whether any was found. */
static bool lengthen(const Terrain *terrain, const double *keys, double *next, int32_t *parents)
{
    const Graph *graph = &terrain->graph;
    bool found = false;
    for (int32_t node = 0; node < graph->nodes; node++) {
        for (int64_t place = graph->offsets[node];
             place < graph->offsets[node + 1] && keys[node] < terrain->ranking.zero; place++) {
            double key = extend(terrain->ranking, terrain->ranking.extension, keys[node],
                                graph->weights[place]);
            if (key < next[graph->targets[place]])
                next[graph->targets[place]] = key, parents[graph->targets[place]] = node + 1,
                found = true;
        }
    }
    return found;
}

static int64_t longest_trace(const Graph *graph)
{
    return (int64_t)fmin(MOST_STEPS, fmin(MOST_PARENTS / (double)graph->nodes,
                                          MOST_WORK / (double)(graph->edges + 1)));
}

static bool trace_steps(Tracer *tracer, uint64_t k, bool at_most, Error *error)
{
    const Terrain *terrain = &tracer->terrain;
    int64_t n = terrain->graph.nodes, steps = 0;
    if (k > (uint64_t)longest_trace(&terrain->graph))
        return fail(error, MATPOW_NO_RESOURCE,
                    "in this graph, a path is traced for at most %lld edges",
                    (long long)longest_trace(&terrain->graph));
    double *keys = NEW(tracer->arena, double, 2 * n), *next = keys + n;
    int32_t *parents = NEW(tracer->arena, int32_t, k *n);
    fill_scalars(keys, MATPOW_F64, 2 * n, terrain->ranking.zero);
    keys[tracer->from] = next[tracer->from] = terrain->ranking.one;
    for (bool found = true; found && steps < (int64_t)k; steps++) {
        if (!at_most)
            fill_scalars(next, MATPOW_F64, n, terrain->ranking.zero);
        found = lengthen(terrain, keys, next, parents + steps * n);
        memcpy(keys, next, n * sizeof *keys);
    }
    if (!(keys[tracer->to] < terrain->ranking.zero))
        return true;
    note_node(tracer, tracer->to);
    while (steps--) {
        int32_t parent = parents[steps * n + tracer->backwards[tracer->count - 1]];
        if (parent)
            note_node(tracer, parent - 1);
    }
    return true;
}

/* The best path of all serves a sum too, if there is one and it is short enough. */
static bool trace(Tracer *tracer, const matpow_power_job *job, Error *error)
{
    if (job->series == MATPOW_CLOSURE)
        return trace_best(tracer, error);
    if (job->series == MATPOW_SUM && trace_best(tracer, &(Error){}) &&
        (uint64_t)larger(tracer->count - 1, 0) <= job->exponents[0])
        return true;
    tracer->backwards = nullptr, tracer->count = 0;
    return trace_steps(tracer, job->exponents[0], job->series == MATPOW_SUM, error);
}

static bool find_path(Tracer *tracer, const matpow_sparse_job *job, const double *weights,
                      Error *error)
{
    static const uint64_t once = 1;
    if (setjmp(tracer->arena->escape))
        return out_of_memory(error);
    matpow_sparse_job request = {job->power, job->edges, job->from, job->to};
    if (request.power.series == MATPOW_CLOSURE)
        request.power.exponents = &once, request.power.exponent_count = 1;
    SparseJob sparse;
    if (!make_sparse_job(tracer->arena, &request, &sparse, error))
        return false;
    if (!sparse.job.semiring->is.selective || request.power.exponent_count != 1 ||
        request.power.inverse)
        return fail(error, MATPOW_USAGE,
                    "a path needs a semiring of paths, and a closure or one exponent");
    if ((uint32_t)tracer->from >= sparse.job.size || (uint32_t)tracer->to >= sparse.job.size)
        return fail(error, MATPOW_USAGE, "an end of the path is outside the graph");
    if (!check_weights(&sparse, weights, error))
        return false;
    tracer->terrain = (Terrain){new_graph(tracer->arena, &sparse), ranking_of(sparse.job.semiring)};
    survey_terrain(&tracer->terrain, weights, sparse.job.type);
    if (!trace(tracer, &request.power, error))
        return false;
    return tracer->count > 0 || job->power.series == MATPOW_CLOSURE ||
           !is_heavy(&sparse.job, (double)job->power.exponents[0] + 1, weights, MATPOW_F64,
                     job->edges) ||
           refuse_overflow(sparse.job.type, error);
}

bool matpow_find_path(const matpow_sparse_job *job, const double *weights, int32_t from, int32_t to,
                      matpow_path *path, matpow_error *error)
{
    Arena arena = {};
    Tracer tracer = {&arena, .from = from, .to = to};
    *path = (matpow_path){};
    bool done = find_path(&tracer, job, weights, error);
    if (done && tracer.count > 0) {
        path->nodes = malloc(tracer.count * sizeof *path->nodes);
        done = path->nodes || out_of_memory(error);
    }
    for (; path->nodes && path->count < tracer.count; path->count++)
        path->nodes[path->count] = tracer.backwards[tracer.count - 1 - path->count];
    arena_free(&arena);
    return done;
}
