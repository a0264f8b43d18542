/* Moves, selections and conversions between registers. */
#include "sim/warp/warp.h"

#include <math.h>

static void pack(Warp *warp, const Instruction *instruction)
{
    int parts = instruction->operand_count - 1, bits = instruction->type.bits / parts;
    Register whole = {};
    for (int i = 0; i < parts; i++)
        for (int lane = 0; lane < LANES; lane++)
            whole[lane] |= (operand(warp, i + 1)[lane] & low_bits(bits)) << i * bits;
    write_result(warp, 0, whole);
}

static void unpack(Warp *warp, const Instruction *instruction)
{
    int parts = instruction->result_count, bits = instruction->type.bits / parts;
    for (int i = 0; i < parts; i++) {
        Register part;
        for (int lane = 0; lane < LANES; lane++)
            part[lane] = operand(warp, parts)[lane] >> i * bits;
        write_result(warp, i, part);
    }
}

static void move(Warp *warp, const Instruction *instruction)
{
    (instruction->operand_count > instruction->result_count + 1 ? pack : unpack)(warp, instruction);
}

static void select_by_predicate(Warp *warp, const Instruction *instruction)
{
    const uint64_t *a = operand(warp, 1), *b = operand(warp, 2), *predicate = operand(warp, 3);
    Register result;
    for (int lane = 0; lane < LANES; lane++) {
        uint64_t takes_a = -((predicate[lane] & 1) ^ instruction->operand_negated);
        result[lane] = (a[lane] & takes_a) | (b[lane] & ~takes_a);
    }
    write_result(warp, 0, result);
}

/* Values beyond the range go to its ends. */
static uint64_t integer_from_real(Type type, Type source, double value)
{
    uint64_t least = -sign_bit(type), greatest = low_bits(type.bits - (type.kind == SIGNED));
    if (isnan(value))
        return source.kind == DOUBLE || type.bits == 64 ? 1ULL << (type.bits - 1) % 64U : 0;
    value = nearbyint(value);
    if (value <= (double)(int64_t)least)
        return least;
    if (value >= ldexp(1, type.bits - (type.kind == SIGNED)))
        return greatest;
    return value < 0 ? -(uint64_t)-value : (uint64_t)value;
}

static void convert_to_integer(Warp *warp, const Instruction *instruction)
{
    Type type = instruction->type, source = instruction->source_type;
    Register result;
    if (source.kind & REALS) {
        double values[LANES];
        read_reals(warp, 1, source, values);
        for (int lane = 0; lane < LANES; lane++)
            result[lane] = integer_from_real(type, source, values[lane]);
    } else {
        for (int lane = 0; lane < LANES; lane++)
            result[lane] = extend(type, extend(source, operand(warp, 1)[lane]));
    }
    write_result(warp, 0, result);
}

/* A long double holds any 64-bit integer, so the value is rounded only once. */
static double real_from_integer(Type type, Type source, uint64_t bits)
{
    bits = extend(source, bits);
    long double exact = source.kind == SIGNED ? (long double)(int64_t)bits : (long double)bits;
    return type.kind == SINGLE ? (float)exact : (double)exact;
}

static void convert_to_real(Warp *warp, const Instruction *instruction)
{
    Type source = instruction->source_type;
    double values[LANES];
    if (source.kind & REALS)
        read_reals(warp, 1, source, values);
    else
        for (int lane = 0; lane < LANES; lane++)
            values[lane] = real_from_integer(instruction->type, source, operand(warp, 1)[lane]);
    if (instruction->rounds_to_integer)
        for (int lane = 0; lane < LANES; lane++)
            values[lane] = nearbyint(values[lane]);
    write_reals(warp, 0, values);
}

/* The first source becomes the upper half. */
static void convert_to_half_pair(Warp *warp, const Instruction *instruction)
{
    double upper[LANES], lower[LANES];
    read_reals(warp, 1, instruction->source_type, upper);
    read_reals(warp, 2, instruction->source_type, lower);
    FOR_EACH (lane, warp->active)
        operand(warp, 0)[lane] = (uint32_t)half_bits(upper[lane]) << 16 | half_bits(lower[lane]);
}

const Mnemonic move_mnemonics[] = {
    {"mov", ANY_KIND, move},
    {"selp", ANY_KIND, select_by_predicate},
    {"cvt", INTEGERS, convert_to_integer},
    {"cvt", REALS, convert_to_real},
    {"cvt", HALF_PAIR, convert_to_half_pair},
    {},
};
