/* The laws of a semiring, tried on samples. */
#include "algebra/laws.h"

#include <math.h>

#include "base/integers.h"

/* Ascending. They are short in binary, so that most formulas compute on them exactly. */
static const double numbers[] = {-96,  -7,     -2, -1,  -0.625, -0.25, 0,  0.125, 0.5,
                                 0.75, 0.9375, 1,  1.5, 2,      3,     11, 96};

enum { MOST_SAMPLES = LENGTH(numbers) + 2 };

typedef struct {
    const Semiring *semiring;
    double a, b, c;
    Error *error;
} Trial;

static double add(const Trial *trial, double a, double b)
{
    return (double)compute_formula(trial->semiring, &trial->semiring->add, a, b, 0);
}

static double mul(const Trial *trial, double a, double b)
{
    return (double)compute_formula(trial->semiring, &trial->semiring->multiply, a, b, 0);
}

/* `variables` says how many of a, b and c the law speaks of. */
static bool holds(const Trial *trial, const char *law, int variables, double left, double right)
{
    double scale = fmax(fmin(fabs(left), fabs(right)), fabs(trial->a) == DBL_MIN ? 0 : 1);
    if (left == right || fabs(left - right) <= 1e-9 * scale)
        return true;
    static const char *const broken = "that is not a semiring: ";
    if (variables == 1)
        return fail(trial->error, MATPOW_USAGE, "%s%s fails for a = %g, giving %g and %g", broken,
                    law, trial->a, left, right);
    return fail(trial->error, MATPOW_USAGE,
                "%s%s fails for a = %g, b = %g, c = %g, giving %g and %g", broken, law, trial->a,
                trial->b, trial->c, left, right);
}

static bool has_identities(const Trial *t)
{
    double a = t->a, zero = t->semiring->zero, one = t->semiring->one;
    return holds(t, "add(a, zero) = a", 1, add(t, a, zero), a) &&
           holds(t, "mul(a, one) = a", 1, mul(t, a, one), a) &&
           holds(t, "mul(a, zero) = zero", 1, mul(t, a, zero), zero);
}

/* Rows are computed as columns of the transpose, so multiplication must commute too. */
static bool has_laws(const Trial *t)
{
    double a = t->a, b = t->b, c = t->c;
    return holds(t, "add(a, b) = add(b, a)", 3, add(t, a, b), add(t, b, a)) &&
           holds(t, "mul(a, b) = mul(b, a)", 3, mul(t, a, b), mul(t, b, a)) &&
           holds(t, "add(add(a, b), c) = add(a, add(b, c))", 3, add(t, add(t, a, b), c),
                 add(t, a, add(t, b, c))) &&
           holds(t, "mul(mul(a, b), c) = mul(a, mul(b, c))", 3, mul(t, mul(t, a, b), c),
                 mul(t, a, mul(t, b, c))) &&
           holds(t, "mul(a, add(b, c)) = add(mul(a, b), mul(a, c))", 3, mul(t, a, add(t, b, c)),
                 add(t, mul(t, a, b), mul(t, a, c)));
}

static void widen_range(Semiring *semiring, double sample, double reach)
{
    if (!has_identities(&(Trial){semiring, sample, .error = &(Error){}}))
        return;
    semiring->least = fmin(semiring->least, reach);
    semiring->most = fmax(semiring->most, reach);
}

/* A range that reaches the outermost sample is taken to go on from there. It may also end just
 * short of 0, as that of min and * does. */
static void find_range(Semiring *semiring)
{
    semiring->least = fmin(semiring->zero, semiring->one);
    semiring->most = fmax(semiring->zero, semiring->one);
    for (int i = 0; i < LENGTH(numbers); i++)
        widen_range(semiring, numbers[i],
                    i % (LENGTH(numbers) - 1) ? numbers[i] : numbers[i] * INFINITY);
    widen_range(semiring, DBL_MIN, DBL_MIN);
    widen_range(semiring, -DBL_MIN, -DBL_MIN);
    semiring->least = fmax(semiring->least, -DBL_MAX);
    semiring->most = fmin(semiring->most, DBL_MAX);
}

bool learn_from_laws(Semiring *semiring, Error *error)
{
    find_range(semiring);
    double samples[MOST_SAMPLES] = {semiring->zero, semiring->one};
    int count = 2;
    /* With one equal to zero there is only one value, and any other shows what is wrong. */
    for (int i = 0; i < LENGTH(numbers); i++)
        if (is_member(semiring, numbers[i]) || (semiring->zero == semiring->one && numbers[i] > 0))
            samples[count++] = numbers[i];
    for (int i = 0; i < count; i++)
        if (!has_identities(&(Trial){semiring, samples[i], .error = error}))
            return false;
    semiring->is.selective = true;
    for (int i = 0; i < count * count * count; i++) {
        Trial trial = {semiring, samples[i / count / count], samples[i / count % count],
                       samples[i % count], error};
        if (!has_laws(&trial))
            return false;
        double sum = add(&trial, trial.a, trial.b);
        semiring->is.selective &= sum == trial.a || sum == trial.b;
    }
    return true;
}
