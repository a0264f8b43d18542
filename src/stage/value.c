/* What the types and the operations mean. */
#include "stage/value.h"

#include <assert.h>
#include <math.h>

const TypeFacts *type_facts(Type type)
{
    static const TypeFacts facts[] = {
        [MATPOW_F64] = {"f64", "double", 8, DBL_EPSILON, DBL_MAX},
        [MATPOW_F32] = {"f32", "float", 4, FLT_EPSILON, FLT_MAX},
        [MATPOW_I64] = {"i64", "unsigned long long", 8, 0, 0x1p63},
        [MATPOW_C128] = {"c128", nullptr, 16, DBL_EPSILON, DBL_MAX},
        [MATPOW_C64] = {"c64", nullptr, 8, FLT_EPSILON, FLT_MAX},
    };
    return &facts[type];
}

const OpFacts *op_facts(Op op)
{
    static const OpFacts facts[OP_COUNT] = {
        [OP_INPUT] = {"", 0, .unit = NAN},
        [OP_ADD] = {"plus", 2, "+", .commutes = true, .unit = 0},
        [OP_SUBTRACT] = {"minus", 2, "-", .unit = 0},
        [OP_MULTIPLY] = {"times", 2, "*", .commutes = true, .unit = 1},
        [OP_DIVIDE] = {"over", 2, "/", .unit = 1, .extra = 8},
        [OP_FMA] = {"fma", 3, .commutes = true, .unit = NAN},
        [OP_MIN] = {"min", 2, .commutes = true, .idempotent = true, .unit = INFINITY},
        [OP_MAX] = {"max", 2, .commutes = true, .idempotent = true, .unit = -INFINITY},
        [OP_LOGADDEXP] = {"logaddexp", 2, .commutes = true, .unit = -INFINITY, .extra = 60},
        [OP_LOG] = {"log", 1, .unit = NAN, .extra = 100},
        [OP_EXPM1] = {"expm1", 1, .unit = NAN, .extra = 100},
        [OP_EXP] = {"exp", 1, .unit = NAN, .extra = 100},
        [OP_GATHER] = {"gather", 3, .commutes = true, .unit = NAN},
        [OP_REDUCE] = {"reduce", 1, .unit = NAN},
    };
    return &facts[op];
}

static double evaluate_double(Op op, double a, double b, double c)
{
    switch (op) {
    case OP_ADD:
        return a + b;
    case OP_SUBTRACT:
        return a - b;
    case OP_MULTIPLY:
        return a * b;
    case OP_DIVIDE:
        return a / b;
    case OP_FMA:
    case OP_GATHER:
        return fma(a, b, c);
    case OP_MIN:
        return fmin(a, b);
    case OP_MAX:
        return fmax(a, b);
    case OP_LOGADDEXP:
        return fmax(a, b) + log1p(a == b ? 1 : exp(-fabs(a - b)));
    case OP_LOG:
        return log(a);
    case OP_EXPM1:
        return expm1(a);
    case OP_EXP:
        return exp(a);
    default:
        assert(op == OP_REDUCE);
        return a;
    }
}

static uint64_t evaluate_residue(uint64_t modulus, Op op, uint64_t a, uint64_t b, uint64_t c)
{
    switch (op) {
    case OP_ADD:
        return (a + b) % modulus;
    case OP_SUBTRACT:
        return (a + modulus - b) % modulus;
    case OP_REDUCE:
        return a % modulus;
    default:
        assert(op == OP_MULTIPLY || op == OP_FMA || op == OP_GATHER);
        return (uint64_t)(((unsigned __int128)a * b + c) % modulus);
    }
}

/* A double has over twice a float's digits, so rounding twice is harmless, except to an fma. */
Scalar evaluate(Domain domain, Op op, Scalar a, Scalar b, Scalar c)
{
    if (domain.type == MATPOW_I64)
        return evaluate_residue(domain.modulus, op, (int64_t)a, (int64_t)b, (int64_t)c);
    if (domain.type == MATPOW_F32 && op == OP_FMA)
        return fmaf((float)a, (float)b, (float)c);
    double result = evaluate_double(op, (double)a, (double)b, (double)c);
    return domain.type == MATPOW_F32 ? (float)result : result;
}
