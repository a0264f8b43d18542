/* A sparse closure's graph. Values flow from a vector's nodes along its edges, which for columns
 * are the matrix's edges backwards: x_v = b_v + the sum of x_u w(u, v). */
#pragma once

#include "run/sparse.h"

typedef struct {
    int64_t nodes, edges;
    const int64_t *offsets; /* [nodes + 1] */
    const int32_t *targets; /* [edges] */
    const int64_t *edge_at; /* [edges]: the caller's number for each */
    double *weights;        /* [edges], as load_weights left them */
} Graph;

static inline Pattern flow_pattern(const SparseJob *sparse)
{
    return sparse->question == MATPOW_COLUMNS ? transposed(sparse->pattern) : sparse->pattern;
}

Graph new_graph(Arena *arena, const SparseJob *sparse);

/* `weights` are the caller's f64, or null for all ones. */
void load_weights(const Graph *graph, const double *weights);

/* The rows or columns of the result. The diagonal is neither. */
static inline int64_t vector_count(const SparseJob *sparse)
{
    return has_vectors(sparse)                ? sparse->width
           : sparse->question == MATPOW_WHOLE ? sparse->job.size
                                              : 0;
}

/* Where entry `node` of a vector lies, among the job's vectors and in its result. */
static inline size_t vector_place(const SparseJob *sparse, int64_t vector, int64_t node)
{
    return sparse->question == MATPOW_COLUMNS ? node * sparse->width + vector
                                              : vector * sparse->job.size + node;
}

/* The nodes that some vector's values flow to. What the others do cannot matter. */
typedef struct {
    bool *has;
    int32_t *nodes; /* nearest first */
    int64_t count;
} Reach;

Reach new_reach(Arena *arena, int64_t nodes);
void find_reach(const Graph *graph, const SparseJob *sparse, const void *weights,
                const void *vectors, Reach *reach);

/* A selective semiring puts its values in order. A value's key is its product with `sign`, so that
 * the least key is always the best. */
typedef enum { BY_SUM, BY_PRODUCT, BY_WORST, BY_FORMULA } Extension;

typedef struct {
    const Semiring *semiring;
    double sign, zero, one; /* the last two are keys */
    Extension extension;
} Ranking;

Ranking ranking_of(const Semiring *semiring);

/* The key of a path that goes on by an edge. Give a constant for `extension` where speed matters.
 */
static inline double extend(Ranking ranking, Extension extension, double key, double weight)
{
    double other = ranking.sign * weight;
    if (extension == BY_FORMULA)
        return ranking.sign * (double)compute_formula(ranking.semiring, &ranking.semiring->multiply,
                                                      ranking.sign * key, weight, 0);
    return extension == BY_SUM       ? key + other
           : extension == BY_PRODUCT ? key * weight
           : key > other             ? key
                                     : other;
}

/* Whether 1 + a + a a + ... converges, and would if `a` were `margin` larger, in a semiring that is
 * not selective. */
bool converges(const Semiring *semiring, double a, double margin);

extern const char *const diverges_at;
