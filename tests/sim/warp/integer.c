/* Integer, predicate and bit-field instructions. */
#include "sim/warp/warp.h"

__extension__ typedef unsigned __int128 Wide;

/* Defines an instruction by a formula in a and b, which are extended by its type, and in raw_b, c
 * and d, which are not, because their types differ from it. All lanes compute, so that the loop
 * becomes vector code; a formula must therefore be harmless on any input. */
#define INTEGER(name, formula)                                                                     \
    static void name(Warp *warp, const Instruction *instruction)                                   \
    {                                                                                              \
        Type type = instruction->type;                                                             \
        const uint64_t *first = operand(warp, 1), *second = operand(warp, 2);                      \
        const uint64_t *third = operand(warp, 3), *fourth = operand(warp, 4);                      \
        Register result;                                                                           \
        for (int lane = 0; lane < LANES; lane++) {                                                 \
            uint64_t a = extend(type, first[lane]), b = extend(type, second[lane]);                \
            uint64_t raw_b = second[lane], c = third[lane], d = fourth[lane];                      \
            (void)b, (void)raw_b, (void)c, (void)d;                                                \
            result[lane] = (formula);                                                              \
        }                                                                                          \
        write_result(warp, 0, result);                                                             \
    }

static bool is_negative(Type type, uint64_t a)
{
    return is_less(type, a, 0);
}

static uint64_t magnitude(Type type, uint64_t a)
{
    return is_negative(type, a) ? -a : a;
}

static uint64_t high_product(Type type, uint64_t a, uint64_t b)
{
    if (type.bits < 64)
        return a * b >> type.bits;
    uint64_t high = (Wide)a * b >> 64;
    return high - (is_negative(type, a) ? b : 0) - (is_negative(type, b) ? a : 0);
}

/* PTX leaves division by zero unspecified. */
static uint64_t quotient(Type type, uint64_t a, uint64_t b)
{
    if (b == 0)
        return UINT64_MAX;
    uint64_t size = magnitude(type, a) / magnitude(type, b);
    return is_negative(type, a) != is_negative(type, b) ? -size : size;
}

static uint64_t shifted_right(Type type, uint64_t a, uint32_t count)
{
    uint64_t fill = is_negative(type, a) ? UINT64_MAX : 0;
    return count >= 64 ? fill : ((a ^ fill) >> count) ^ fill;
}

static int bit_length(uint64_t a)
{
    return a ? 64 - __builtin_clzll(a) : 0;
}

static int64_t highest_bit(Type type, uint64_t a)
{
    return bit_length(is_negative(type, a) ? ~a : a) - 1;
}

static uint64_t reversed(Type type, uint64_t a)
{
    uint64_t result = 0;
    for (int bit = 0; bit < type.bits; bit++)
        result = result << 1 | (a >> bit & 1);
    return result;
}

static uint64_t field(Type type, uint64_t a, uint8_t start, uint8_t length)
{
    Type field_type = {type.kind, length < 64 ? length : 64};
    return length ? extend(field_type, shifted_right(type, a, start)) : 0;
}

static uint64_t with_field(uint64_t value, uint64_t base, uint8_t start, uint8_t length)
{
    if (start >= 64)
        return base;
    uint64_t mask = low_bits(length) << start;
    return (base & ~mask) | (value << start & mask);
}

static uint64_t permuted(uint64_t bytes, uint64_t selectors)
{
    uint64_t result = 0;
    for (int i = 0; i < 4; i++, selectors >>= 4) {
        uint64_t byte = bytes >> 8 * (selectors & 7) & 0xff;
        result |= (selectors & 8 ? (byte >> 7) * 0xff : byte) << 8 * i;
    }
    return result;
}

static uint64_t looked_up(uint64_t a, uint64_t b, uint64_t c, uint64_t table)
{
    uint64_t result = 0;
    for (int row = 0; row < 8; row++)
        if (table >> row & 1)
            result |= (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c);
    return result;
}

static uint32_t clamped(uint32_t count)
{
    return count < 32 ? count : 32;
}

/* clang-format off */
INTEGER(add, a + b)
INTEGER(subtract, a - b)
INTEGER(multiply, a * b)
INTEGER(multiply_high, high_product(type, a, b))
INTEGER(multiply_add, a * b + c)
INTEGER(multiply_high_add, high_product(type, a, b) + c)
INTEGER(divide, quotient(type, a, b))
INTEGER(take_remainder, a - quotient(type, a, b) * b)
INTEGER(negate, -a)
INTEGER(absolute, magnitude(type, a))
INTEGER(minimum, is_less(type, a, b) ? a : b)
INTEGER(maximum, is_less(type, a, b) ? b : a)
INTEGER(bitwise_and, a & b)
INTEGER(bitwise_or, a | b)
INTEGER(bitwise_xor, a ^ b)
INTEGER(bitwise_not, ~a)
INTEGER(logic_table, looked_up(a, b, c, d))
INTEGER(shift_left, (uint32_t)raw_b < 64 ? a << (raw_b & 63) : 0)
INTEGER(shift_right, shifted_right(type, a, raw_b))
INTEGER(funnel_left_wrap, (b << 32 | a) << (c & 31) >> 32)
INTEGER(funnel_right_wrap, (b << 32 | a) >> (c & 31))
INTEGER(funnel_left_clamp, (b << 32 | a) << clamped(c) >> 32)
INTEGER(funnel_right_clamp, (b << 32 | a) >> clamped(c))
INTEGER(count_ones, __builtin_popcountll(a))
INTEGER(count_leading_zeros, type.bits - bit_length(a))
INTEGER(find_bit, highest_bit(type, a))
INTEGER(find_shift, highest_bit(type, a) < 0 ? -1 : type.bits - 1 - highest_bit(type, a))
INTEGER(reverse_bits, reversed(type, a))
INTEGER(extract_field, field(type, a, raw_b, c))
INTEGER(insert_field, with_field(a, b, c, d))
INTEGER(permute_bytes, permuted(b << 32 | a, c))
/* clang-format on */

