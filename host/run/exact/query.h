/* Every question about a power as one: A^K X, a column of X at a time. Rows are the columns of the
 * transpose, and the whole and the diagonal start from the identity. */
#pragma once

#include "run/kinds.h"

typedef struct {
    const Order *order;
    Data data;
    Pattern pattern; /* of each matrix: a step adds weight x[column] into [row] */
    int64_t width;   /* of X */
    int64_t each;    /* values in one result of one matrix */
    uint64_t last;   /* the largest exponent */
    bool sums;
} Query;

Query query_of(const Order *order, Data data);

/* A dense job's pattern has no arrays until this gives it them. */
void list_edges(Arena *arena, Query *query);

static inline int64_t edge_weight(const Query *query, int64_t matrix, int64_t edge)
{
    const int64_t *weights = query->data.entries;
    return weights ? weights[matrix * query->pattern.edges + edge] : 1;
}

/* Where a value of X, or of a result, lies in its array; -1 if the question leaves it out. */
static inline int64_t place_of(const Query *query, int64_t node, int64_t column)
{
    switch (query->order->job.question) {
    case MATPOW_ROWS:
        return column * query->pattern.nodes + node;
    case MATPOW_DIAGONAL:
        return node == column ? node : -1;
    default:
        return node * query->width + column;
    }
}

static inline int64_t start_value(const Query *query, int64_t node, int64_t column)
{
    const int64_t *vectors = query->data.vectors;
    return vectors ? vectors[place_of(query, node, column)] : node == column;
}

/* Where the result of this exponent, by its place in the list, begins for this matrix. */
static inline int64_t first_value(const Query *query, int result, int64_t matrix)
{
    return (result * query->order->job.power.count + matrix) * query->each;
}
