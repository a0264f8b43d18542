/* Text to numbers. Long double settles nearly every rounding, several times as fast as strtod,
 * which settles the rest. */
#include <math.h>
#include <stdlib.h>

#include "io/number.h"

/* digits x 10^exponent */
typedef struct {
    Span text; /* the digits, and any mark among them */
    uint64_t digits;
    bool overflowed;
    int64_t exponent;
} Decimal;

long double power_of_ten(int exponent)
{
    static const long double exact[] = {1e0L,  1e1L,  1e2L,  1e3L,  1e4L,  1e5L,  1e6L,
                                        1e7L,  1e8L,  1e9L,  1e10L, 1e11L, 1e12L, 1e13L,
                                        1e14L, 1e15L, 1e16L, 1e17L, 1e18L, 1e19L, 1e20L,
                                        1e21L, 1e22L, 1e23L, 1e24L, 1e25L, 1e26L, 1e27L};
    static const long double strides[] = {1e0L,   1e28L,  1e56L,  1e84L,  1e112L, 1e140L, 1e168L,
                                          1e196L, 1e224L, 1e252L, 1e280L, 1e308L, 1e336L};
    return exact[exponent % LENGTH(exact)] * strides[exponent / LENGTH(exact)];
}

static bool take(Span *text, char wanted)
{
    bool found = text->at < text->end && *text->at == wanted;
    text->at += found;
    return found;
}

static bool take_minus(Span *text)
{
    return !take(text, '+') && take(text, '-');
}

static inline int64_t take_digits(Span *text, Decimal *decimal)
{
    const char *start = text->at;
    for (; text->at < text->end && is_digit(*text->at); text->at++) {
        decimal->overflowed |= decimal->digits >= 1000000000000000000;
        decimal->digits = decimal->digits * 10 + (*text->at - '0');
    }
    return text->at - start;
}

static bool take_exponent(Span *text, Decimal *decimal)
{
    enum { BEYOND_ANY_DOUBLE = 100000 };
    if (!take(text, 'e') && !take(text, 'E'))
        return true;
    bool negative = take_minus(text);
    Decimal power = {};
    if (!take_digits(text, &power))
        return false;
    bool huge = power.overflowed || power.digits > BEYOND_ANY_DOUBLE;
    decimal->exponent += (negative ? -1 : 1) * (huge ? BEYOND_ANY_DOUBLE : (int64_t)power.digits);
    return true;
}

/* With the mark left out, strtod reads the same in every locale. */
static double round_slowly(Span digits, int64_t exponent)
{
    char text[LONGEST_NUMBER + NUMBER_ROOM + 2], *out = text;
    for (const char *at = digits.at; at < digits.end; at++)
        if (is_digit(*at))
            *out++ = *at;
    *out++ = 'e';
    *print_integer(out, exponent) = '\0';
    return strtod(text, nullptr);
}

static double round_decimal(Decimal decimal)
{
    if (!decimal.overflowed && decimal.exponent == 0)
        return (double)decimal.digits;
    if (!decimal.overflowed && llabs(decimal.exponent) <= WIDEST_POWER) {
        long double wide = times_ten_to(decimal.digits, decimal.exponent);
        long double doubt = wide * 0x1p-61L; /* more than its three roundings */
        if ((double)(wide - doubt) == (double)(wide + doubt))
            return (double)wide;
    }
    return round_slowly(decimal.text, decimal.exponent);
}

const char *number_scan(Span text, char mark, Number *number)
{
    bool negative = take_minus(&text);
    Decimal decimal = {.text = text};
    int64_t count = take_digits(&text, &decimal);
    const char *integer_end = text.at;
    number->mark = take(&text, '.') ? '.' : take(&text, mark) ? mark : 0;
    if (number->mark)
        decimal.exponent = -take_digits(&text, &decimal);
    count -= decimal.exponent;
    decimal.text.end = text.at;
    if (count == 0 || count > LONGEST_NUMBER || (number->mark == ',' && decimal.exponent == 0) ||
        !take_exponent(&text, &decimal))
        return nullptr;
    if (take(&text, '%'))
        decimal.exponent -= 2;
    double size = round_decimal(decimal);
    number->value = negative ? -size : size;
    number->integer = text.at == integer_end;
    number->rest = 0;
    if (size >= EXACT_LIMIT && number->integer && !decimal.overflowed)
        number->rest = (negative ? -1 : 1) * (int)(int64_t)(decimal.digits - (uint64_t)size);
    return isfinite(size) ? text.at : nullptr;
}

/* French and German spreadsheets put a space, often a no-break one, before the sign. */
static bool parse_spaced_percentage(Span digits, Number *number)
{
    char text[64];
    if (span_size(digits) >= LENGTH(text))
        return false;
    char *end = mempcpy(text, digits.at, span_size(digits));
    *end++ = '%';
    return number_scan((Span){text, end}, ',', number) == end;
}

bool number_parse(Span text, Number *number)
{
    Span rest = {number_scan(text, ',', number), text.end};
    if (!rest.at || rest.at == rest.end)
        return rest.at;
    if (span_is(rest, " %|\u00a0%|\u202f%"))
        return parse_spaced_percentage((Span){text.at, rest.at}, number);
    Number divisor = {};
    if (!number->integer || !take(&rest, '/') || number_scan(rest, '.', &divisor) != rest.end ||
        !divisor.integer || divisor.value <= 0)
        return false;
    *number = (Number){.value = number->value / divisor.value};
    return true;
}

bool is_number(Span text)
{
    Number number;
    return number_parse(text, &number);
}

int64_t number_count(Span text)
{
    Decimal decimal = {};
    if (!take_digits(&text, &decimal) || text.at != text.end)
        return -1;
    return decimal.overflowed || decimal.digits > INT64_MAX ? INT64_MAX : (int64_t)decimal.digits;
}
