/* Floats of any precision, by GMP. */
#include "run/long/reals.h"

#include <math.h>

#include "run/long/gmp.h"

#ifdef MATPOW_LIBGMP

typedef struct Floats {
    GMP_MEMBER(mpf_init2);
    GMP_MEMBER(mpf_clear);
    GMP_MEMBER(mpf_set_d);
    GMP_MEMBER(mpf_get_d_2exp);
    GMP_MEMBER(mpf_add);
    GMP_MEMBER(mpf_mul);
    GMP_MEMBER(mpf_div);
    GMP_MEMBER(mpf_mul_2exp);
    GMP_MEMBER(mpf_div_2exp);
} Floats;

/* Each has scratch of its own, so that threads can work on different sums. */
typedef struct {
    mpf_t value, scratch;
} Real;

typedef struct RealBatch {
    struct RealBatch *next;
    int64_t count;
    Real *items;
} RealBatch;

static Element take_step(Algebra *algebra, Element a, Element b, Element sum)
{
    const Floats *gmp = ((const Reals *)algebra)->gmp;
    const Real *x = a.object, *y = b.object;
    Real *total = sum.object;
    if (mpf_sgn(x->value) && mpf_sgn(y->value)) {
        gmp->mpf_mul(total->scratch, x->value, y->value);
        gmp->mpf_add(total->value, total->value, total->scratch);
    }
    return sum;
}

static Element *new_reals(Reals *reals, int64_t count, int64_t bits)
{
    Element *elements = NEW(reals->arena, Element, count);
    RealBatch *batch = NEW(reals->arena, RealBatch, 1);
    *batch = (RealBatch){reals->batches, count, NEW(reals->arena, Real, count)};
    reals->batches = batch;
    for (int64_t i = 0; i < count; i++) {
        reals->gmp->mpf_init2(batch->items[i].value, bits);
        reals->gmp->mpf_init2(batch->items[i].scratch, bits);
        elements[i].object = &batch->items[i];
    }
    return elements;
}

static void set_real(const Reals *reals, Element x, double value)
{
    reals->gmp->mpf_set_d(((Real *)x.object)->value, value);
}

static void divide_real(const Reals *reals, Element x, Element divisor)
{
    Real *real = x.object;
    reals->gmp->mpf_div(real->value, real->value, ((const Real *)divisor.object)->value);
}

static void shift(const Floats *gmp, mpf_ptr x, int64_t bits)
{
    (bits < 0 ? gmp->mpf_div_2exp : gmp->mpf_mul_2exp)(x, x, bits < 0 ? -bits : bits);
}

static void shift_real(const Reals *reals, Element x, int64_t bits)
{
    shift(reals->gmp, ((Real *)x.object)->value, bits);
}

/* GMP cuts a double short where it should round, so what that left is added. */
static Scaled get_real(const Reals *reals, Element x)
{
    const Floats *gmp = reals->gmp;
    Real *real = x.object;
    long exponent, rest_exponent;
    double first = gmp->mpf_get_d_2exp(&exponent, real->value);
    gmp->mpf_set_d(real->scratch, -first);
    shift(gmp, real->scratch, exponent);
    gmp->mpf_add(real->scratch, real->scratch, real->value);
    double rest = gmp->mpf_get_d_2exp(&rest_exponent, real->scratch);
    return (Scaled){first + scalblnl(rest, rest_exponent - exponent), exponent};
}

bool open_reals(Reals *reals, Arena *arena)
{
    Floats *gmp = NEW(arena, Floats, 1);
    void *handle = open_gmp();
    *reals =
        (Reals){{take_step}, new_reals, set_real, get_real, divide_real, shift_real, arena, gmp};
    return handle && GMP_BIND(gmp, handle, mpf_init2) && GMP_BIND(gmp, handle, mpf_clear) &&
           GMP_BIND(gmp, handle, mpf_set_d) && GMP_BIND(gmp, handle, mpf_get_d_2exp) &&
           GMP_BIND(gmp, handle, mpf_add) && GMP_BIND(gmp, handle, mpf_mul) &&
           GMP_BIND(gmp, handle, mpf_div) && GMP_BIND(gmp, handle, mpf_mul_2exp) &&
           GMP_BIND(gmp, handle, mpf_div_2exp);
}

void close_reals(Reals *reals)
{
    for (; reals->batches; reals->batches = reals->batches->next) {
        for (int64_t i = 0; i < reals->batches->count; i++) {
            reals->gmp->mpf_clear(reals->batches->items[i].value);
            reals->gmp->mpf_clear(reals->batches->items[i].scratch);
        }
    }
}

#else

bool open_reals(Reals *, Arena *)
{
    return false;
}

void close_reals(Reals *)
{
}

#endif
