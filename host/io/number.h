/* Numbers to and from text: exact, fast, and blind to the locale. */
#pragma once

#include <float.h>

#include "io/span.h"

static_assert(LDBL_MANT_DIG >= 64 && LDBL_MAX_10_EXP > 400, "long double must be the wider type");

enum {
    LONGEST_NUMBER = 1100, /* digits read; the exact expansion of any double has fewer */
    NUMBER_ROOM = 48       /* bytes that printing one number may touch */
};

#define EXACT_LIMIT 0x1p53 /* from here on, a double may stand for more than one integer */

typedef struct {
    double value;
    bool integer; /* written as one, with nothing but a sign and digits */
    char mark;    /* its decimal point or comma, or 0 */
    int rest;     /* what the value lacks of an integer of up to 19 digits */
} Number;

/* Reads a finite decimal or percentage from the front of the text and returns where it ends, or
 * null. `mark` is accepted as well as a point. */
const char *number_scan(Span text, char mark, Number *number);

/* The whole text as a decimal with a point or a comma, a percentage, or a fraction such as 1/3. */
bool number_parse(Span text, Number *number);
bool is_number(Span text);

/* The whole text as digits, or -1. Values stop growing at INT64_MAX. */
int64_t number_count(Span text);

/* These return the end of what they wrote, and add no terminator. A finite float is given digits
 * enough to read back to the same bits. */
char *print_integer(char *out, int64_t value);
char *print_double(char *out, double value);
char *print_float(char *out, float value);

/* Within two roundings, for exponents up to WIDEST_POWER. */
enum { WIDEST_POWER = 363 };
long double power_of_ten(int exponent);

static inline long double times_ten_to(long double value, int exponent)
{
    return exponent < 0 ? value / power_of_ten(-exponent) : value * power_of_ten(exponent);
}
