/* Powering, for any monoid: numbers, matrices of numbers or of names, or bare exponents. */
#pragma once

#include <stdint.h>

/* An instance embeds this as its first member. */
typedef struct Monoid Monoid;
struct Monoid {
    void *(*one)(Monoid *monoid);
    void *(*multiply)(Monoid *monoid, void *a, void *b);
    bool keep_base; /* multiply only by x itself, where memory has no room for another factor */
};

void *power(Monoid *monoid, void *x, uint64_t k);
