/* A closure's rows or columns, a search for each, shared among threads. */
#include <omp.h>

#include "base/integers.h"
#include "run/closure/search.h"
#include "run/inverse/inverse.h"

struct Searches {
    SparseJob sparse;
    Terrain terrain;
    Search *searches; /* for each thread */
    int threads;
    int32_t *sources, *turns; /* for the whole: the node of each turn, and the turn of each node */
    bool *costly;
};

/* The diagonal needs just the one that looks for an improving cycle. */
static int64_t search_count(const SparseJob *sparse)
{
    return larger(vector_count(sparse), 1);
}

/* In the whole, most of each search is replaced by a few rows that are known already. */
double searching_seconds(const SparseJob *sparse, int threads)
{
    const Semiring *semiring = sparse->job.semiring;
    double n = (double)sparse->job.size, edges = (double)sparse->pattern.edges;
    double each = ranking_of(semiring).extension == BY_FORMULA ? 60e-9 * (n + edges)
                  : sparse->question != MATPOW_WHOLE           ? 60e-9 * n + 2e-9 * edges
                  : semiring->is.boolean                       ? 3e-9 * n + 0.05e-9 * edges
                                                               : 10e-9 * n + 0.3e-9 * edges;
    return 3e-9 * edges + each * (double)divide_up(search_count(sparse), threads);
}

/* The rows that spare others the most come first: those of the busiest nodes, and among equals,
 * ones that are scattered. */
static void order_sources(Arena *arena, Searches *searches)
{
    const Graph *graph = &searches->terrain.graph;
    Heap heap = searches->searches->heap;
    searches->terrain.costly = searches->costly = NEW(arena, bool, graph->nodes);
    searches->sources = NEW(arena, int32_t, graph->nodes),
    searches->turns = NEW(arena, int32_t, graph->nodes);
    for (int64_t place = 0; place < graph->edges; place++)
        searches->turns[graph->targets[place]] |= 1;
    for (int32_t node = 0; node < graph->nodes; node++) {
        double degree = (double)(graph->offsets[node + 1] - graph->offsets[node]);
        heap_lower(&heap, node,
                   fmod(node * 0.6180339887498949, 1) - degree * searches->turns[node]);
    }
    for (int32_t turn = 0; heap.count; turn++)
        searches->turns[searches->sources[turn] = heap_pop(&heap).node] = turn;
}

Searches *new_searches(Arena *arena, const SparseJob *sparse, int threads)
{
    Searches *searches = NEW(arena, Searches, 1);
    threads = (int)smaller(threads, search_count(sparse));
    *searches = (Searches){*sparse,
                           {new_graph(arena, sparse), ranking_of(sparse->job.semiring)},
                           NEW(arena, Search, threads),
                           threads};
    for (int thread = 0; thread < threads; thread++)
        searches->searches[thread] = new_search(arena, sparse->job.size);
    if (sparse->question == MATPOW_WHOLE)
        order_sources(arena, searches);
    return searches;
}

/* Adding 0 clears the sign that a key of 0 would give its value. */
static void deliver(const Searches *searches, const double *keys, void *output, int64_t vector)
{
    const SparseJob *sparse = &searches->sparse;
    size_t first = vector_place(sparse, vector, 0), step = vector_place(sparse, vector, 1) - first;
    double sign = searches->terrain.ranking.sign;
    Type type = sparse->job.type;
    int64_t n = sparse->job.size;
    if (type == MATPOW_F64 && step == 1) {
#pragma omp simd
        for (int64_t node = 0; node < n; node++)
            ((double *)output)[first + node] = sign * keys[node] + 0.0;
        return;
    }
    for (int64_t node = 0; node < n; node++)
        set_value(output, type, first + node * step, sign * keys[node] + 0.0);
}

/* The search is copied, so that threads do not write beside each other. */
static int32_t search_once(const Searches *searches, Search search, Data data, int64_t turn)
{
    enum { ENTRIES_AN_EDGE = 32 }; /* of a row, that can be taken in as quickly */
    const SparseJob *sparse = &searches->sparse;
    const Terrain *terrain = &searches->terrain;
    int64_t vector = searches->sources ? searches->sources[turn] : turn;
    begin_search(terrain, &search);
    if (searches->sources)
        start_at(&search, (int32_t)vector, terrain->ranking.one);
    for (int32_t node = 0; node < sparse->job.size && !searches->sources; node++) {
        double key = terrain->ranking.sign *
                     get_value(data.vectors, sparse->job.type, vector_place(sparse, vector, node));
        if (key < terrain->ranking.zero)
            start_at(&search, node, key);
    }
    int32_t cycle = run_search(terrain, &search);
    if (searches->sources) {
        search.keys[vector] = terrain->ranking.one;
        searches->costly[vector] = ENTRIES_AN_EDGE * search.work > sparse->job.size;
    }
    deliver(searches, search.keys, data.output, vector);
    return cycle;
}

static int32_t find_any_cycle(const Searches *searches)
{
    const Terrain *terrain = &searches->terrain;
    Search search = searches->searches[0];
    begin_search(terrain, &search);
    for (int32_t node = 0; node < terrain->graph.nodes; node++)
        start_at(&search, node, terrain->ranking.one);
    return run_search(terrain, &search);
}

static int32_t search_wave(const Searches *searches, Data data, int64_t first, int64_t end)
{
    uint32_t cycle = (uint32_t)NONE;
#pragma omp parallel for schedule(dynamic) reduction(min : cycle)                                  \
    num_threads(searches->threads) if (searches->sparse.job.size > 200)
    for (int64_t turn = first; turn < end; turn++)
        cycle = smaller(cycle, (uint32_t)search_once(
                                   searches, searches->searches[omp_get_thread_num()], data, turn));
    return (int32_t)cycle;
}

/* A search takes rows only from earlier waves, so the bits do not depend on the threads. */
static int64_t wave_size(const Searches *searches, int64_t done)
{
    enum { LEAST = 8, MOST = 256 };
    return searches->sources ? smaller(LEAST + done / 8, MOST) : LEAST * (int64_t)searches->threads;
}

bool run_searches(Searches *searches, const Quest *quest, Error *error)
{
    const SparseJob *sparse = &searches->sparse;
    const Job *job = &sparse->job;
    Terrain *terrain = &searches->terrain;
    survey_terrain(terrain, quest->data.entries, job->type);
    terrain->rows = searches->sources ? quest->data.output : nullptr;
    terrain->type = job->type, terrain->turns = searches->turns, terrain->turn = 0;
    int32_t cycle = terrain->improving && !has_vectors(sparse) ? find_any_cycle(searches) : NONE;
    int64_t count = vector_count(sparse);
    while (cycle == NONE && terrain->turn < count) {
        int64_t end = smaller(count, terrain->turn + wave_size(searches, terrain->turn));
        cycle = search_wave(searches, quest->data, terrain->turn, end);
        terrain->turn = end;
        if (end < count && !tell_progress(quest->watcher, (double)end / (double)count, error))
            return false;
    }
    if (cycle != NONE)
        return refuse_at(quest->stack, quest->matrix, cycle, describe_cycle(terrain), error);
    if (sparse->question == MATPOW_DIAGONAL)
        fill_scalars(quest->data.output, job->type, job->size, job->semiring->one);
    size_t values = terrain->improving ? (size_t)result_values(sparse) : 0;
    return check_result(job, quest->data.output, values, error);
}
