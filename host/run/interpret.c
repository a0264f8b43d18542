/* A^K with no kernel: the same `power` and `matmul` that emit code, run on numbers. */
#include "algebra/pairs.h"
#include "device/machine.h"
#include "kernels/flags.h"
#include "run/power.h"

#define FUNCTION static inline
typedef double Stored;
typedef int64_t Index;
#include "kernels/stochastic.h"

unsigned survey_matrix(const double *matrix, int64_t size, Type type)
{
    return survey_lines(matrix, size, 0, 1, type_facts(type)->epsilon);
}

static unsigned survey_input(Arena *arena, const Job *job, const void *input)
{
    if (!job->rescale || job->sums)
        return NOT_STOCHASTIC;
    double *numbers = NEW(arena, double, job->size * job->size);
    for (int64_t i = 0; i < job->size * job->size; i++)
        numbers[i] = get_value(input, job->type, i);
    return survey_matrix(numbers, job->size, job->type);
}

static void raise_one(Arena *arena, const Job *job, uint64_t k, const void *input, void *output,
                      Outcome *outcome)
{
    int n = (int)job->size;
    unsigned flags = survey_input(arena, job, input);
    size_t down = only_by_columns(flags) ? 1 : n, across = only_by_columns(flags) ? n : 1;
    bool faulty = false;
    Matrix x = matrix_of_numbers(arena, n, n, 0, 0);
    for (int64_t i = 0; i < (int64_t)n * n; i++) {
        x.entries[i].value =
            known(get_scalar(input, domain_of(job), i / n * down + i % n * across));
        faulty |= is_fault(job->semiring, x.entries[i].value.number);
    }

    Lets lets = semiring_lets(arena, job->semiring, job->type);
    MatrixMonoid matrices = matrix_monoid(&lets, job->semiring, n, known(is_stochastic(flags)));
    x = *(Matrix *)(job->sums && k ? sum_of_powers(arena, &matrices.monoid, add_matrices, &x, k)
                                   : power(&matrices.monoid, &x, k));
    for (int64_t i = 0; i < (int64_t)n * n; i++) {
        set_scalar(output, job->type, i / n * down + i % n * across, x.entries[i].value.number);
        faulty |= is_fault(job->semiring, x.entries[i].value.number);
    }
    outcome->status |= faulty * STATUS_NOT_FINITE | is_stochastic(flags) * STATUS_RESCALED;
}

static bool raise_all(Arena *arena, const Job *job, const char *input, char *output,
                      Outcome *outcome)
{
    if (setjmp(arena->escape))
        return false;
    size_t bytes = (size_t)job->size * job->size * type_facts(job->type)->bytes;
    for (int64_t i = 0; i < job->count * job->exponent_count; i++) {
        raise_one(arena, job, job->exponents[i / job->count], input + i % job->count * bytes,
                  output + i * bytes, outcome);
        arena_free(arena);
    }
    return true;
}

bool interpret_power(const Job *job, const void *input, void *output, Outcome *outcome,
                     Error *error)
{
    Arena arena = {};
    double start = now();
    bool done = raise_all(&arena, job, input, output, outcome);
    arena_free(&arena);
    outcome->compute_seconds = now() - start;
    return done || out_of_memory(error);
}
