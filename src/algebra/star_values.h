/* Values under a semiring whose star is known. The same code closes a matrix of numbers, and writes
 * a program on names. */
#pragma once

#include "algebra/star.h"
#include "algebra/values.h"

typedef struct {
    Kleene kleene;
    Lets *lets;
    const Semiring *semiring;
} StarValues;

StarValues star_values_under(Lets *lets, const Semiring *semiring);

/* The operation, if the formula is one operation on a and b; else OP_COUNT. */
Op sole_operation(const Formula *formula);
