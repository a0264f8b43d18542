/* Loads, stores, atomics and conversions between address spaces. The host is little-endian. */
#include "sim/warp/memory.h"

enum { COMPARE_AND_SWAP = -1 };

/* Each memcpy has a constant size, so that it is one move and no call. */
static inline void copy_element(void *to, const void *from, int bytes)
{
    if (bytes == 8)
        memcpy(to, from, 8);
    else if (bytes == 4)
        memcpy(to, from, 4);
    else if (bytes == 2)
        memcpy(to, from, 2);
    else
        memcpy(to, from, 1);
}

static inline uint64_t element_at(const uint8_t *data, int bytes)
{
    uint64_t bits = 0;
    copy_element(&bits, data, bytes);
    return bits;
}

static inline void load_elements(Warp *warp, const Request *request, Type type)
{
    int bytes = type.bits / 8;
    for (int i = 0; i < warp->instruction->vector; i++) {
        uint64_t *result = operand(warp, i);
        FOR_EACH (lane, warp->active)
            result[lane] = extend(type, element_at(request->data[lane] + i * bytes, bytes));
    }
}

static void load(Warp *warp, const Instruction *instruction)
{
    Type type = instruction->type;
    uint8_t widened[LANES][WIDEST_ACCESS];
    Request request;
    request_start(warp, &request, instruction->vector, instruction->space, READ,
                  type.bits / 8 * instruction->vector);
    request_resolve(warp, &request, widened);
    /* The common types are spelled out, so that the compiler makes a tight loop of each. */
    if (type.bits == 64)
        load_elements(warp, &request, (Type){UNSIGNED, 64});
    else if (type.bits == 32 && type.kind != SIGNED)
        load_elements(warp, &request, (Type){UNSIGNED, 32});
    else
        load_elements(warp, &request, type);
}

static void store(Warp *warp, const Instruction *instruction)
{
    int bytes = instruction->type.bits / 8, count = instruction->vector;
    uint8_t values[LANES][WIDEST_ACCESS];
    for (int i = 0; i < count; i++)
        for (int lane = 0; lane < LANES; lane++)
            copy_element(values[lane] + i * bytes, &operand(warp, i + 1)[lane], bytes);
    Request request;
    request_start(warp, &request, 0, instruction->space, WRITE, bytes * count);
    request_resolve(warp, &request, values);
}

static uint64_t updated(const Warp *warp, int lane, uint64_t old)
{
    const Instruction *instruction = warp->instruction;
    uint64_t value = operand(warp, instruction->result_count + 1)[lane];
    if (instruction->variant == COMPARE_AND_SWAP)
        return extend(instruction->type, value ^ old) ? old : operand(warp, 3)[lane];
    if (instruction->type.kind == DOUBLE)
        return double_bits(double_value(old) + double_value(value));
    if (instruction->type.kind == SINGLE)
        return single_bits(single_value(old) + single_value(value));
    return combine(instruction->variant, instruction->type, old, value);
}

/* red is atom without a result. */
static void atomic(Warp *warp, const Instruction *instruction)
{
    int bytes = instruction->type.bits / 8;
    uint8_t unused[LANES][WIDEST_ACCESS];
    Request request;
    request_start(warp, &request, instruction->result_count, instruction->space, UPDATE, bytes);
    request_resolve(warp, &request, unused);
    FOR_EACH (lane, warp->active) {
        uint64_t old = element_at(request.data[lane], bytes), value = updated(warp, lane, old);
        copy_element(request.data[lane], &value, bytes);
        if (instruction->result_count)
            operand(warp, 0)[lane] = old;
    }
}

/* The variant is +1 into the generic space and -1 out of it. Constants lie in global memory. */
static void convert_address(Warp *warp, const Instruction *instruction)
{
    uint64_t window = instruction->space == CONSTANT ? GLOBAL : instruction->space;
    uint64_t shift = (window << WINDOW_SHIFT) * instruction->variant;
    Register result;
    for (int lane = 0; lane < LANES; lane++)
        result[lane] = operand(warp, 1)[lane] + shift;
    write_result(warp, 0, result);
}

const Mnemonic memory_mnemonics[] = {
    {"ld", ANY_KIND, load},
    {"ldu", ANY_KIND, load},
    {"st", ANY_KIND, store},
    {"cvta", UNSIGNED, convert_address, +1},
    {"cvta.to", UNSIGNED, convert_address, -1},
    {"atom.add", INTEGERS | SINGLE | DOUBLE, atomic, ADD},
    {"atom.min", INTEGERS, atomic, MINIMUM},
    {"atom.max", INTEGERS, atomic, MAXIMUM},
    {"atom.and", INTEGERS, atomic, AND},
    {"atom.or", INTEGERS, atomic, OR},
    {"atom.xor", INTEGERS, atomic, XOR},
    {"atom.inc", INTEGERS, atomic, INCREMENT},
    {"atom.exch", INTEGERS, atomic, EXCHANGE},
    {"atom.cas", INTEGERS, atomic, COMPARE_AND_SWAP},
    {"red.add", INTEGERS | SINGLE | DOUBLE, atomic, ADD},
    {"red.min", INTEGERS, atomic, MINIMUM},
    {"red.max", INTEGERS, atomic, MAXIMUM},
    {"red.and", INTEGERS, atomic, AND},
    {"red.or", INTEGERS, atomic, OR},
    {"red.xor", INTEGERS, atomic, XOR},
    {},
};
