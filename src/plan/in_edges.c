/* Sorting a graph's edges by where they lead. */
#include "plan/in_edges.h"

#include "base/integers.h"

/* Each part of the edge list has cursors of its own, so parts run in parallel and the order within
 * a row is still the caller's. Cursors cost memory by the node, so a thin graph has one part. */
InEdges gather_in_edges(Arena *arena, Pattern pattern)
{
    enum { WORTH_THREADS = 1 << 20, AHEAD = 32 };
    int64_t nodes = pattern.nodes, edges = pattern.edges;
    int parts = edges < WORTH_THREADS ? 1 : (int)larger(1, smaller(edges / nodes / 6, 8));
    int64_t *cursors = NEW(arena, int64_t, parts *nodes), *offsets = NEW(arena, int64_t, nodes + 1);
    int32_t *place_of = NEW(arena, int32_t, nodes);
    int32_t *sources = NEW(arena, int32_t, edges);
#pragma omp parallel for if (parts > 1)
    for (int part = 0; part < parts; part++)
        for (int64_t edge = edges * part / parts, end = edges * (part + 1) / parts; edge < end;
             edge++)
            cursors[part * nodes + pattern.columns[edge]]++;

    int64_t *degrees = offsets + 1; /* until the offsets take their place */
    for (int64_t i = 0; i < parts * nodes; i += nodes)
        for (int64_t node = 0; node < nodes; node++)
            degrees[node] += cursors[i + node];
    const int32_t *node_at = order_by(arena, nullptr, degrees, nodes);
    for (int64_t place = 0, next = 0; place < nodes; offsets[++place] = next) {
        place_of[node_at[place]] = (int32_t)place;
        for (int64_t i = node_at[place]; i < parts * nodes; i += nodes) {
            int64_t count = cursors[i];
            cursors[i] = next, next += count;
        }
    }
#pragma omp parallel for if (parts > 1)
    for (int part = 0; part < parts; part++) {
        int64_t *cursor = cursors + part * nodes;
        for (int64_t edge = edges * part / parts, end = edges * (part + 1) / parts; edge < end;
             edge++) {
            __builtin_prefetch(&cursor[pattern.columns[smaller(edge + 2 * AHEAD, end - 1)]]);
            __builtin_prefetch(&sources[cursor[pattern.columns[smaller(edge + AHEAD, end - 1)]]],
                               1);
            sources[cursor[pattern.columns[edge]]++] = place_of[pattern.rows[edge]];
        }
    }
    return (InEdges){nodes, edges, node_at, place_of, offsets, sources};
}
