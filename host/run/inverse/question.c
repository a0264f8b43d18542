/* Rows, columns or the diagonal of a result that had to be made whole. */
#include "run/inverse/inverse.h"

/* Vectors are most often a single node each, so their zeros are passed over. */
static void apply_vector(const SparseJob *sparse, const void *whole, const void *vectors,
                         int64_t vector, void *output)
{
    const Job *job = &sparse->job;
    bool rows = sparse->question == MATPOW_ROWS;
    int64_t n = job->size, start = rows ? vector * n : vector, step = rows ? 1 : sparse->width;
    for (int64_t k = 0; k < n; k++) {
        Scalar factor = get_scalar(vectors, domain_of(job), start + k * step);
        for (int64_t i = 0; i < n && factor != job->semiring->zero; i++)
            add_to_entry(job->semiring, output, job->type, start + i * step, factor,
                         get_scalar(whole, domain_of(job), rows ? k * n + i : i * n + k));
    }
}

bool answer_question(const SparseJob *sparse, const void *whole, const void *vectors, void *output,
                     Error *error)
{
    const Job *job = &sparse->job;
    size_t count = (size_t)result_values(sparse);
    for (int64_t i = 0; i < job->size && sparse->question == MATPOW_DIAGONAL; i++)
        set_scalar(output, job->type, i, get_scalar(whole, domain_of(job), i * job->size + i));
    if (!has_vectors(sparse))
        return true;
    fill_scalars(output, job->type, count, job->semiring->zero);
#pragma omp parallel for if (count > 1 << 14)
    for (int64_t vector = 0; vector < sparse->width; vector++)
        apply_vector(sparse, whole, vectors, vector, output);
    return check_result(job, output, count, error);
}
