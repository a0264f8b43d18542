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