uint64_t combine(Combination combination, Type type, uint64_t old, uint64_t value)
{
    uint64_t a = extend(type, old), b = extend(type, value);
    const uint64_t results[] = {
        [ADD] = a + b,
        [MINIMUM] = is_less(type, a, b) ? a : b,
        [MAXIMUM] = is_less(type, a, b) ? b : a,
        [AND] = a & b,
        [OR] = a | b,
        [XOR] = a ^ b,
        [EXCHANGE] = b,
        [INCREMENT] = a >= b ? 0 : a + 1,
    };
    return results[combination];
}

/* Two unsigned halves of a word, each by itself. The variant is ADD or MINIMUM. */
static void combine_pairs(Warp *warp, const Instruction *instruction)
{
    const uint64_t *first = operand(warp, 1), *second = operand(warp, 2);
    Register result = {};
    for (int shift = 0; shift < 32; shift += 16)
        for (int lane = 0; lane < LANES; lane++) {
            uint64_t a = first[lane] >> shift & 0xffff, b = second[lane] >> shift & 0xffff;
            result[lane] |= (instruction->variant == ADD ? (a + b) & 0xffff
                             : a < b                     ? a
                                                         : b)
                            << shift;
        }
    write_result(warp, 0, result);
}

enum { SUBTRACTS = 1, CARRY_IN = 2, CARRY_OUT = 4 };

static void add_with_carry(Warp *warp, const Instruction *instruction)
{
    uint64_t *carry = warp->registers[CARRY], mask = low_bits(instruction->type.bits);
    FOR_EACH (lane, warp->active) {
        Wide a = operand(warp, 1)[lane] & mask, b = operand(warp, 2)[lane] & mask;
        if (instruction->variant & CARRY_IN)
            b += carry[lane];
        Wide result = instruction->variant & SUBTRACTS ? a - b : a + b;
        operand(warp, 0)[lane] = result;
        if (instruction->variant & CARRY_OUT)
            carry[lane] = result >> instruction->type.bits & 1;
    }
}

const Mnemonic integer_mnemonics[] = {
    {"add", INTEGERS, add},
    {"sub", INTEGERS, subtract},
    {"mul.lo", INTEGERS, multiply},
    {"mul.wide", INTEGERS, multiply},
    {"mul.hi", INTEGERS, multiply_high},
    {"mad.lo", INTEGERS, multiply_add},
    {"mad.wide", INTEGERS, multiply_add},
    {"mad.hi", INTEGERS, multiply_high_add},
    {"div", INTEGERS, divide},
    {"rem", INTEGERS, take_remainder},
    {"neg", INTEGERS, negate},
    {"abs", INTEGERS, absolute},
    {"min", INTEGERS, minimum},
    {"max", INTEGERS, maximum},
    {"and", INTEGERS, bitwise_and},
    {"or", INTEGERS, bitwise_or},
    {"xor", INTEGERS, bitwise_xor},
    {"not", INTEGERS, bitwise_not},
    {"lop3", INTEGERS, logic_table},
    {"shl", INTEGERS, shift_left},
    {"shr", INTEGERS, shift_right},
    {"shf.l.wrap", INTEGERS, funnel_left_wrap},
    {"shf.r.wrap", INTEGERS, funnel_right_wrap},
    {"shf.l.clamp", INTEGERS, funnel_left_clamp},
    {"shf.r.clamp", INTEGERS, funnel_right_clamp},
    {"popc", INTEGERS, count_ones},
    {"clz", INTEGERS, count_leading_zeros},
    {"bfind", INTEGERS, find_bit},
    {"bfind.shiftamt", INTEGERS, find_shift},
    {"brev", INTEGERS, reverse_bits},
    {"bfe", INTEGERS, extract_field},
    {"bfi", INTEGERS, insert_field},
    {"prmt", INTEGERS, permute_bytes},
    {"add.u16x2", UNTYPED, combine_pairs, ADD},
    {"min.u16x2", UNTYPED, combine_pairs, MINIMUM},
    {"add.cc", INTEGERS, add_with_carry, CARRY_OUT},
    {"addc", INTEGERS, add_with_carry, CARRY_IN},
    {"addc.cc", INTEGERS, add_with_carry, CARRY_IN | CARRY_OUT},
    {"sub.cc", INTEGERS, add_with_carry, SUBTRACTS | CARRY_OUT},
    {"subc", INTEGERS, add_with_carry, SUBTRACTS | CARRY_IN},
    {"subc.cc", INTEGERS, add_with_carry, SUBTRACTS | CARRY_IN | CARRY_OUT},
    {},
};
