/* The laws of a semiring, tried on samples. */
#pragma once

#include "algebra/semiring.h"

/* Narrows the semiring's range to the samples on which zero and one behave, as max with a zero of 0
 * does only from 0 up, and finds whether it is selective. Fails with a counterexample if a law is
 * broken within that range. */
bool learn_from_laws(Semiring *semiring, Error *error);
