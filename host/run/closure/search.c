/* One search for best paths. It goes best first, as Dijkstra's does, unless some edge improves a
 * path: then nodes queue and may come round again, as in Bellman and Ford's. */
#include "run/closure/search.h"

#include <string.h>

#define SPECIALISED [[gnu::always_inline]] static inline

/* A whole number is what was meant, unless it is so large that its type holds no others. */
static bool is_exact(double weight, Type type)
{
    return weight == rint(weight) &&
           (fabs(weight) * type_facts(type)->epsilon <= 2 || isinf(weight));
}

void survey_terrain(Terrain *terrain, const double *weights, Type type)
{
    const Graph *graph = &terrain->graph;
    load_weights(graph, weights);
    double least = INFINITY, most = -INFINITY, sign = terrain->ranking.sign;
#pragma omp simd reduction(min : least) reduction(max : most)
    for (int64_t place = 0; place < graph->edges; place++) {
        double key = sign * graph->weights[place];
        least = key < least ? key : least, most = key > most ? key : most;
    }
    terrain->improving = least < terrain->ranking.one;
    terrain->uniform = least == most;
    bool exact = true;
    for (int64_t place = 0; place < graph->edges && terrain->improving && exact; place++)
        exact = is_exact(graph->weights[place], type);
    terrain->rounding = exact ? 0 : type_facts(type)->epsilon;
}

Search new_search(Arena *arena, int64_t nodes)
{
    return (Search){NEW(arena, double, nodes),  NEW(arena, int32_t, nodes),
                    NEW(arena, double, nodes),  NEW(arena, double, nodes),
                    NEW(arena, int32_t, nodes), NEW(arena, int32_t, nodes),
                    new_heap(arena, nodes)};
}

/* Taking in a row costs as much as a small part of a whole search, so only so many are taken. */
void begin_search(const Terrain *terrain, Search *search)
{
    enum { ROWS_TO_A_SEARCH = 32 };
    const Graph *graph = &terrain->graph;
    fill_scalars(search->keys, MATPOW_F64, graph->nodes, terrain->ranking.zero);
    memcpy(search->labels, search->keys, graph->nodes * sizeof(double));
    search->head = search->waiting = search->work = 0;
    search->rows_left = terrain->rows ? (int)(ROWS_TO_A_SEARCH + graph->edges / graph->nodes) : 0;
}

void start_at(Search *search, int32_t node, double key)
{
    search->labels[node] = key, search->slack[node] = 0, search->parents[node] = NONE;
    search->queue[search->waiting++] = node;
}

SPECIALISED void take_values(Ranking ranking, Extension extension, double key, const void *row,
                             Type type, double *keys, int64_t n)
{
#pragma omp simd
    for (int64_t j = 0; j < n; j++) {
        double next = extend(ranking, extension, key, get_value(row, type, j));
        keys[j] = next < keys[j] ? next : keys[j];
    }
}

/* All that lies beyond a node whose own row is known is in that row, so the search stops there. */
SPECIALISED bool take_row(const Terrain *terrain, Extension extension, Search *search, int32_t node,
                          double key)
{
    if (extension == BY_FORMULA || !search->rows_left || terrain->turns[node] >= terrain->turn ||
        !terrain->costly[node])
        return false;
    int64_t n = terrain->graph.nodes;
    if (terrain->type == MATPOW_F32)
        take_values(terrain->ranking, extension, key, (const float *)terrain->rows + node * n,
                    MATPOW_F32, search->keys, n);
    else
        take_values(terrain->ranking, extension, key, (const double *)terrain->rows + node * n,
                    MATPOW_F64, search->keys, n);
    search->rows_left--, search->work += n;
    return true;
}

/* A large graph is slow to reach in memory, but the heap tells which nodes will soon be wanted. */
SPECIALISED void look_ahead(const Graph *graph, const Heap *heap, const double *keys)
{
    for (int i = 1; i < 5 && i < heap->count; i++)
        __builtin_prefetch(&graph->offsets[heap->items[i].node]),
            __builtin_prefetch(&keys[heap->items[i].node]);
    int64_t place = graph->offsets[heap->items->node];
    __builtin_prefetch(&graph->targets[place]), __builtin_prefetch(&graph->weights[place]);
}

SPECIALISED void best_first(const Terrain *terrain, Extension extension, Search *search)
{
    const Graph graph = terrain->graph;
    const Ranking ranking = terrain->ranking;
    double *keys = search->keys, *labels = search->labels;
    Heap heap = search->heap;
    for (int64_t i = 0; i < search->waiting; i++)
        heap_lower(&heap, search->queue[i], labels[search->queue[i]]);
    while (heap.count) {
        Ranked best = heap_pop(&heap);
        if (!terrain->rows)
            look_ahead(&graph, &heap, keys);
        if (!(best.key < keys[best.node]) ||
            take_row(terrain, extension, search, best.node, best.key))
            continue;
        keys[best.node] = best.key;
        search->work += 1 + graph.offsets[best.node + 1] - graph.offsets[best.node];
        for (int64_t place = graph.offsets[best.node], end = graph.offsets[best.node + 1];
             place < end; place++) {
            int32_t target = graph.targets[place];
            double next = extend(ranking, extension, best.key, graph.weights[place]);
            if (next < labels[target] && (!terrain->rows || next < keys[target])) {
                search->parents[target] = best.node;
                heap_lower(&heap, target, labels[target] = next);
            }
        }
    }
}

