/* K and the modulus, read exactly. */
#include "cli/request.h"

#include <stdckdint.h>

/* Wide enough for the 2^64 of 2^64-1, and for a sign. */
typedef __int128 Wide;

static bool skip(const char **at, const char *prefix)
{
    bool found = span_starts(span_of(*at), prefix);
    *at += found ? strlen(prefix) : 0;
    return found;
}

static bool take_digits(const char **at, Wide *value)
{
    const char *start = *at;
    for (*value = 0; is_digit(**at) && *value <= UINT64_MAX; ++*at)
        *value = *value * 10 + (**at - '0');
    return *at > start && *value <= UINT64_MAX;
}

/* The "61-1" of 2^61-1. Only a power has an offset, because 9-5 may have been meant as a range. */
static bool take_power(const char **at, Wide base, Wide *value)
{
    enum { ENOUGH_TO_OVERFLOW = 66 };
    Wide times, offset = 0;
    if (!take_digits(at, &times))
        return false;
    for (int i = 0; i < times && i < ENOUGH_TO_OVERFLOW; i++)
        if (ckd_mul(value, *value, base) || *value > 2 * (Wide)UINT64_MAX)
            return false;
    int sign = skip(at, "+") ? 1 : skip(at, "-") ? -1 : 0;
    if (sign && !take_digits(at, &offset))
        return false;
    *value += sign * offset;
    return *value >= 0 && *value <= UINT64_MAX;
}

static bool take_whole(const char **at, Wide *value)
{
    if (!take_digits(at, value))
        return false;
    if (skip(at, "e+") || skip(at, "e") || skip(at, "E+") || skip(at, "E"))
        return take_power(at, 10, value);
    if (!skip(at, "^"))
        return true;
    Wide base = *value;
    *value = 1;
    return take_power(at, base, value);
}

/* A minus sign goes only with the whole: -2^3+1 could be read as -7 or as -9. */
static bool take_signed(const char **at, Wide *value)
{
    bool negative = skip(at, "-");
    const char *start = *at;
    if (!take_whole(at, value))
        return false;
    *value = negative ? -*value : *value;
    return !negative || start + strcspn(start, "+-") >= *at;
}

/* It ascends, or else goes from 0 further into the negative, as -1..-5 does. */
static bool take_range(const char **at, Wide *first, Wide *last)
{
    if (!take_signed(at, first))
        return false;
    *last = *first;
    return !skip(at, "..") || (take_signed(at, last) && (*first <= *last || *last < 0));
}

static bool add_range(Wide first, Wide last, Request *request, Error *error)
{
    int step = first <= last ? 1 : -1;
    if ((last - first) * step >= MATPOW_MOST_EXPONENTS - request->exponent_count)
        return fail(error, MATPOW_USAGE, "K may list at most %d powers", MATPOW_MOST_EXPONENTS);
    for (Wide k = first; k != last + step; k += step)
        request->exponents[request->exponent_count++] = (uint64_t)(k < 0 ? -k : k);
    return true;
}

bool parse_exponents(const char *text, Request *request, Error *error)
{
    const char *at = request->exponent_text = text;
    bool positive = false;
    do {
        Wide first, last;
        if (!take_range(&at, &first, &last) || (*at && *at != ','))
            return fail(error, MATPOW_USAGE,
                        "K must be a whole number below 2^64, such as 50, 1e18 or 2^40%s; "
                        "found '%s'",
                        request->command == POWER ? ", or a list such as 1,5,10 or 1..20" : "",
                        text);
        positive |= first > 0 || last > 0;
        request->inverse |= first < 0 || last < 0;
        if (request->inverse && request->command != POWER)
            return fail(error, MATPOW_USAGE, "only power takes a negative K; found '%s'", text);
        if (request->inverse && positive)
            return fail(error, MATPOW_USAGE,
                        "K cannot list both negative and positive powers; found '%s'", text);
        if (!add_range(first, last, request, error))
            return false;
    } while (*at++ == ',');
    return true;
}

bool parse_modulus(const char *text, uint64_t *modulus, Error *error)
{
    const char *at = text;
    Wide value;
    if (!take_whole(&at, &value) || *at || value < 1 || value > INT64_MAX)
        return fail(error, MATPOW_USAGE,
                    "--mod takes a whole number from 1 to 2^63-1, such as 998244353, 1e9+7 or "
                    "2^61-1; found '%s'",
                    text);
    *modulus = (uint64_t)value;
    return true;
}
