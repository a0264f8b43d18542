/* The rests of an array, and values from text. */
#include "io/value.h"

#include <math.h>
#include <stdlib.h>

#include "io/allocate.h"

bool rests_begin(Rests *rests, bool imaginary, Error *error)
{
    free(rests->data);
    rests->imaginary = imaginary;
    return (rests->data = io_allocate(rests->room, sizeof *rests->data, error));
}

void rests_free(Rests *rests)
{
    free(rests->data);
    rests->data = nullptr;
    rests->imaginary = false;
}

static Span without_sign(Span text)
{
    text.at += span_starts(text, "-") || span_starts(text, "+");
    return text;
}

/* It keeps its sign, which the library then takes care of. */
static bool parse_residue(Span text, uint64_t modulus, Literal *literal)
{
    Span digits = without_sign(text);
    if (!modulus || number_count(digits) < 0)
        return false;
    uint64_t residue = 0;
    for (; digits.at < digits.end; digits.at++)
        residue = ((unsigned __int128)residue * 10 + (*digits.at - '0')) % modulus;
    *literal = (Literal){{*text.at == '-' ? -(long double)residue : residue}, .integer = true};
    return true;
}

static bool parse_infinity(Span text, Literal *literal)
{
    *literal = (Literal){{span_starts(text, "-") ? -INFINITY : INFINITY}};
    return span_is(without_sign(text), "inf|infinity|\u221e");
}

/* numpy.savetxt puts it in brackets. A lone i or j is a name. */
static bool parse_complex(Span text, Literal *literal)
{
    if (span_starts(text, "(") && text.end[-1] == ')')
        text = (Span){text.at + 1, text.end - 1};
    if (span_size(text) < 2 || !span_is((Span){text.end - 1, text.end}, "i|j"))
        return false;
    text.end--;
    Number real = {}, imaginary;
    const char *end = number_scan(text, ',', &imaginary);
    if (end && end < text.end && (*end == '+' || *end == '-')) {
        real = imaginary;
        end = number_scan((Span){end, text.end}, ',', &imaginary);
    }
    if (end != text.end)
        return false;
    *literal = (Literal){{real.value, imaginary.value},
                         .imaginary = true,
                         .mark = real.mark ? real.mark : imaginary.mark};
    return true;
}

bool literal_parse(Span text, uint64_t modulus, Literal *literal)
{
    Number number;
    if (!number_parse(text, &number) || (modulus && number.integer && fabs(number.value) >= 0x1p63))
        return parse_residue(text, modulus, literal) || parse_infinity(text, literal) ||
               parse_complex(text, literal);
    literal->value.real = number.rest ? (long double)number.value + number.rest : number.value;
    literal->value.imaginary = 0;
    literal->integer = number.integer;
    literal->imaginary = false;
    literal->mark = number.mark;
    return true;
}

bool is_literal(Span text)
{
    Literal literal;
    return literal_parse(text, 1, &literal);
}
