/* Floating-point arithmetic. Approximate instructions give the well-rounded result. */
#include "sim/warp/warp.h"

#include <math.h>

/* Defines an instruction by a formula in a, b and c, for as many operands as it has. */
#define REAL(name, arity, formula)                                                                 \
    static void name(Warp *warp, const Instruction *instruction)                                   \
    {                                                                                              \
        double inputs[arity][LANES], result[LANES];                                                \
        for (int i = 0; i < (arity); i++)                                                          \
            read_reals(warp, i + 1, instruction->type, inputs[i]);                                 \
        for (int lane = 0; lane < LANES; lane++) {                                                 \
            double a = inputs[0][lane], b = inputs[1 % (arity)][lane];                             \
            double c = inputs[2 % (arity)][lane];                                                  \
            (void)b, (void)c;                                                                      \
            result[lane] = (formula);                                                              \
        }                                                                                          \
        write_reals(warp, 0, result);                                                              \
    }

/* A NaN loses to a number, and -0 is less than +0. */
static double lesser(double a, double b)
{
    double of_equals = double_value(double_bits(a) | double_bits(b));
    return a == b ? of_equals : a < b || b != b ? a : b;
}

/* clang-format off */
REAL(add, 2, a + b)
REAL(subtract, 2, a - b)
REAL(multiply, 2, a * b)
REAL(divide, 2, a / b)
REAL(modified_fma, 3, instruction->type.kind == SINGLE ? fmaf(a, b, c) : fma(a, b, c))
REAL(negate, 1, -a)
REAL(absolute, 1, fabs(a))
REAL(copy_sign, 2, copysign(b, a))
REAL(minimum, 2, lesser(a, b))
REAL(maximum, 2, -lesser(-a, -b))
REAL(minimum_or_nan, 2, isunordered(a, b) ? NAN : lesser(a, b))
REAL(maximum_or_nan, 2, isunordered(a, b) ? NAN : -lesser(-a, -b))
REAL(reciprocal, 1, 1 / a)
REAL(square_root, 1, sqrt(a))
REAL(reciprocal_root, 1, 1 / sqrt(a))
REAL(power_of_two, 1, exp2(a))
REAL(logarithm, 1, log2(a))
/* clang-format on */

/* Most of a matrix product is this instruction, so it works on the registers directly. */
static void fused_multiply_add(Warp *warp, const Instruction *instruction)
{
    const uint64_t *a = operand(warp, 1), *b = operand(warp, 2), *c = operand(warp, 3);
    if (instruction->flushes || instruction->saturates) {
        modified_fma(warp, instruction);
        return;
    }
    Register result;
    if (instruction->type.kind == DOUBLE)
        for (int lane = 0; lane < LANES; lane++)
            result[lane] = double_bits(
                fma(double_value(a[lane]), double_value(b[lane]), double_value(c[lane])));
    else
        for (int lane = 0; lane < LANES; lane++)
            result[lane] = single_bits(
                fmaf(single_value(a[lane]), single_value(b[lane]), single_value(c[lane])));
    write_result(warp, 0, result);
}

const Mnemonic real_mnemonics[] = {
    {"fma", SINGLE | DOUBLE, fused_multiply_add},
    {"mad", SINGLE | DOUBLE, fused_multiply_add},
    {"add", REALS, add},
    {"sub", REALS, subtract},
    {"mul", REALS, multiply},
    {"div", REALS, divide},
    {"neg", REALS, negate},
    {"abs", REALS, absolute},
    {"copysign", REALS, copy_sign},
    {"min", REALS, minimum},
    {"max", REALS, maximum},
    {"min.NaN", REALS, minimum_or_nan},
    {"max.NaN", REALS, maximum_or_nan},
    {"rcp", REALS, reciprocal},
    {"sqrt", REALS, square_root},
    {"rsqrt", REALS, reciprocal_root},
    {"ex2", REALS, power_of_two},
    {"lg2", REALS, logarithm},
    {},
};
