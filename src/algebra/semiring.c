/* The table of semirings. A new row gets every kernel on every device. */
#include "algebra/semiring.h"

#include <string.h>

#include "algebra/laws.h"
#include "base/integers.h"
#include "base/text.h"

typedef struct {
    const char *name, *zero, *one, *add, *multiply;
    const char *star; /* where it is not `one`, as it is in every selective semiring */
    const char *step; /* where one operation does both */
    Qualities is;
    bool non_negative;
} Row;

static const Row rows[] = {
    {"real", "0", "1", "a + b", "a * b", "1 / (1 - a)", "fma(a, b, c)", {.arithmetic = true}},
    {"min-plus", "inf", "0", "min(a, b)", "a + b", .is = {.selective = true, .tropical = true}},
    {"max-plus", "-inf", "0", "max(a, b)", "a + b", .is.selective = true},
    {"max-times", "0", "1", "max(a, b)", "a * b", .is.selective = true, .non_negative = true},
    {"max-min", "-inf", "inf", "max(a, b)", "min(a, b)", .is.selective = true},
    {"bool", "0", "1", "max(a, b)", "min(a, b)", .is = {.selective = true, .boolean = true}},
    {"log", "-inf", "0", "logaddexp(a, b)", "a + b", "-log(-expm1(a))"},
};

static const Row residues = {"modular", "0", "1", "a + b", "a * b", .step = "fma(a, b, c)"};

Scalar compute_formula(const Semiring *semiring, const Formula *formula, Scalar a, Scalar b,
                       Scalar c)
{
    Lets numbers = semiring_lets(nullptr, semiring, semiring->modulus ? MATPOW_I64 : MATPOW_F64);
    return apply_formula(&numbers, formula, known(a), known(b), known(c)).number;
}

static bool parse_constant(Arena *arena, const char *text, double *constant, Error *error)
{
    Formula formula;
    if (!parse_formula(arena, text, &formula, error))
        return false;
    *constant = (double)formula.result.number;
    return is_known(formula.result) ||
           fail(error, MATPOW_USAGE, "zero and one are numbers; found '%s'", text);
}

static bool parse_operation(Arena *arena, const char *text, Formula *formula, Error *error)
{
    return parse_formula(arena, text, formula, error) &&
           (!formula_reads(formula, 2) ||
            fail(error, MATPOW_USAGE, "add and mul are formulas of a and b; found '%s'", text));
}

/* A formula's first three lets are a, b and c, so mul(a, b) is extended in place. */
static bool parse_step(Arena *arena, const Row *row, Semiring *semiring, Error *error)
{
    Formula *step = &semiring->step;
    const Val c = {2};
    if (!parse_formula(arena, row->step ? row->step : row->multiply, step, error))
        return false;
    if (!row->step)
        step->result = apply_formula(&step->lets, &semiring->add, c, step->result, known(0));
    semiring->cost = formula_cost(step);
    return true;
}

static bool parse_star(Arena *arena, const Row *row, Semiring *semiring, Error *error)
{
    if (!row->star && !semiring->is.selective)
        return true;
    Formula *star = NEW(arena, Formula, 1);
    semiring->star = star;
    return parse_formula(arena, row->star ? row->star : row->one, star, error);
}

static Semiring *parse_row(Arena *arena, const Row *row, Error *error)
{
    Semiring *semiring = NEW(arena, Semiring, 1);
    *semiring = (Semiring){row->name, .least = row->non_negative || row->is.boolean ? 0 : -DBL_MAX,
                           .most = row->is.boolean ? 0 : DBL_MAX, .is = row->is};
    bool parsed = parse_constant(arena, row->zero, &semiring->zero, error) &&
                  parse_constant(arena, row->one, &semiring->one, error) &&
                  parse_operation(arena, row->add, &semiring->add, error) &&
                  parse_operation(arena, row->multiply, &semiring->multiply, error) &&
                  parse_step(arena, row, semiring, error) &&
                  parse_star(arena, row, semiring, error);
    return parsed ? semiring : nullptr;
}

