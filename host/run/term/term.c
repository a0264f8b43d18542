/* From a recurrence to the arithmetic that suits it. */
#include "run/term/term.h"

#include <math.h>
#include <stdlib.h>

#include "run/arrays.h"

/* Residues need transforms of twice this length. */
enum { HIGHEST_ORDER = 1 << 20 };

static bool check_recurrence(const matpow_recurrence *recurrence, Error *error)
{
    if (recurrence->order < 1 || recurrence->order > HIGHEST_ORDER || !recurrence->coefficients ||
        !recurrence->initial)
        return fail(error, MATPOW_USAGE,
                    "a recurrence has from 1 to %d coefficients, and as many initial terms",
                    HIGHEST_ORDER);
    if (recurrence->type == MATPOW_I64)
        return recurrence->modulus <= INT64_MAX ||
               fail(error, MATPOW_USAGE, "a modulus is below 2^63");
    if (recurrence->type != MATPOW_F64 || recurrence->modulus)
        return fail(error, MATPOW_USAGE, "a recurrence is of integers, or of f64 with no modulus");
    const double *coefficients = recurrence->coefficients, *initial = recurrence->initial;
    for (int64_t i = 0; i < recurrence->order; i++)
        if (!isfinite(coefficients[i]) || !isfinite(initial[i]))
            return fail(error, MATPOW_BAD_INPUT, "%s %lld is not finite",
                        isfinite(initial[i]) ? "coefficient" : "initial term", (long long)i + 1);
    return true;
}

static bool deliver_word(Search *search, uint64_t word)
{
    search->term->integer = (matpow_integers){1, 1, malloc(sizeof word)};
    if (!search->term->integer.words)
        return out_of_memory(search->error);
    *search->term->integer.words = word;
    return true;
}

static bool find_term(Search *search)
{
    if (setjmp(search->arena.escape))
        return out_of_memory(search->error);
    const matpow_recurrence *recurrence = &search->recurrence;
    bool given = search->k < (uint64_t)recurrence->order;
    if (recurrence->type == MATPOW_F64 && given)
        return search->term->real = ((const double *)recurrence->initial)[search->k], true;
    if (recurrence->type == MATPOW_F64)
        return find_real_term(search);
    if (given)
        return deliver_word(search, residue(((const int64_t *)recurrence->initial)[search->k],
                                            recurrence->modulus));
    return recurrence->modulus ? deliver_word(search, find_modular_term(search))
                               : find_exact_term(search);
}

bool matpow_find_term(const matpow_recurrence *recurrence, uint64_t k, matpow_term *term,
                      matpow_error *error)
{
    *term = (matpow_term){};
    Search search = {*recurrence, k, term, error};
    bool found = check_recurrence(recurrence, error) && find_term(&search);
    close_longs(&search.longs);
    close_reals(&search.reals);
    arena_free(&search.arena);
    return found;
}
