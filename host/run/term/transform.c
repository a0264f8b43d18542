/* Number-theoretic transforms. Products are Montgomery's, which divide by 2^64, and values are left
 * below 2 p or 4 p between passes, after Harvey (2014). Spectra stay in bit-reversed order, in
 * which each block of a pass has one twiddle. */
#include "run/term/transform.h"

#include <math.h>
#include <string.h>

#include "run/long/words.h"

enum { MOST_FIELDS = 3, ROOT_ORDER = 1 << 24 };

static const struct {
    uint64_t prime, root; /* just under 2^62, and of that order */
} primes[MOST_FIELDS] = {{0x3ffffffffa000001, 0x1ec2e1c8c19581e5},
                         {0x3ffffffff9000001, 0x337cb0b26e830fe4},
                         {0x3fffffffea000001, 0x2bfe4bc9281b5644}};

/* A multiplier, and its quotient by the prime modulo 2^64. */
typedef struct {
    uint64_t value, quotient;
} Factor;

typedef struct {
    uint64_t prime, inverse; /* of the prime, modulo 2^64 */
    Factor *twiddles, *untwiddles;
    uint64_t weight; /* 2^128 over the other primes, modulo this one */
    uint64_t others; /* their product, modulo the modulus */
} Field;

struct Transformer {
    uint64_t modulus, excess; /* minus the product of the primes, modulo the modulus */
    int64_t longest;
    int count;
    Field fields[MOST_FIELDS];
};

static inline Factor factor_of(const Field *field, uint64_t value)
{
    return (Factor){value, value * field->inverse};
}

/* x factor / 2^64, below 2 p. The product must be below 2^64 p. */
static inline uint64_t times(uint64_t x, Factor factor, uint64_t prime)
{
    return (uint64_t)((TwoWords)x * factor.value >> 64) + prime -
           (uint64_t)((TwoWords)(x * factor.quotient) * prime >> 64);
}

static inline uint64_t under(uint64_t x, uint64_t bound)
{
    return x - bound < x ? x - bound : x;
}

static uint64_t shifted(uint64_t x, uint64_t prime)
{
    return (uint64_t)(((TwoWords)x << 64) % prime);
}

/* The powers of a root of order 2 count, with their exponents' bits reversed. */
static Factor *list_twiddles(Arena *arena, const Field *field, uint64_t root, int64_t count)
{
    uint64_t prime = field->prime, roots[64];
    for (int64_t order = ROOT_ORDER; order > 1; order /= 2, root = times_modulo(root, root, prime))
        roots[__builtin_ctzll(order)] = root;
    Factor *twiddles = NEW(arena, Factor, count);
    twiddles[0] = factor_of(field, shifted(1, prime));
    for (int64_t done = 1; done < count; done *= 2) {
        Factor step = factor_of(field, shifted(roots[__builtin_ctzll(4 * done)], prime));
        for (int64_t i = 0; i < done; i++)
            twiddles[done + i] =
                factor_of(field, under(times(twiddles[i].value, step, prime), prime));
    }
    return twiddles;
}

static uint64_t product_of_primes(int count, int left_out, uint64_t modulus)
{
    uint64_t product = 1 % modulus;
    for (int i = 0; i < count; i++)
        product = i == left_out ? product : times_modulo(product, primes[i].prime, modulus);
    return product;
}

static Field make_field(Arena *arena, const Transformer *transformer, int index)
{
    uint64_t prime = primes[index].prime, root = primes[index].root;
    Field field = {prime, prime};
    while (field.inverse * prime != 1)
        field.inverse *= 2 - field.inverse * prime;
    field.twiddles = list_twiddles(arena, &field, root, transformer->longest / 2);
    field.untwiddles =
        list_twiddles(arena, &field, inverse_modulo(root, prime), transformer->longest / 2);
    uint64_t weight = inverse_modulo(product_of_primes(transformer->count, index, prime), prime);
    field.weight = shifted(shifted(weight, prime), prime);
    field.others = product_of_primes(transformer->count, index, transformer->modulus);
    return field;
}

/* The primes' product is over four times any sum. */
const Transformer *new_transformer(Arena *arena, uint64_t modulus, int64_t longest)
{
    Transformer *transformer = NEW(arena, Transformer, 1);
    int count = 1 + (int)((2 * log2((double)modulus) + log2((double)longest) + 3.1) / 62);
    *transformer =
        (Transformer){modulus, modulus - product_of_primes(count, -1, modulus), longest, count};
    for (int i = 0; i < count; i++)
        transformer->fields[i] = make_field(arena, transformer, i);
    return transformer;
}

