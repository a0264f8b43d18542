/* Spelling a let-list as statements of C. */
#include "stage/print.h"

#include <math.h>

/* Hexadecimal with a whole mantissa is exact, and has no radix point for a locale to change. */
const char *spell_number(Arena *arena, Type type, Scalar scalar)
{
    if (type == MATPOW_I64)
        return format_text(arena, "%lluull", (unsigned long long)scalar);
    double number = type == MATPOW_F32 ? (float)scalar : (double)scalar;
    if (isnan(number))
        return "(INFINITE - INFINITE)";
    if (isinf(number))
        return number > 0 ? "INFINITE" : "-INFINITE";
    const char *suffix = type == MATPOW_F32 ? "f" : "";
    if (number == trunc(number) && fabs(number) < 0x1p53)
        return format_text(arena, "%lld.0%s", (long long)number, suffix);
    int exponent;
    long long mantissa = (long long)ldexp(frexp(fabs(number), &exponent), 53);
    int zeros = __builtin_ctzll(mantissa);
    return format_text(arena, "%s0x%llxp%d%s", number < 0 ? "-" : "", mantissa >> zeros,
                       exponent - 53 + zeros, suffix);
}

const char *spell_value(const Lets *lets, Val value)
{
    if (is_known(value))
        return spell_number(lets->arena, lets->domain.type, value.number);
    const char *name = lets->items[value.let].name;
    return name ? name : format_text(lets->arena, "t%d", value.let - lets->input_count);
}

static void print_expression(Text *text, const Lets *lets, const Let *let)
{
    const OpFacts *facts = op_facts(let->op);
    if (facts->infix && !lets->domain.modulus) {
        text_add(text, "%s %s %s", spell_value(lets, let->operands[0]), facts->infix,
                 spell_value(lets, let->operands[1]));
        return;
    }
    text_add(text, "%s", facts->name);
    for (int i = 0; i < facts->arity; i++)
        text_add(text, "%s%s", i ? ", " : "(", spell_value(lets, let->operands[i]));
    text_add(text, ")");
}

void print_lets(Text *text, const Lets *lets, int first, int end, const char *type_name)
{
    for (int i = first; i < end; i++) {
        if (lets->items[i].op == OP_INPUT)
            continue;
        text_add(text, "    const %s %s = ", type_name, spell_value(lets, (Val){i}));
        print_expression(text, lets, &lets->items[i]);
        text_add(text, ";\n");
    }
}
