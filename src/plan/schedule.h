/* The schedule: which products happen. It is the let-list one level up, made by running `power` on
 * bare exponents. */
#pragma once

#include <stdint.h>

#include "base/arena.h"

enum { NONE = -1 };

typedef struct {
    uint64_t exponent;
    int left, right; /* earlier steps */
    int result;      /* the first place in the job's list that asks for this power, or NONE */
    int last_use;    /* the last step that reads it, or itself */
} Step;

typedef struct {
    Step *steps; /* the first is the input; each of the others is a product */
    int count;
} Schedule;

/* Reaches every exponent above 1, sharing products. See Monoid for keep_base. */
Schedule make_schedule(Arena *arena, const uint64_t *exponents, int count, bool keep_base);

static inline int product_count(const Schedule *schedule)
{
    return schedule->count - 1;
}

typedef enum {
    INPUT_REUSED, /* it takes slot 0, until its last use */
    INPUT_KEPT,   /* it takes slot 0 for good */
    INPUT_APART,  /* it takes no slot: NONE */
} InputSlot;

typedef struct {
    int *of_step;
    int count;
} Slots;

/* Gives each step a place to live, reusing the dead ones. If `in_place`, a product may overwrite
 * its own operand. */
Slots assign_slots(Arena *arena, const Schedule *schedule, InputSlot input, bool in_place);

/* "2 3 6 12 24 25 50" */
const char *spell_schedule(Arena *arena, const Schedule *schedule);
