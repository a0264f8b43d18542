/* Integers of any length, as the elements of an Algebra. Those that fit a word never reach GMP, and
 * work without it. */
#pragma once

#include "algebra/matrix.h"
#include "base/error.h"

/* The sum of `small` and, if it is long, of GMP's integer. Once closed, it is only one of the two,
 * and is long only if int64_t cannot hold it. */
typedef struct {
    __int128 small;
    bool is_long, has_room;
    void *room[2];
} Long;

/* What each one takes beside its digits. */
enum { LONG_BYTES = sizeof(Long) + sizeof(Element) + 32 };

typedef struct {
    Algebra algebra;
    Arena *arena;
    const struct Integers *gmp; /* or null */
    struct Batch *batches;
    Element one;
} Longs;

/* It must start zeroed, and be closed before its arena is freed, even after a jump. */
void open_longs(Longs *longs, Arena *arena);
void close_longs(Longs *longs);

Element *new_longs(Longs *longs, int64_t count); /* zeros */

static inline Long *long_of(Element x)
{
    return x.object;
}

static inline void set_long(Element x, int64_t value)
{
    long_of(x)->small = value, long_of(x)->is_long = false;
}

/* sum += a b, and closes it. */
static inline void add_product(Longs *longs, Element a, Element b, Element sum)
{
    longs->algebra.close(&longs->algebra, longs->algebra.step(&longs->algebra, a, b, sum));
}

/* log2 of the largest magnitude, or 0 if that is more. Infinite if GMP was needed and missing. */
double longest_bits(const Longs *longs, const Element *x, int64_t count);

/* In two's complement. It must fit. */
void export_long(const Longs *longs, Element x, uint64_t *words, int64_t length);

/* The reverse, which spoils the words and needs GMP. */
void import_long(const Longs *longs, Element x, uint64_t *words, int64_t length);

/* GMP aborts when memory runs out, so this comes first: it fails unless `count` numbers of so many
 * bits can be held and multiplied. */
bool check_room(double count, double bits, Error *error);

/* Fails, saying what to install. */
bool refuse_without_gmp(const char *what, Error *error);
