/* Formulas over a, b and c, such as "min(c, a + b)". A formula is itself a small let-list, so that
 * its text reaches a compiler only as parsed operations. */
#pragma once

#include "base/error.h"
#include "stage/lets.h"

typedef struct {
    Lets lets;
    Val result;
} Formula;

/* Numbers, inf, a, b, c, + - * /, parentheses, and the functions in stage/value.c. */
bool parse_formula(Arena *arena, const char *text, Formula *formula, Error *error);

/* Whether it has an operation on variable 0, 1 or 2, or is that variable. */
bool formula_reads(const Formula *formula, int variable);

/* The operation, if the formula is one operation on a and b; else OP_COUNT. */
Op sole_operation(const Formula *formula);

/* About how many instructions it takes. */
int formula_cost(const Formula *formula);

/* The formula's value at a, b and c, which may be numbers or names in `lets`. */
Val apply_formula(Lets *lets, const Formula *formula, Val a, Val b, Val c);
