/* The let-list: a straight-line program that grows as operations are applied to names. */
#pragma once

#include "base/arena.h"
#include "stage/value.h"

typedef struct {
    Op op;
    Val operands[MOST_OPERANDS];
    const char *name; /* of an input, as emitted code reads it */
} Let;

typedef struct {
    Arena *arena;
    Domain domain;
    Let *items;
    int count, input_count;
    int *table; /* open addressing: one more than a let's index, or 0 */
    int table_size;
} Lets;

Val stage_input(Lets *lets, const char *name);

/* Computes on numbers, and on names simplifies and binds. Unused operands are known zeros. */
Val stage_op(Lets *lets, Op op, Val a, Val b, Val c);

static inline Val stage_binary(Lets *lets, Op op, Val a, Val b)
{
    return stage_op(lets, op, a, b, known(0));
}
