/* A term of a recurrence with every digit. */
#include <math.h>
#include <stdlib.h>

#include "run/long/words.h"
#include "run/term/term.h"

typedef struct {
    Schoolbook book;
    Search *search;
} Exactly;

static Element *longs_of(Search *search, const int64_t *values)
{
    Element *elements = new_longs(&search->longs, search->recurrence.order);
    for (int64_t i = 0; i < search->recurrence.order; i++)
        set_long(elements[i], values[i]);
    return elements;
}

/* If the largest root is r, no term of x^m is over r^m (4 m)^order. So short numbers already tell
 * how long those of the last power must be. */
static bool square(Remainder *remainder)
{
    Schoolbook *book = (Schoolbook *)remainder;
    Search *search = ((Exactly *)remainder)->search;
    double order = (double)search->recurrence.order, m = (double)remainder->exponent;
    double bits = longest_bits(&search->longs, book->terms, search->recurrence.order);
    double least_final = (bits - order * log2(4 * m)) / m * (double)search->k / 2;
    if (!check_room(4 * order, fmax(2 * bits + 64 * order, least_final), search->error))
        return false;
    square_long_terms(book);
    return true;
}

static bool deliver(Search *search, Element sum)
{
    double bits = longest_bits(&search->longs, &sum, 1);
    if (!check_room(2, bits, search->error))
        return false;
    int64_t length = (int64_t)(bits + 1.01) / 64 + 1;
    uint64_t *words = malloc(length * sizeof *words);
    if (!words)
        return out_of_memory(search->error);
    export_long(&search->longs, sum, words, length);
    search->term->integer = (matpow_integers){1, needed_words(words, length), words};
    return true;
}

/* The last squaring would cost more than all the rest. In its place, x^(k/2) gives the terms from
 * a_(k - k/2) on, and is then applied to those. */
bool find_exact_term(Search *search)
{
    Longs *longs = &search->longs;
    open_longs(longs, &search->arena);
    shorten_recurrence(search);
    int64_t order = search->recurrence.order;
    Exactly exactly = {
        book_of_longs(longs, longs_of(search, search->recurrence.coefficients), order, square),
        search};
    Schoolbook *book = &exactly.book;
    if (!raise_x(&book->remainder, search->k / 2) ||
        !check_room(4.0 * (double)order, 2 * longest_bits(longs, book->terms, order),
                    search->error))
        return false;
    Element *initial = longs_of(search, search->recurrence.initial), sum = *new_longs(longs, 1);
    Element *half = book->spare, *later = book->spare + order;
    for (int64_t i = 0; i < order; i++) {
        set_long(half[i], 0);
        add_product(longs, longs->one, book->terms[i], half[i]);
    }
    for (int64_t i = 0; i < order; i++) {
        if (i > 0 || search->k % 2)
            schoolbook_times_x(&book->remainder);
        dot_product(book, book->terms, initial, later[i]);
    }
    dot_product(book, half, later, sum);
    search->term->products = book->remainder.products + 1;
    return deliver(search, sum);
}