/* A parent changes only for a real gain, so a cycle of parents is an improving one. */
static int32_t find_cycle(const Terrain *terrain, Search *search)
{
    int64_t n = terrain->graph.nodes;
    memset(search->marks, 0, n * sizeof *search->marks);
    for (int32_t start = 0; start < n; start++) {
        int32_t node = search->labels[start] < terrain->ranking.zero ? start : NONE;
        for (; node != NONE && !search->marks[node]; node = search->parents[node])
            search->marks[node] = start + 1;
        if (node != NONE && search->marks[node] == start + 1)
            return node;
    }
    return NONE;
}

/* A gain that rounding explains is none: lengths of 0.1, 0.2 and -0.3 make a cycle of length 0. */
SPECIALISED double slack_after(const Terrain *terrain, Extension extension, double slack,
                               double weight, double next)
{
    if (!terrain->improving || isinf(next))
        return 0;
    if (extension == BY_PRODUCT)
        return slack * fabs(weight) + (terrain->rounding + DBL_EPSILON) * fabs(next);
    bool exact = !terrain->rounding && extension == BY_SUM && fabs(next) < 0x1p53;
    return slack + terrain->rounding * fabs(weight) + (exact ? 0 : DBL_EPSILON * fabs(next));
}

/* The heap's places serve to mark the nodes that are in the queue. */
SPECIALISED void join_queue(Search *search, int64_t nodes, int32_t node)
{
    if (search->heap.places[node])
        return;
    int64_t tail = search->head + search->waiting++;
    search->queue[tail < nodes ? tail : tail - nodes] = node;
    search->heap.places[node] = 1;
}

SPECIALISED void offer_edges(const Terrain *terrain, Extension extension, Search *search,
                             int32_t node, double key)
{
    const Graph graph = terrain->graph;
    const double own_slack = search->slack[node], *labels = search->labels, *keys = search->keys;
    search->work += 1 + graph.offsets[node + 1] - graph.offsets[node];
    for (int64_t place = graph.offsets[node], end = graph.offsets[node + 1]; place < end; place++) {
        int32_t target = graph.targets[place];
        double next = extend(terrain->ranking, extension, key, graph.weights[place]);
        if (!(next < labels[target] && next < keys[target]))
            continue;
        double slack = slack_after(terrain, extension, own_slack, graph.weights[place], next);
        if (!(next + slack < labels[target]))
            continue;
        search->labels[target] = next, search->slack[target] = slack;
        search->parents[target] = node;
        join_queue(search, graph.nodes, target);
    }
}

SPECIALISED int32_t in_turn(const Terrain *terrain, Extension extension, Search *search)
{
    int64_t n = terrain->graph.nodes;
    for (int64_t i = 0; i < search->waiting; i++)
        search->heap.places[search->queue[i]] = 1;
    while (search->waiting) {
        int32_t node = search->queue[search->head];
        search->heap.places[node] = 0, search->waiting--;
        search->head = search->head + 1 < n ? search->head + 1 : 0;
        double key = search->labels[node];
        if (key < search->keys[node] && !take_row(terrain, extension, search, node, key))
            offer_edges(terrain, extension, search, node, search->keys[node] = key);
        int32_t cycle = terrain->improving && (!search->head || !search->waiting)
                            ? find_cycle(terrain, search)
                            : NONE;
        if (cycle != NONE)
            return memset(search->heap.places, 0, n * sizeof(int32_t)), cycle;
    }
    return NONE;
}

/* From one start over equal edges, a queue is in order by itself. */
SPECIALISED int32_t search_by(const Terrain *terrain, Extension extension, Search *search)
{
    if (terrain->improving || (terrain->uniform && search->waiting == 1))
        return in_turn(terrain, extension, search);
    best_first(terrain, extension, search);
    return NONE;
}

int32_t run_search(const Terrain *terrain, Search *search)
{
    switch (terrain->ranking.extension) {
    case BY_SUM:
        return search_by(terrain, BY_SUM, search);
    case BY_PRODUCT:
        return search_by(terrain, BY_PRODUCT, search);
    case BY_WORST:
        return search_by(terrain, BY_WORST, search);
    default:
        return search_by(terrain, BY_FORMULA, search);
    }
}

const char *describe_cycle(const Terrain *terrain)
{
    if (terrain->ranking.extension != BY_SUM)
        return "there is no best path: a cycle that improves it each time passes through";
    return terrain->ranking.sign > 0 ? "there is no shortest path: a negative cycle passes through"
                                     : "there is no longest path: a positive cycle passes through";
}