uint64_t *new_spectrum(Arena *arena, const Transformer *transformer)
{
    return NEW(arena, uint64_t, transformer->count * transformer->longest);
}

static inline void split(uint64_t *low, uint64_t *high, Factor twiddle, uint64_t prime)
{
    uint64_t x = under(*low, 2 * prime), y = times(*high, twiddle, prime);
    *low = x + y, *high = x - y + 2 * prime;
}

static inline void join(uint64_t *low, uint64_t *high, Factor untwiddle, uint64_t prime)
{
    uint64_t x = *low, y = *high;
    *low = under(x + y, 2 * prime), *high = times(x - y + 2 * prime, untwiddle, prime);
}

/* Passes that would only copy the values over zeros are made by copying. */
static void transform_in(const Field *field, const uint64_t *residues, int64_t count, uint64_t *x,
                         int64_t length)
{
    uint64_t prime = field->prime;
    int64_t span = length;
    while (span > 1 && span / 2 >= count)
        span /= 2;
    for (uint64_t *block = x; block < x + length; block += span) {
        memcpy(block, residues, count * sizeof *x);
        memset(block + count, 0, (span - count) * sizeof *x);
    }
    for (int64_t half = span / 2; half >= 1; half /= 2) {
        const Factor *twiddles = field->twiddles;
        for (uint64_t *block = x; block < x + length; block += 2 * half) {
            Factor twiddle = *twiddles++;
            for (uint64_t *low = block; low < block + half; low++)
                split(low, low + half, twiddle, prime);
        }
    }
}

static void transform_back(const Field *field, uint64_t *x, int64_t length)
{
    uint64_t prime = field->prime;
    for (int64_t half = 1; half < length; half *= 2) {
        const Factor *untwiddles = field->untwiddles;
        for (uint64_t *block = x; block < x + length; block += 2 * half) {
            Factor untwiddle = *untwiddles++;
            for (uint64_t *low = block; low < block + half; low++)
                join(low, low + half, untwiddle, prime);
        }
    }
}

void transform(const Transformer *transformer, const uint64_t *residues, int64_t count,
               uint64_t *spectrum, int64_t length)
{
    for (int i = 0; i < transformer->count; i++)
        transform_in(&transformer->fields[i], residues, count, spectrum + i * transformer->longest,
                     length);
}

void multiply_spectra(const Transformer *transformer, const uint64_t *a, const uint64_t *b,
                      const uint64_t *earlier, uint64_t *product, int64_t length)
{
    for (int index = 0; index < transformer->count; index++) {
        const Field field = transformer->fields[index];
        uint64_t twice = 2 * field.prime;
        for (int64_t i = index * transformer->longest, end = i + length; i < end; i++) {
            uint64_t x =
                times(under(a[i], twice), factor_of(&field, under(b[i], twice)), field.prime);
            product[i] = earlier ? under(x + earlier[i], twice) : x;
        }
    }
}

/* The Chinese remainder theorem, as in run/exact/primes.c. */
void recover(const Transformer *transformer, uint64_t *product, int64_t length, int64_t first,
             uint64_t *residues, int64_t count)
{
    Factor weights[MOST_FIELDS];
    for (int index = 0; index < transformer->count; index++) {
        const Field *field = &transformer->fields[index];
        uint64_t over_length = field->prime - (field->prime - 1) / length;
        weights[index] = factor_of(field, times_modulo(field->weight, over_length, field->prime));
        transform_back(field, product + index * transformer->longest, length);
    }
    for (int64_t i = 0; i < count; i++) {
        TwoWords sum = 0;
        uint64_t sixteenths = 8; /* of the sum of the y / p, and a half to round it */
        for (int index = 0; index < transformer->count; index++) {
            const Field *field = &transformer->fields[index];
            uint64_t y = times(product[index * transformer->longest + first + i], weights[index],
                               field->prime);
            sum += (TwoWords)y * field->others;
            sixteenths += y >> 58;
        }
        sum += (TwoWords)(sixteenths / 16) * transformer->excess;
        residues[i] = (uint64_t)(sum % transformer->modulus);
    }
}
