/* Integers of any length: in a word while they fit, and by GMP from there on. */
#include "run/long/longs.h"

#include <limits.h>
#include <math.h>
#include <omp.h>
#include <stdckdint.h>
#include <string.h>

#include "run/long/gmp.h"
#include "run/long/words.h"

typedef struct Batch {
    struct Batch *next;
    int64_t count;
    Long *items;
} Batch;

#ifdef MATPOW_LIBGMP

typedef struct Integers {
    GMP_MEMBER(mpz_init);
    GMP_MEMBER(mpz_clear);
    GMP_MEMBER(mpz_roinit_n);
    GMP_MEMBER(mpz_add);
    GMP_MEMBER(mpz_mul);
    GMP_MEMBER(mpz_addmul);
    GMP_MEMBER(mpz_addmul_ui);
    GMP_MEMBER(mpz_submul_ui);
    GMP_MEMBER(mpz_fits_slong_p);
    GMP_MEMBER(mpz_get_si);
    GMP_MEMBER(mpz_get_d_2exp);
    GMP_MEMBER(mpz_export);
} Integers;

static_assert(sizeof(mpz_t) <= sizeof((Long){}.room), "a Long holds GMP's integer");

static const Integers *bind_integers(Arena *arena)
{
    Integers *gmp = NEW(arena, Integers, 1);
    void *handle = open_gmp();
    bool bound = handle && GMP_BIND(gmp, handle, mpz_init) && GMP_BIND(gmp, handle, mpz_clear) &&
                 GMP_BIND(gmp, handle, mpz_roinit_n) && GMP_BIND(gmp, handle, mpz_add) &&
                 GMP_BIND(gmp, handle, mpz_mul) && GMP_BIND(gmp, handle, mpz_addmul) &&
                 GMP_BIND(gmp, handle, mpz_addmul_ui) && GMP_BIND(gmp, handle, mpz_submul_ui) &&
                 GMP_BIND(gmp, handle, mpz_fits_slong_p) && GMP_BIND(gmp, handle, mpz_get_si) &&
                 GMP_BIND(gmp, handle, mpz_get_d_2exp) && GMP_BIND(gmp, handle, mpz_export);
    return bound ? gmp : nullptr;
}

static mpz_ptr long_part(const Integers *gmp, Long *x)
{
    if (!x->has_room)
        gmp->mpz_init((mpz_ptr)x->room);
    x->has_room = true;
    return (mpz_ptr)x->room;
}

/* A small number as GMP reads it, with nothing allocated. */
typedef struct {
    mpz_t integer;
    mp_limb_t limbs[2];
} View;

static mpz_srcptr view_small(const Integers *gmp, __int128 small, View *view)
{
    TwoWords size = small < 0 ? -(TwoWords)small : (TwoWords)small;
    view->limbs[0] = (mp_limb_t)size, view->limbs[1] = (mp_limb_t)(size >> 64);
    return gmp->mpz_roinit_n(view->integer, view->limbs, small < 0 ? -2 : 2);
}

static mpz_srcptr view_closed(const Integers *gmp, const Long *x, View *view)
{
    return x->is_long ? (mpz_srcptr)x->room : view_small(gmp, x->small, view);
}

/* A word times a long number, the commonest case, has a shorter way in. */
static void add_long_product(const Integers *gmp, const Long *a, const Long *b, Long *sum)
{
    View left, right;
    mpz_ptr total = long_part(gmp, sum);
    if (!sum->is_long)
        gmp->mpz_mul(total, view_closed(gmp, a, &left), view_closed(gmp, b, &right));
    else if (a->is_long)
        gmp->mpz_addmul(total, (mpz_srcptr)a->room, view_closed(gmp, b, &right));
    else if (a->small < 0)
        gmp->mpz_submul_ui(total, view_closed(gmp, b, &right), (uint64_t)-a->small);
    else
        gmp->mpz_addmul_ui(total, view_closed(gmp, b, &right), (uint64_t)a->small);
}

static void merge_parts(const Integers *gmp, Long *x)
{
    View small, zero;
    mpz_ptr whole = long_part(gmp, x);
    if (x->small || !x->is_long)
        gmp->mpz_add(whole, x->is_long ? whole : view_small(gmp, 0, &zero),
                     view_small(gmp, x->small, &small));
    x->is_long = !gmp->mpz_fits_slong_p(whole);
    x->small = x->is_long ? 0 : gmp->mpz_get_si(whole);
}

static double long_bits(const Integers *gmp, const Long *x)
{
    long exponent;
    double fraction = gmp->mpz_get_d_2exp(&exponent, (mpz_srcptr)x->room);
    return (double)exponent + log2(fabs(fraction));
}

/* Returns whether it is negative. */
static bool export_size(const Integers *gmp, const Long *x, uint64_t *words)
{
    mpz_t integer;
    memcpy(integer, x->room, sizeof integer);
    gmp->mpz_export(words, nullptr, -1, sizeof *words, 0, 0, integer);
    return mpz_sgn(integer) < 0;
}

