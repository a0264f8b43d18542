/* The plain loop. */
#include <stdlib.h>
#include <string.h>

#include "base/integers.h"
#include "compare/baselines.h"
#include "kernels/flags.h"
#include "run/power.h"

void keep_stochastic(double *matrix, int64_t size, unsigned flags)
{
    if (flags == NOT_STOCHASTIC)
        return;
    int64_t down = flags & NOT_ROWS ? 1 : size, across = flags & NOT_ROWS ? size : 1;
    for (int64_t i = 0; i < size; i++) {
        double sum = 0;
        for (int64_t j = 0; j < size; j++)
            sum += matrix[i * down + j * across];
        for (int64_t j = 0; j < size && sum > 0; j++)
            matrix[i * down + j * across] /= sum;
    }
}

void add_multiple(const Semiring *semiring, Cell *sum, Cell factor, const Cell *row, int64_t count)
{
    if (semiring->is.arithmetic) {
#pragma omp simd
        for (int64_t j = 0; j < count; j++)
            sum[j].real += factor.real * row[j].real;
    } else if (semiring->modulus) {
        for (int64_t j = 0; j < count; j++)
            sum[j].residue =
                (int64_t)(((unsigned __int128)factor.residue * row[j].residue + sum[j].residue) %
                          semiring->modulus);
    } else if (factor.real != semiring->zero) {
        for (int64_t j = 0; j < count; j++)
            sum[j].real = (double)add_term(semiring, sum[j].real, factor.real, row[j].real);
    }
}

/* into = a b, or into + a b if `adding`, by way of `spare`. */
static void multiply(const Job *job, Cell *into, bool adding, const Cell *a, int64_t rows,
                     const Cell *b, Cell *spare)
{
    int64_t n = job->size;
#pragma omp parallel for if (rows * n * n > 1 << 18)
    for (int64_t i = 0; i < rows; i++) {
        for (int64_t j = 0; j < n; j++)
            spare[i * n + j] = adding ? into[i * n + j] : cell_of(job, job->semiring->zero);
        for (int64_t k = 0; k < n; k++)
            add_multiple(job->semiring, spare + i * n, a[i * n + k], b + k * n, n);
    }
    memcpy(into, spare, rows * n * sizeof *into);
}

static double squaring_terms(const Job *job, uint64_t k)
{
    return (double)job->size * job->size * job->size * (k ? 64 - __builtin_clzll(k) : 0);
}

static double stepping_terms(const Job *job, uint64_t k, int64_t rows)
{
    return (double)job->size * job->size * rows * (double)k;
}

int64_t affordable_rows(const Job *job, uint64_t k)
{
    enum { AFFORDABLE_TERMS = 200000000, SAMPLE = 8 };
    bool sample = squaring_terms(job, k) > AFFORDABLE_TERMS &&
                  stepping_terms(job, k, SAMPLE) < squaring_terms(job, k);
    return sample ? SAMPLE : job->size;
}

/* x is the matrix to some power of two, and `series` the sum of its powers from 1 to that. The rows
 * gather them into `power` and `total`. */
typedef struct {
    const Job *job;
    int64_t rows;
    Cell *x, *series, *power, *total, *spare;
} Loop;

static void gather(const Loop *loop)
{
    if (loop->job->sums)
        multiply(loop->job, loop->total, true, loop->power, loop->rows, loop->series, loop->spare);
    multiply(loop->job, loop->power, false, loop->power, loop->rows, loop->x, loop->spare);
}

/* Low bit first, unlike the kernels. A few rows are cheaper to take through all k steps. */
static void raise_rows(const Loop *loop, uint64_t k)
{
    const Job *job = loop->job;
    double *reals = &loop->x->real;
    unsigned flags = job->rescale ? survey_matrix(reals, job->size, job->type) : NOT_STOCHASTIC;
    keep_stochastic(reals, job->size, flags);
    for (; loop->rows < job->size && k; k--)
        gather(loop);
    for (; k; k /= 2) {
        if (k % 2)
            gather(loop);
        if (k > 1 && job->sums)
            multiply(job, loop->series, true, loop->x, job->size, loop->series, loop->spare);
        if (k > 1)
            multiply(job, loop->x, false, loop->x, job->size, loop->x, loop->spare);
        keep_stochastic(reals, job->size, flags);
    }
}

bool loop_power(const Job *job, const Cell *x, uint64_t k, int64_t rows, int64_t spacing,
                Cell *result, Error *error)
{
    int64_t n = job->size, entries = n * n;
    Cell *room = malloc((1 + job->sums) * (entries + rows * n) * sizeof *room);
    if (!room)
        return out_of_memory(error);
    for (int64_t i = 0; i < rows * n; i++)
        result[i] =
            cell_of(job, i % n == i / n * spacing ? job->semiring->one : job->semiring->zero);
    Loop loop = {job, rows, memcpy(room, x, entries * sizeof *x), .power = result,
                 .spare = room + entries};
    if (job->sums) {
        loop.series = memcpy(loop.spare + rows * n, x, entries * sizeof *x);
        loop.power = memcpy(loop.series + entries, result, rows * n * sizeof *x);
        loop.total = result;
    }
    raise_rows(&loop, k);
    free(room);
    return true;
}
