/* Finding the paths that overflow has hidden. */
#include "run/closure/overflow.h"

#include "run/heavy.h"

static bool is_present(const Job *job, const void *array, size_t i)
{
    return get_value(array, job->type, i) != job->semiring->zero;
}

/* Rows are counted through the whole stack. */
static bool row_has_gap(const Job *job, const void *input, const void *output, int64_t row)
{
    int64_t n = job->size, top = row - row % n;
    for (int64_t to = 0; to < n; to++)
        for (int64_t from = 0; from < n && !is_present(job, output, row * n + to); from++)
            if (is_present(job, output, row * n + from) &&
                is_present(job, input, (top + from) * n + to))
                return true;
    return false;
}

bool check_dense_gaps(const Job *job, const void *input, const void *output, Error *error)
{
    int64_t rows = job->count * job->size;
    if (!is_heavy(job, (double)job->size, input, job->type, rows * job->size))
        return true;
    for (int64_t row = 0; row < rows; row++)
        if (row_has_gap(job, input, output, row))
            return refuse_overflow(job->type, error);
    return true;
}

static bool vector_has_gap(const SparseJob *sparse, Data data, int64_t vector)
{
    const Job *job = &sparse->job;
    Pattern pattern = flow_pattern(sparse);
    for (int64_t edge = 0; edge < pattern.edges; edge++)
        if (is_present(job, data.output, vector_place(sparse, vector, pattern.rows[edge])) &&
            !is_present(job, data.output, vector_place(sparse, vector, pattern.columns[edge])) &&
            weight_at(job, data.entries, edge) != job->semiring->zero)
            return true;
    return false;
}

bool check_sparse_gaps(const SparseJob *sparse, Data data, Error *error)
{
    const Job *job = &sparse->job;
    int64_t vectors = vector_count(sparse);
    if (!is_heavy(job, (double)job->size, data.entries, MATPOW_F64, sparse->pattern.edges) &&
        !(has_vectors(sparse) &&
          is_heavy(job, (double)job->size, data.vectors, job->type, vectors * job->size)))
        return true;
    for (int64_t vector = 0; vector < vectors; vector++)
        if (vector_has_gap(sparse, data, vector))
            return refuse_overflow(job->type, error);
    return true;
}
