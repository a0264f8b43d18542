/* A sparse closure's graph, and what its semiring says of paths. */
#include "run/closure/graph.h"

#include <string.h>

const char *const diverges_at = "the series diverges, or is within rounding of doing so, at";

Graph new_graph(Arena *arena, const SparseJob *sparse)
{
    Pattern pattern = flow_pattern(sparse);
    int64_t *offsets = NEW(arena, int64_t, pattern.nodes + 1),
            *edge_at = NEW(arena, int64_t, pattern.edges);
    int32_t *targets = NEW(arena, int32_t, pattern.edges);
    for (int64_t edge = 0; edge < pattern.edges; edge++)
        offsets[pattern.rows[edge]]++;
    for (int64_t node = 0; node < pattern.nodes; node++)
        offsets[node + 1] += offsets[node];
    for (int64_t edge = pattern.edges - 1; edge >= 0; edge--) {
        int64_t place = --offsets[pattern.rows[edge]];
        targets[place] = pattern.columns[edge], edge_at[place] = edge;
    }
    return (Graph){pattern.nodes, pattern.edges, offsets,
                   targets,       edge_at,       NEW(arena, double, pattern.edges)};
}

void load_weights(const Graph *graph, const double *weights)
{
#pragma omp parallel for if (graph->edges > 1 << 18)
    for (int64_t place = 0; place < graph->edges; place++)
        graph->weights[place] = weights ? weights[graph->edge_at[place]] : 1;
}

Reach new_reach(Arena *arena, int64_t nodes)
{
    return (Reach){NEW(arena, bool, nodes), NEW(arena, int32_t, nodes)};
}

static void add_node(Reach *reach, int32_t node)
{
    reach->has[node] = true;
    reach->nodes[reach->count++] = node;
}

void find_reach(const Graph *graph, const SparseJob *sparse, const void *weights,
                const void *vectors, Reach *reach)
{
    const Job *job = &sparse->job;
    memset(reach->has, 0, graph->nodes);
    reach->count = 0;
    for (int32_t node = 0; node < graph->nodes; node++)
        for (int64_t vector = 0; vector < sparse->width && !reach->has[node]; vector++)
            if (get_scalar(vectors, domain_of(job), vector_place(sparse, vector, node)) !=
                job->semiring->zero)
                add_node(reach, node);
    for (int64_t next = 0; next < reach->count; next++) {
        int32_t node = reach->nodes[next];
        for (int64_t place = graph->offsets[node]; place < graph->offsets[node + 1]; place++)
            if (!reach->has[graph->targets[place]] &&
                weight_at(job, weights, graph->edge_at[place]) != job->semiring->zero)
                add_node(reach, graph->targets[place]);
    }
}

static Extension extension_of(const Formula *multiply)
{
    Op op = sole_operation(multiply);
    return op == OP_ADD                   ? BY_SUM
           : op == OP_MULTIPLY            ? BY_PRODUCT
           : op == OP_MIN || op == OP_MAX ? BY_WORST
                                          : BY_FORMULA;
}

/* Formulas are continuous, and a continuous choice between two numbers is their least or their
 * greatest. Zero is the one that is never chosen. */
Ranking ranking_of(const Semiring *semiring)
{
    double sign = semiring->zero > semiring->one ? 1 : -1;
    return (Ranking){semiring, sign, sign * semiring->zero, sign * semiring->one,
                     extension_of(&semiring->multiply)};
}

bool converges(const Semiring *semiring, double a, double margin)
{
    Scalar sum = compute_formula(semiring, semiring->star, a + margin, 0, 0);
    return isfinite(sum) && sum >= semiring->one;
}
