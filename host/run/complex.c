/* Complex matrices, as real ones of twice the size: x + iy becomes the block [x y; -y x]. The upper
 * row of each block is the complex number as it lies in memory. */
#include <math.h>
#include <string.h>

#include "run/kinds.h"

typedef struct {
    Type part;
    void *entries, *vectors, *output; /* the inner plan's */
} Doubled;

/* [rows][columns] of complex numbers, into [2 rows][2 columns] of real ones. */
static void double_matrix(const void *from, void *to, Type part, int64_t rows, int64_t columns)
{
    size_t row_bytes = 2 * columns * type_facts(part)->bytes;
#pragma omp parallel for if (rows * columns > 1 << 16)
    for (int64_t i = 0; i < rows; i++) {
        const char *row = (const char *)from + i * row_bytes;
        char *upper = memcpy((char *)to + 2 * i * row_bytes, row, row_bytes);
        for (int64_t j = 0; j < 2 * columns; j += 2) {
            set_value(upper + row_bytes, part, j, -get_value(row, part, j + 1));
            set_value(upper + row_bytes, part, j + 1, get_value(row, part, j));
        }
    }
}

static void keep_upper_rows(const void *from, void *to, Type part, int64_t rows, int64_t columns)
{
    size_t row_bytes = 2 * columns * type_facts(part)->bytes;
#pragma omp parallel for if (rows * columns > 1 << 16)
    for (int64_t i = 0; i < rows; i++)
        memcpy((char *)to + i * row_bytes, (const char *)from + 2 * i * row_bytes, row_bytes);
}

/* Each edge becomes four, in the order that double_matrix gives a column of weights. */
static void double_edges(Arena *arena, matpow_sparse_job *job)
{
    int32_t *from = NEW(arena, int32_t, 4 * job->edges), *to = NEW(arena, int32_t, 4 * job->edges);
    for (int64_t i = 0; i < 4 * job->edges; i++) {
        from[i] = 2 * job->from[i / 4] + (int32_t)(i / 2 % 2);
        to[i] = 2 * job->to[i / 4] + (int32_t)(i % 2);
    }
    job->edges *= 4, job->from = from, job->to = to;
}

/* A row of complex numbers is a real row as it lies. The diagonal is picked from the whole. */
static bool build(matpow_plan *plan, Error *error)
{
    Arena *arena = &plan->arena;
    Order order = plan->order;
    matpow_sparse_job *job = &order.job;
    if (job->power.size > INT32_MAX / 2)
        return fail(error, MATPOW_USAGE, "a complex matrix has at most %d rows", INT32_MAX / 2);
    Doubled *doubled = plan->state = NEW(arena, Doubled, 1);
    job->power.type = doubled->part = job->power.type == MATPOW_C64 ? MATPOW_F32 : MATPOW_F64;
    job->power.size *= 2;
    order.doubled = true;
    job->width *= job->question == MATPOW_COLUMNS ? 2 : 1;
    job->question = job->question == MATPOW_DIAGONAL ? MATPOW_WHOLE : job->question;
    double_edges(arena, job);
    if (!plan_inner(plan, &order, error))
        return false;
    size_t bytes = plan->strategy.explain_only ? 0 : type_facts(doubled->part)->bytes;
    doubled->entries = arena_array(arena, order_entries(&order), order.dense ? bytes : 2 * bytes);
    doubled->vectors = arena_array(arena, order_vectors(&order), bytes);
    doubled->output = arena_array(arena, order_results(&order), bytes);
    return true;
}

static bool take_entries(const Order *order, const void *entries, const Doubled *doubled,
                         Error *error)
{
    int64_t n = order->job.power.size, count = order_entries(order);
    Type part = order->dense ? doubled->part : MATPOW_F64;
    for (int64_t i = 0; i < count && !entries; i++)
        double_matrix((double[]){1, 0}, (double *)doubled->entries + 4 * i, MATPOW_F64, 1, 1);
    if (!entries)
        return true;
    int64_t bad = 0;
    while (bad < 2 * count && isfinite(get_value(entries, part, bad)))
        bad++;
    if (bad < 2 * count)
        return fail(error, MATPOW_BAD_INPUT, "entry %lld of the input is not finite",
                    (long long)bad / 2 + 1);
    int64_t columns = order->dense ? n : 1;
    double_matrix(entries, doubled->entries, part, count / columns, columns);
    return true;
}

static void deliver(const Order *order, const Doubled *doubled, char *output)
{
    const matpow_sparse_job *job = &order->job;
    int64_t n = job->power.size, results = order_results(order);
    int64_t columns = job->question == MATPOW_COLUMNS ? job->width : n;
    size_t bytes = type_facts(job->power.type)->bytes;
    if (job->question == MATPOW_ROWS)
        memcpy(output, doubled->output, results * bytes);
    else if (job->question != MATPOW_DIAGONAL)
        keep_upper_rows(doubled->output, output, doubled->part, results / columns, columns);
    else
        for (int64_t i = 0; i < results; i++)
            memcpy(output + i * bytes, (char *)doubled->output + (2 * i * n + i % n) * bytes,
                   bytes);
}

static bool run(matpow_plan *plan, Data data, Outcome *outcome, Error *error)
{
    const Doubled *doubled = plan->state;
    const matpow_sparse_job *job = &plan->order.job;
    Data real = {doubled->entries, data.vectors, doubled->output};
    if (job->question == MATPOW_COLUMNS && data.vectors) {
        double_matrix(data.vectors, doubled->vectors, doubled->part, job->power.size, job->width);
        real.vectors = doubled->vectors;
    }
    if (!take_entries(&plan->order, data.entries, doubled, error) ||
        !run_inner(plan, plan->inner, real, outcome, error)) {
        set_node(error, (error->node + 1) / 2);
        return false;
    }
    deliver(&plan->order, doubled, data.output);
    return true;
}

const Kind complex_kind = {build, run};
