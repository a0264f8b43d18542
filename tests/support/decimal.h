/* Schoolbook integers in decimal, as an oracle that shares nothing with the library or with GMP. */
#pragma once

#include "matpow.h"

enum { DECIMAL_GROUPS = 40 };

/* Groups of nine digits, least significant first, in ten's complement. Zeroed, it is 0. */
typedef struct {
    int32_t groups[DECIMAL_GROUPS];
} Decimal;

Decimal decimal_of(int64_t value);

/* sum += factor x. Fails the test if that comes near the top group. */
void add_decimal(Decimal *sum, int64_t factor, const Decimal *x);

/* The library's spelling, for free(). Skips the test if that needs GMP and there is none. */
char *spell_or_skip(const matpow_integers *integers, int64_t index);

void need_gmp(); /* or the test is skipped */

/* Fails the test unless the library spells this integer as the decimal. */
void check_decimal(const Decimal *expected, const matpow_integers *integers, int64_t index);
