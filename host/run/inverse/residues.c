/* Inverses modulo any number. A composite modulus may leave a column with no entry that has an
 * inverse, though the matrix has one; Euclid's algorithm on the rows then makes such an entry. */
#include "base/integers.h"
#include "run/inverse/inverse.h"

typedef unsigned __int128 Wide;

typedef struct {
    uint64_t *a, *x; /* a becomes I by operations on rows, and x goes from I to the inverse */
    int64_t n;
    uint64_t modulus;
} System;

/* 0 if there is none. */
static uint64_t reciprocal(uint64_t number, uint64_t modulus)
{
    __int128 factor = 1, previous = 0;
    for (uint64_t larger_one = modulus; number > 1;) {
        __int128 next = previous - larger_one / number * factor;
        uint64_t rest = larger_one % number;
        previous = factor, factor = next, larger_one = number, number = rest;
    }
    return number ? (uint64_t)((factor + modulus) % modulus) : 0;
}

/* to += factor from. One division serves the whole row, after Shoup. */
static void add_row(uint64_t *to, const uint64_t *from, int64_t count, uint64_t factor,
                    uint64_t modulus)
{
    uint64_t ratio = (uint64_t)(((Wide)factor << 64) / modulus);
    for (int64_t j = 0; j < count; j++) {
        uint64_t term = factor * from[j] - (uint64_t)((Wide)ratio * from[j] >> 64) * modulus;
        uint64_t sum = to[j] + (term >= modulus ? term - modulus : term);
        to[j] = sum >= modulus ? sum - modulus : sum;
    }
}

/* Columns before `column` are clear in the row `from`. */
static void add_rows(System system, int64_t to, int64_t from, int64_t column, uint64_t factor)
{
    int64_t n = system.n;
    factor %= system.modulus;
    if (!factor)
        return;
    add_row(system.a + to * n + column, system.a + from * n + column, n - column, factor,
            system.modulus);
    add_row(system.x + to * n, system.x + from * n, n, factor, system.modulus);
}

/* Leaves the two entries' greatest common divisor in row k. */
static void gather_divisor(System system, int64_t k, int64_t other)
{
    const uint64_t *mine = &system.a[k * system.n + k], *theirs = &system.a[other * system.n + k];
    while (*mine && *theirs) {
        add_rows(system, other, k, k, system.modulus - *theirs / *mine);
        if (*theirs)
            add_rows(system, k, other, k, system.modulus - *mine / *theirs);
    }
    if (!*mine)
        add_rows(system, k, other, k, 1);
}

static bool eliminate_column(System system, int64_t k)
{
    int64_t n = system.n;
    uint64_t scale;
    for (int64_t other = k + 1; !(scale = reciprocal(system.a[k * n + k], system.modulus));
         other++) {
        if (other == n)
            return false;
        gather_divisor(system, k, other);
    }
    add_rows(system, k, k, k, scale - 1);
#pragma omp parallel for if (n > 128)
    for (int64_t i = 0; i < n; i++)
        if (i != k)
            add_rows(system, i, k, k, system.modulus - system.a[i * n + k]);
    return true;
}

bool invert_residues(const Job *job, uint64_t *stack, uint64_t *inverses, Watcher watcher,
                     Error *error)
{
    int64_t n = job->size;
    uint64_t modulus = job->semiring->modulus;
    for (int64_t matrix = 0; matrix < job->count; matrix++) {
        uint64_t *a = stack + matrix * n * n, *x = inverses + matrix * n * n;
        System system = {a, x, n, modulus};
        for (int64_t i = 0; i < n * n; i++)
            x[i] = i % (n + 1) == 0 && modulus > 1;
        for (int64_t k = 0; k < n && modulus > 1; k++) {
            if (!eliminate_column(system, k))
                return refuse_at(job, matrix, k, "the system is singular under this modulus, at",
                                 error);
            if (k % 64 == 63 &&
                !tell_progress(watcher, (double)(matrix * n + k) / (double)(job->count * n), error))
                return false;
        }
    }
    return true;
}
