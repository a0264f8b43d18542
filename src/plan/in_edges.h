/* A graph in the form that a walk's steps read. */
#pragma once

#include "plan/pieces.h"

/* A graph by its in-edges, with the nodes renumbered from most in-edges to fewest. */
typedef struct {
    int64_t nodes, edges;
    const int32_t *node_at;  /* [nodes]: the caller's number for each of ours */
    const int32_t *place_of; /* [nodes]: ours for each of the caller's */
    const int64_t *offsets;  /* [nodes + 1] */
    const int32_t *sources;  /* [edges], in the caller's order within a row */
} InEdges;

static inline int64_t row_length(const InEdges *graph, int64_t row)
{
    return graph->offsets[row + 1] - graph->offsets[row];
}

/* Edges go from the pattern's rows to its columns. */
InEdges gather_in_edges(Arena *arena, Pattern pattern);