static void import_size(const Integers *gmp, Long *x, const uint64_t *words, int64_t signed_length)
{
    View zero;
    mpz_t given;
    gmp->mpz_add(long_part(gmp, x), gmp->mpz_roinit_n(given, words, signed_length),
                 view_small(gmp, 0, &zero));
}

static void release(const Integers *gmp, Long *x)
{
    gmp->mpz_clear((mpz_ptr)x->room);
}

#else

/* No Longs has a library, so these are never reached. */
#define bind_integers(arena) nullptr
#define add_long_product(gmp, a, b, sum) (void)0
#define merge_parts(gmp, x) (void)0
#define long_bits(gmp, x) 0
#define export_size(gmp, x, words) false
#define import_size(gmp, x, words, signed_length) (void)0
#define release(gmp, x) (void)0

#endif

static bool is_zero(const Long *x)
{
    return !x->is_long && !x->small;
}

static Element take_step(Algebra *algebra, Element a, Element b, Element sum)
{
    const Longs *longs = (const Longs *)algebra;
    const Long *x = a.object, *y = b.object;
    Long *total = sum.object;
    __int128 small;
    if (!x->is_long && !y->is_long &&
        !ckd_add(&small, (__int128)(int64_t)x->small * (int64_t)y->small, total->small)) {
        total->small = small;
    } else if (!is_zero(x) && !is_zero(y)) {
        if (longs->gmp)
            add_long_product(longs->gmp, x, y, total);
        total->is_long = true;
    }
    return sum;
}

static Element close_sum(Algebra *algebra, Element sum)
{
    const Longs *longs = (const Longs *)algebra;
    Long *total = sum.object;
    if (!total->is_long && total->small == (int64_t)total->small)
        return sum;
    if (longs->gmp)
        merge_parts(longs->gmp, total);
    else
        total->is_long = true;
    return sum;
}

void open_longs(Longs *longs, Arena *arena)
{
    *longs = (Longs){{take_step, close_sum, INT_MAX}, arena, bind_integers(arena)};
    longs->one = *new_longs(longs, 1);
    set_long(longs->one, 1);
}

void close_longs(Longs *longs)
{
    for (; longs->batches; longs->batches = longs->batches->next)
        for (int64_t i = 0; i < longs->batches->count; i++)
            if (longs->batches->items[i].has_room)
                release(longs->gmp, &longs->batches->items[i]);
}

Element *new_longs(Longs *longs, int64_t count)
{
    Element *elements = NEW(longs->arena, Element, count);
    Batch *batch = NEW(longs->arena, Batch, 1);
    *batch = (Batch){longs->batches, count, NEW(longs->arena, Long, count)};
    longs->batches = batch;
    for (int64_t i = 0; i < count; i++)
        elements[i].object = &batch->items[i];
    return elements;
}

double longest_bits(const Longs *longs, const Element *x, int64_t count)
{
    double bits = 0, largest_small = 1;
    for (int64_t i = 0; i < count; i++) {
        const Long *each = long_of(x[i]);
        if (each->is_long)
            bits = fmax(bits, longs->gmp ? long_bits(longs->gmp, each) : INFINITY);
        else
            largest_small = fmax(largest_small, fabs((double)(int64_t)each->small));
    }
    return fmax(bits, log2(largest_small));
}

void export_long(const Longs *longs, Element x, uint64_t *words, int64_t length)
{
    const Long *number = long_of(x);
    words[0] = (uint64_t)number->small;
    for (int64_t i = 1; i < length; i++)
        words[i] = sign_word(words[0]);
    if (longs->gmp && number->is_long && export_size(longs->gmp, number, words))
        negate_words(words, length);
}

void import_long(const Longs *longs, Element x, uint64_t *words, int64_t length)
{
    length = needed_words(words, length);
    set_long(x, length == 1 ? (int64_t)*words : 0);
    if (length == 1)
        return;
    bool negative = sign_word(words[length - 1]);
    if (negative)
        negate_words(words, length);
    import_size(longs->gmp, long_of(x), words, negative ? -length : length);
    long_of(x)->is_long = true;
}

bool refuse_without_gmp(const char *what, Error *error)
{
    return fail(error, MATPOW_NO_RESOURCE,
                "%s GMP: install it (Debian: libgmp-dev) and run make again", what);
}

/* A product, or spelling one number, takes scratch space of several times its size. Half of the
 * memory is left to the rest of the program. */
bool check_room(double count, double bits, Error *error)
{
    const double longest = 0x1p36; /* GMP counts its words in an int */
    const double scratch = 12, negligible = 1 << 20;
    if (isinf(bits))
        return refuse_without_gmp("integers past 64 bits need", error);
    double bytes = (count + scratch * fmin(count, omp_get_max_threads())) * bits / 8;
    return bytes < negligible || (bits < longest && bytes < (double)matpow_host_memory() / 2) ||
           fail(error, MATPOW_NO_RESOURCE,
                "not enough memory for exact integers of %.2g digits or more, "
                "which floats or a modulus would avoid",
                bits * log10(2));
}
