/* Parsing and applying formulas. */
#include "stage/formula.h"

#include <math.h>
#include <string.h>

enum { VARIABLES = 3, MOST_LETS = 64, MOST_DEPTH = 32 };

typedef struct {
    const char *next;
    Lets *lets;
    int depth;
    const char *expected; /* set at the first mistake */
    const char *mistake;
} Parser;

static Val parse_sum(Parser *parser);

static Val reject(Parser *parser, const char *expected)
{
    if (!parser->expected) {
        parser->expected = expected;
        parser->mistake = parser->next;
    }
    parser->next = "";
    return known(0);
}

static bool accept(Parser *parser, const char *token)
{
    parser->next += strspn(parser->next, " \t");
    if (strncmp(parser->next, token, strlen(token)) != 0)
        return false;
    parser->next += strlen(token);
    return true;
}

static void expect(Parser *parser, const char *token)
{
    if (!accept(parser, token))
        reject(parser, token);
}

static int take_digits(Parser *parser, Scalar *number)
{
    int count = 0;
    for (; *parser->next >= '0' && *parser->next <= '9'; count++)
        *number = 10 * *number + (*parser->next++ - '0');
    return count;
}

/* Read by hand: strtod would obey the caller's locale. */
static Val parse_number(Parser *parser)
{
    Scalar digits = 0, exponent = 0;
    int whole = take_digits(parser, &digits);
    int decimals = accept(parser, ".") ? take_digits(parser, &digits) : 0;
    if (whole + decimals == 0)
        return reject(parser, "a, b, a number or a function");
    if (accept(parser, "e")) {
        bool negative = !accept(parser, "+") && accept(parser, "-");
        if (!take_digits(parser, &exponent))
            return reject(parser, "an exponent");
        exponent = negative ? -exponent : exponent;
    }
    return known((double)(digits * powl(10, exponent - decimals)));
}

static Val parse_call(Parser *parser, Op op)
{
    Val operands[MOST_OPERANDS] = {known(0), known(0), known(0)};
    for (int i = 0; i < op_facts(op)->arity; i++) {
        expect(parser, i ? "," : "(");
        operands[i] = parse_sum(parser);
    }
    expect(parser, ")");
    return stage_op(parser->lets, op, operands[0], operands[1], operands[2]);
}

static Val parse_atom(Parser *parser)
{
    for (Op op = OP_ADD; op < OP_COUNT; op++)
        if (!op_facts(op)->infix && accept(parser, op_facts(op)->name))
            return parse_call(parser, op);
    for (int i = 0; i < VARIABLES; i++)
        if (accept(parser, parser->lets->items[i].name))
            return (Val){i};
    if (accept(parser, "infinity") || accept(parser, "inf"))
        return known(INFINITY);
    if (!accept(parser, "("))
        return parse_number(parser);
    Val inner = parse_sum(parser);
    expect(parser, ")");
    return inner;
}

static Val parse_product(Parser *parser)
{
    Val product = parse_atom(parser);
    for (bool times; (times = accept(parser, "*")) || accept(parser, "/");)
        product = stage_binary(parser->lets, times ? OP_MULTIPLY : OP_DIVIDE, product,
                               parse_atom(parser));
    return product;
}

static Val parse_sum(Parser *parser)
{
    if (++parser->depth > MOST_DEPTH)
        return reject(parser, "less nesting");
    Val sum = accept(parser, "-")
                  ? stage_binary(parser->lets, OP_SUBTRACT, known(0), parse_product(parser))
                  : parse_product(parser);
    for (bool plus; (plus = accept(parser, "+")) || accept(parser, "-");)
        sum = stage_binary(parser->lets, plus ? OP_ADD : OP_SUBTRACT, sum, parse_product(parser));
    parser->depth--;
    return sum;
}

bool parse_formula(Arena *arena, const char *text, Formula *formula, Error *error)
{
    static const char *const variables[VARIABLES] = {"a", "b", "c"};
    formula->lets = (Lets){arena, {MATPOW_F64}};
    for (int i = 0; i < VARIABLES; i++)
        stage_input(&formula->lets, variables[i]);
    Parser parser = {text, &formula->lets};
    formula->result = parse_sum(&parser);
    if (*parser.next)
        reject(&parser, "an operator");
    if (formula->lets.count > MOST_LETS)
        reject(&parser, "fewer operations");
    return !parser.expected || fail(error, MATPOW_USAGE, "formula '%s': expected %s at '%s'", text,
                                    parser.expected, parser.mistake);
}

bool formula_reads(const Formula *formula, int variable)
{
    bool reads = formula->result.let == variable;
    for (int i = VARIABLES; i < formula->lets.count; i++)
        for (int j = 0; j < MOST_OPERANDS; j++)
            reads |= formula->lets.items[i].operands[j].let == variable;
    return reads;
}

int formula_cost(const Formula *formula)
{
    int cost = 0;
    for (int i = VARIABLES; i < formula->lets.count; i++)
        cost += 1 + op_facts(formula->lets.items[i].op)->extra;
    return cost;
}

static Val substitute(const Val *values, Val value)
{
    return is_known(value) ? value : values[value.let];
}

Val apply_formula(Lets *lets, const Formula *formula, Val a, Val b, Val c)
{
    Val values[MOST_LETS];
    values[0] = a, values[1] = b, values[2] = c;
    for (int i = VARIABLES; i < formula->lets.count; i++) {
        const Let *let = &formula->lets.items[i];
        values[i] =
            stage_op(lets, let->op, substitute(values, let->operands[0]),
                     substitute(values, let->operands[1]), substitute(values, let->operands[2]));
    }
    return substitute(values, formula->result);
}

/* A formula's first three lets are its variables. */
Op sole_operation(const Formula *formula)
{
    if (formula->result.let != 3)
        return OP_COUNT;
    const Let *let = &formula->lets.items[3];
    return let->operands[0].let + let->operands[1].let == 1 && op_facts(let->op)->arity == 2
               ? let->op
               : OP_COUNT;
}
