/* A power that stays sparse: `power` over compressed rows, on the host. */
#include <stdlib.h>

#include "run/rows.h"

static bool hand_over(const RowsMonoid *monoid, Rows *rows, matpow_entries *entries)
{
    const Job *job = monoid->job;
    int64_t count = rows->offsets[job->size];
    for (int64_t i = 0; i < count && job->type == MATPOW_F32; i++)
        rows->values[i].real = (float)rows->values[i].real;
    for (int64_t i = 0; i < count && job->type != MATPOW_I64; i++)
        if (!isfinite(rows->values[i].real) && is_fault(job->semiring, rows->values[i].real))
            return refuse_overflow(job->type, monoid->error);
    int32_t *from = malloc((count + 1) * sizeof *from);
    if (!from)
        return out_of_memory(monoid->error);
    for (int64_t row = 0, i = 0; row < job->size; row++)
        for (; i < rows->offsets[row + 1]; i++)
            from[i] = (int32_t)row;
    *entries = (matpow_entries){count, from, rows->columns, rows->values, monoid->products};
    rows->columns = nullptr, rows->values = nullptr;
    return true;
}

/* Exact integers are checked as a job of real numbers. */
static bool take_job(Arena *arena, matpow_sparse_job request, SparseJob *job, Error *error)
{
    matpow_power_job *power = &request.power;
    if (power->series != MATPOW_POWER || power->inverse || power->type > MATPOW_I64)
        return fail(error, MATPOW_NO_RESOURCE, "only a plain power can be kept sparse");
    if (power->exponent_count > 1 || request.question != MATPOW_WHOLE)
        return fail(error, MATPOW_USAGE, "only the whole of one power can be kept sparse");
    bool whole = power->type == MATPOW_I64 && !power->modulus;
    power->type = whole ? MATPOW_F64 : power->type;
    if (!make_sparse_job(arena, &request, job, error))
        return false;
    if (whole)
        job->job.type = MATPOW_I64, job->job.rescale = false;
    return !whole || job->job.semiring->is.arithmetic ||
           fail(error, MATPOW_USAGE, "exact integers need the real semiring");
}

static bool find_entries(Arena *arena, RowsMonoid *rows, const matpow_sparse_job *request,
                         const void *weights, matpow_entries *entries)
{
    if (setjmp(arena->escape))
        return out_of_memory(rows->error);
    SparseJob *job = NEW(arena, SparseJob, 1);
    if (!take_job(arena, *request, job, rows->error) || !check_weights(job, weights, rows->error) ||
        !open_rows(rows, arena, job, weights))
        return false;
    if (weights && could_overflow(&job->job, weights, MATPOW_F64, job->pattern.edges))
        return fail(rows->error, MATPOW_NO_RESOURCE, "lengths this large are not kept sparse");
    Monoid *monoid = &rows->monoid;
    uint64_t k = job->job.exponents[0];
    Rows *result = k == 1 ? monoid->multiply(monoid, monoid->one(monoid), &rows->base)
                          : power(monoid, &rows->base, k);
    return result && hand_over(rows, result, entries);
}

bool matpow_sparse_entries(const matpow_sparse_job *job, const void *weights, int64_t most,
                           matpow_entries *entries, matpow_error *error)
{
    Arena arena = {.advise = prefer_huge_pages};
    RowsMonoid rows = {.most = most, .error = error};
    *entries = (matpow_entries){};
    bool done = find_entries(&arena, &rows, job, weights, entries);
    free_rows(&rows);
    arena_free(&arena);
    return done;
}