/* A lazy sum is kept under a multiple of the modulus near 2^63, so it has that much room to grow.
 * See kernels/modular.h. */
static const Semiring *residues_of(Arena *arena, uint64_t modulus, Error *error)
{
    enum { LONGEST_SPAN = 1 << 20 };
    Semiring *semiring = parse_row(arena, &residues, error);
    semiring->modulus = modulus;
    semiring->one = modulus > 1;
    semiring->cost = modulus > NARROW_MODULI ? 60 : 2;
    if (modulus > NARROW_MODULI)
        return semiring;
    uint64_t room = NARROW_MODULI / modulus * modulus << 32;
    semiring->span = (int)smaller(LONGEST_SPAN, (int64_t)(room / (modulus * modulus + 1)));
    parse_formula(arena, "gather(a, b, c)", &semiring->lazy_step, error);
    parse_formula(arena, "reduce(a)", &semiring->close, error);
    return semiring;
}

/* Takes "key = formula" into the row. */
static bool take_clause(Arena *arena, const char *clause, int length, Row *row, Error *error)
{
    const struct {
        const char *key, **formula;
    } keys[] = {
        {"zero", &row->zero}, {"one", &row->one}, {"add", &row->add}, {"mul", &row->multiply}};
    const char *end = clause + length, *equals = clause + strcspn(clause, "=");
    for (int i = 0; i < LENGTH(keys) && equals < end; i++) {
        size_t letters = strlen(keys[i].key);
        if (strncmp(clause, keys[i].key, letters) != 0 || *keys[i].formula ||
            clause + letters + strspn(clause + letters, " \t") != equals)
            continue;
        *keys[i].formula = format_text(arena, "%.*s", (int)(end - equals - 1), equals + 1);
        return true;
    }
    return fail(error, MATPOW_USAGE,
                "a semiring gives each of zero=, one=, add= and mul= once; found '%.*s'", length,
                clause);
}

static const Semiring *users_own(Arena *arena, const char *text, Error *error)
{
    enum { LONGEST = 1000 };
    Row row = {"custom"};
    if (strlen(text) > LONGEST)
        return error_set(error, MATPOW_USAGE, "a semiring has at most %d letters", LONGEST),
               nullptr;
    while (*(text += strspn(text, "; \t\r\n"))) {
        int length = (int)strcspn(text, ";\r\n");
        if (!take_clause(arena, text, length, &row, error))
            return nullptr;
        text += length;
    }
    if (!row.zero || !row.one || !row.add || !row.multiply)
        return error_set(error, MATPOW_USAGE, "a semiring needs zero=, one=, add= and mul="),
               nullptr;
    Semiring *semiring = parse_row(arena, &row, error);
    return semiring && learn_from_laws(semiring, error) && parse_star(arena, &row, semiring, error)
               ? semiring
               : nullptr;
}

static const Semiring *named(Arena *arena, const char *name, Error *error)
{
    for (int i = 0; i < LENGTH(rows); i++)
        if (!name || strcmp(name, rows[i].name) == 0)
            return parse_row(arena, &rows[i], error);
    Text names = {arena};
    for (int i = 0; i < LENGTH(rows); i++)
        text_add(&names, "%s, ", rows[i].name);
    error_set(error, MATPOW_USAGE,
              "no semiring is called '%s'; there are %sand formulas such as "
              "'zero=0; one=inf; add=max(a,b); mul=min(a,b)'",
              name, names.chars);
    return nullptr;
}

const Semiring *find_semiring(Arena *arena, const char *name, uint64_t modulus, Error *error)
{
    const Semiring *semiring =
        name && strchr(name, '=') ? users_own(arena, name, error) : named(arena, name, error);
    if (!semiring || !modulus)
        return semiring;
    if (semiring->is.arithmetic && modulus <= INT64_MAX)
        return residues_of(arena, modulus, error);
    error_set(error, MATPOW_USAGE, "a modulus is below 2^63, and goes with the real semiring");
    return nullptr;
}
