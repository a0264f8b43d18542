/* Schoolbook integers in decimal. */
#include "support/decimal.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/check.h"

enum { BASE = 1000000000 };

Decimal decimal_of(int64_t value)
{
    Decimal decimal = {};
    add_decimal(&decimal, value, &(Decimal){{1}});
    return decimal;
}

void add_decimal(Decimal *sum, int64_t factor, const Decimal *x)
{
    __int128 carry = 0;
    for (int i = 0; i < DECIMAL_GROUPS; i++) {
        carry += (__int128)factor * x->groups[i] + sum->groups[i];
        sum->groups[i] = (int32_t)((carry % BASE + BASE) % BASE);
        carry = (carry - sum->groups[i]) / BASE;
    }
    CHECK(sum->groups[DECIMAL_GROUPS - 4] % (BASE - 1) == 0);
}

char *spell_or_skip(const matpow_integers *integers, int64_t index)
{
    matpow_error error = {};
    char *text = matpow_spell_integer(integers, index, &error);
    if (!text && strstr(error.message, "GMP"))
        check_skip("GMP is not installed");
    CHECK_THAT(text, "%s", error.message);
    return text;
}

void need_gmp()
{
    free(spell_or_skip(&(matpow_integers){1, 2, (uint64_t[]){0, 1}}, 0));
}

void check_decimal(const Decimal *expected, const matpow_integers *integers, int64_t index)
{
    bool negative = expected->groups[DECIMAL_GROUPS - 1];
    Decimal size = {};
    add_decimal(&size, negative ? -1 : 1, expected);
    int top = DECIMAL_GROUPS - 1;
    while (top > 0 && !size.groups[top])
        top--;
    char text[9 * DECIMAL_GROUPS + 2], *end = text;
    for (int i = top; i >= 0; i--)
        end += sprintf(end, i < top ? "%09d" : negative ? "-%d" : "%d", size.groups[i]);
    char *found = spell_or_skip(integers, index);
    CHECK_THAT(strcmp(found, text) == 0, "value %ld is %s, not %s", index, found, text);
    free(found);
}
