/* Comparisons and tests. A condition is the set of outcomes for which it holds. */
#include "sim/warp/warp.h"

#include <float.h>
#include <math.h>

enum { LESS = 1, EQUAL = 2, GREATER = 4, UNORDERED = 8 };
enum { ZERO = 1, SUBNORMAL = 2, NORMAL = 4, INFINITE = 8, NOT_A_NUMBER = 16 };

static void compare_reals(const Warp *warp, Register outcomes)
{
    double a[LANES], b[LANES];
    read_reals(warp, warp->instruction->result_count, warp->instruction->type, a);
    read_reals(warp, warp->instruction->result_count + 1, warp->instruction->type, b);
    for (int lane = 0; lane < LANES; lane++)
        outcomes[lane] = a[lane] < b[lane]    ? LESS
                         : a[lane] > b[lane]  ? GREATER
                         : a[lane] == b[lane] ? EQUAL
                                              : UNORDERED;
}

static void compare_integers(const Warp *warp, Register outcomes)
{
    Type type = warp->instruction->type;
    const uint64_t *first = operand(warp, warp->instruction->result_count);
    const uint64_t *second = operand(warp, warp->instruction->result_count + 1);
    for (int lane = 0; lane < LANES; lane++) {
        uint64_t a = extend(type, first[lane]), b = extend(type, second[lane]);
        outcomes[lane] = is_less(type, a, b) ? LESS : a == b ? EQUAL : GREATER;
    }
}

/* A second result, as in p|q, is the negation of the first. */
static void write_condition(Warp *warp, const Register outcomes)
{
    uint64_t condition = warp->instruction->variant;
    for (int i = 0; i < warp->instruction->result_count; i++, condition = ~condition) {
        Register holds;
        for (int lane = 0; lane < LANES; lane++)
            holds[lane] = (outcomes[lane] & condition) != 0;
        write_result(warp, i, holds);
    }
}

static void compare(Warp *warp, const Instruction *instruction)
{
    Register outcomes;
    (instruction->type.kind & REALS ? compare_reals : compare_integers)(warp, outcomes);
    write_condition(warp, outcomes);
}

static int classify(double magnitude, double least_normal)
{
    if (!isfinite(magnitude))
        return isnan(magnitude) ? NOT_A_NUMBER : INFINITE;
    return magnitude >= least_normal ? NORMAL : magnitude > 0 ? SUBNORMAL : ZERO;
}

static void test(Warp *warp, const Instruction *instruction)
{
    double values[LANES], least_normal = instruction->type.kind == DOUBLE ? DBL_MIN : FLT_MIN;
    Register classes;
    read_reals(warp, 1, instruction->type, values);
    for (int lane = 0; lane < LANES; lane++)
        classes[lane] = classify(fabs(values[lane]), least_normal);
    write_condition(warp, classes);
}

const Mnemonic compare_mnemonics[] = {
    {"setp.eq", INTEGERS | REALS, compare, EQUAL},
    {"setp.ne", INTEGERS | REALS, compare, LESS | GREATER},
    {"setp.lt", INTEGERS | REALS, compare, LESS},
    {"setp.le", INTEGERS | REALS, compare, LESS | EQUAL},
    {"setp.gt", INTEGERS | REALS, compare, GREATER},
    {"setp.ge", INTEGERS | REALS, compare, GREATER | EQUAL},
    {"setp.lo", UNSIGNED, compare, LESS},
    {"setp.ls", UNSIGNED, compare, LESS | EQUAL},
    {"setp.hi", UNSIGNED, compare, GREATER},
    {"setp.hs", UNSIGNED, compare, GREATER | EQUAL},
    {"setp.equ", REALS, compare, UNORDERED | EQUAL},
    {"setp.neu", REALS, compare, UNORDERED | LESS | GREATER},
    {"setp.ltu", REALS, compare, UNORDERED | LESS},
    {"setp.leu", REALS, compare, UNORDERED | LESS | EQUAL},
    {"setp.gtu", REALS, compare, UNORDERED | GREATER},
    {"setp.geu", REALS, compare, UNORDERED | GREATER | EQUAL},
    {"setp.num", REALS, compare, LESS | EQUAL | GREATER},
    {"setp.nan", REALS, compare, UNORDERED},
    {"testp.finite", REALS, test, ZERO | SUBNORMAL | NORMAL},
    {"testp.infinite", REALS, test, INFINITE},
    {"testp.number", REALS, test, ~NOT_A_NUMBER},
    {"testp.notanumber", REALS, test, NOT_A_NUMBER},
    {"testp.normal", REALS, test, ZERO | NORMAL}, /* PTX counts zero as normal */
    {"testp.subnormal", REALS, test, SUBNORMAL},
    {},
};
