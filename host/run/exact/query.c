/* Every question about a power as one. */
#include "run/exact/query.h"

Query query_of(const Order *order, Data data)
{
    const matpow_sparse_job *job = &order->job;
    int64_t n = job->power.size;
    Pattern pattern = {n, order->dense ? n * n : job->edges, job->from, job->to};
    Query query = {order,
                   {data.entries, order_vectors(order) ? data.vectors : nullptr, data.output},
                   job->question == MATPOW_ROWS ? transposed(pattern) : pattern,
                   order_vectors(order) ? job->width : n,
                   order_results(order) / job->power.exponent_count / job->power.count,
                   .sums = job->power.series == MATPOW_SUM};
    for (int i = 0; i < job->power.exponent_count; i++)
        if (job->power.exponents[i] > query.last)
            query.last = job->power.exponents[i];
    return query;
}

void list_edges(Arena *arena, Query *query)
{
    Pattern *pattern = &query->pattern;
    if (!query->order->dense || pattern->rows)
        return;
    int32_t *rows = NEW(arena, int32_t, pattern->edges);
    int32_t *columns = NEW(arena, int32_t, pattern->edges);
    pattern->rows = rows, pattern->columns = columns;
    for (int32_t row = 0; row < pattern->nodes; row++)
        for (int32_t column = 0; column < pattern->nodes; column++)
            *rows++ = row, *columns++ = column;
}
