/* Regular expressions as a semiring: choice adds, sequence multiplies. The constructors simplify,
 * and equal expressions are one object. */
#pragma once

#include "algebra/star.h"

typedef enum { LETTER, SEQUENCE, CHOICE, REPEAT } Form;

/* The empty choice matches nothing, and the empty sequence the empty word. No part has the form of
 * its whole, and those of a choice are in the order of their making. */
typedef struct Expression Expression;
struct Expression {
    Form form;
    int count;
    const Expression *const *parts;
    char letter[5]; /* one character, in UTF-8 */
    int age;
    int64_t letters; /* when it is spelled out */
    bool nullable;   /* it matches the empty word */
    Expression *next_in_bucket;
};

typedef struct {
    Kleene kleene; /* over Element.object */
    Arena *arena;
    const Expression *nothing, *empty;
    bool too_large; /* some expression passed the limit, and all since then are `nothing` */
    Expression **buckets;
    int made;
    int64_t work;
} Expressions;

Expressions new_expressions(Arena *arena);

/* null if the text is not UTF-8, or has a line end. */
const Expression *literal(Expressions *all, const char *text);
const Expression *either(Expressions *all, const Expression *a, const Expression *b);

/* In the syntax that POSIX's extended expressions and Python's share. */
const char *spell_expression(Arena *arena, const Expression *expression);
