/* The initial terms may leave out the roots that grow: 1, 1, 1, ... obeys a_k = 3 a_(k-1) -
 * 2 a_(k-2). The shortest recurrence is guessed modulo a prime, by Berlekamp and Massey's
 * algorithm, and taken only if exact arithmetic confirms it. */
#include <string.h>

#include "run/arrays.h"
#include "run/long/words.h"
#include "run/term/term.h"

#define PRIME ((1ULL << 63) - 25)

static uint64_t add_times(uint64_t sum, uint64_t a, uint64_t b)
{
    return (uint64_t)(((TwoWords)a * b + sum) % PRIME);
}

static const uint64_t *first_residues(Search *search, int64_t count)
{
    const int64_t *coefficients = search->recurrence.coefficients;
    const int64_t *initial = search->recurrence.initial;
    int64_t order = search->recurrence.order;
    uint64_t *terms = NEW(&search->arena, uint64_t, count);
    for (int64_t k = 0; k < count; k++) {
        terms[k] = k < order ? residue(initial[k], PRIME) : 0;
        for (int64_t i = 0; i < order && k >= order; i++)
            terms[k] = add_times(terms[k], residue(coefficients[i], PRIME), terms[k - 1 - i]);
    }
    return terms;
}

/* Finds the shortest `rule`, with a 1 first, whose convolution with the terms vanishes from its
 * order on. Returns that order. */
static int64_t find_rule(Arena *arena, const uint64_t *terms, int64_t count, uint64_t *rule)
{
    uint64_t *earlier = NEW(arena, uint64_t, count + 1), *spare = NEW(arena, uint64_t, count + 1);
    uint64_t earlier_inverse = earlier[0] = rule[0] = 1;
    int64_t order = 0, earlier_order = 0, gap = 1;
    for (int64_t k = 0; k < count; k++, gap++) {
        uint64_t miss = 0;
        for (int64_t i = 0; i <= order; i++)
            miss = add_times(miss, rule[i], terms[k - i]);
        if (!miss)
            continue;
        memcpy(spare, rule, (order + 1) * sizeof *rule);
        uint64_t factor = PRIME - times_modulo(miss, earlier_inverse, PRIME);
        for (int64_t i = 0; i <= earlier_order; i++)
            rule[i + gap] = add_times(rule[i + gap], factor, earlier[i]);
        if (2 * order > k)
            continue;
        memcpy(earlier, spare, (order + 1) * sizeof *rule);
        earlier_order = order, earlier_inverse = inverse_modulo(miss, PRIME);
        order = k + 1 - order, gap = 0;
    }
    return order;
}

/* sum += sign (c_0 a_(k-1) + c_1 a_(k-2) + ...), where `term` is a_k. */
static void add_rule(Longs *longs, const int64_t *coefficients, int64_t order, int sign,
                     const Element *term, Element sum)
{
    Long factor = {};
    for (int64_t i = 0; i < order; i++) {
        factor.small = sign * coefficients[i];
        add_product(longs, (Element){.object = &factor}, term[-1 - i], sum);
    }
}

/* What the guess misses by obeys the given recurrence, so it vanishes if its first terms do. */
static bool holds_exactly(Search *search, const int64_t *guess, int64_t shorter)
{
    Longs *longs = &search->longs;
    int64_t order = search->recurrence.order, count = order + shorter;
    if (!check_room((double)count, 128.0 * (double)shorter, &(Error){}))
        return false;
    Element *terms = new_longs(longs, count), miss = *new_longs(longs, 1);
    for (int64_t k = 0; k < count; k++) {
        if (k < order)
            set_long(terms[k], ((const int64_t *)search->recurrence.initial)[k]);
        else
            add_rule(longs, search->recurrence.coefficients, order, 1, &terms[k], terms[k]);
        if (k < shorter)
            continue;
        add_product(longs, longs->one, terms[k], miss);
        add_rule(longs, guess, shorter, -1, &terms[k], miss);
        if (long_of(miss)->is_long || long_of(miss)->small)
            return false;
    }
    return true;
}

/* It costs as much as a few products of short numbers, so it is not tried for an early term. */
void shorten_recurrence(Search *search)
{
    int64_t order = search->recurrence.order;
    if (search->k / 16 < (uint64_t)order && search->longs.gmp)
        return;
    uint64_t *rule = NEW(&search->arena, uint64_t, 2 * order + 1);
    int64_t shorter = find_rule(&search->arena, first_residues(search, 2 * order), 2 * order, rule);
    shorter += shorter == 0;
    int64_t *guess = NEW(&search->arena, int64_t, shorter);
    for (int64_t i = 0; i < shorter; i++)
        guess[i] = rule[i + 1] > PRIME / 2 ? (int64_t)(PRIME - rule[i + 1]) : -(int64_t)rule[i + 1];
    if (shorter < order && holds_exactly(search, guess, shorter))
        search->recurrence.order = shorter, search->recurrence.coefficients = guess;
}
