/* Values that are either known now or named for later, and the operations on them. */
#pragma once

#include <float.h>

#include "matpow.h"

typedef matpow_type Type;

typedef struct {
    const char *name, *c_name;
    int bytes;
    double epsilon, greatest;
} TypeFacts;

const TypeFacts *type_facts(Type type);

/* A number of any real type, exactly. */
typedef long double Scalar;
static_assert(LDBL_MANT_DIG >= 64, "a Scalar must hold every int64_t");

/* Where operations take place. MATPOW_I64 always has a modulus. */
typedef struct {
    Type type;
    uint64_t modulus;
} Domain;

enum { KNOWN = -1 };

typedef struct {
    int let;       /* the binding that will hold it, or KNOWN */
    Scalar number; /* if it is known */
} Val;

typedef enum {
    OP_INPUT,
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_FMA,
    OP_MIN,
    OP_MAX,
    OP_LOGADDEXP,
    OP_LOG,
    OP_EXPM1,
    OP_EXP,
    OP_GATHER, /* an fma of residues whose sum may be left unreduced */
    OP_REDUCE,
    OP_COUNT
} Op;

enum { MOST_OPERANDS = 3 };

typedef struct {
    const char *name; /* as a function, in formulas and in emitted code alike */
    int arity;
    const char *infix; /* its sign, which serves floats in place of the name */
    bool commutes, idempotent;
    int extra;   /* instructions that it takes, beyond one */
    double unit; /* op(x, unit) is x; NaN if there is none */
} OpFacts;

const OpFacts *op_facts(Op op);

/* The operation on numbers, rounded once to the type, or reduced. */
Scalar evaluate(Domain domain, Op op, Scalar a, Scalar b, Scalar c);

static inline Val known(Scalar number)
{
    return (Val){KNOWN, number};
}

static inline bool is_known(Val value)
{
    return value.let == KNOWN;
}

static inline bool is_number(Val value, Scalar number)
{
    return is_known(value) && value.number == number;
}

static inline bool same_value(Val a, Val b)
{
    return a.let == b.let && a.number == b.number;
}
