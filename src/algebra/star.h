/* The closure I + A + A^2 + ... of a square matrix, by Gauss and Jordan's elimination, which is
 * also Kleene's and Floyd and Warshall's. Nothing here knows what an element is: a number, a name,
 * a block of a larger matrix or a regular expression. Multiplication need not commute. */
#pragma once

#include "algebra/matrix.h"

/* An instance embeds this as its first member. Its sums are never lazy. */
typedef struct Kleene Kleene;
struct Kleene {
    Algebra algebra;
    Element (*multiply)(Kleene *kleene, Element a, Element b);
    Element (*star)(Kleene *kleene, Element a); /* 1 + a + a a + ... */
    bool (*is_zero)(Kleene *kleene, Element a); /* may be null; it only saves work */
};

/* Lets paths pass through one more node. Each node is to be eliminated once, in any order. An entry
 * whose row and column are both still to come is then the sum of the paths of one edge or more
 * whose inner nodes have all been eliminated, and only such entries are read to make it. */
void eliminate(Kleene *kleene, Matrix x, int node);

/* x = I + x + x^2 + ..., by eliminating each node in turn. */
void star(Kleene *kleene, Matrix x);
