/* Decoded PTX: what ptx/ produces and warp/ runs. Every operand is a register number; literals,
 * labels and the addresses of variables are registers that hold constants. */
#pragma once

#include <cuda.h>
#include <stdint.h>

enum { MOST_OPERANDS = 20 };

/* The registers that every kernel has. Those with three places are x, y and z. */
enum {
    SINK,
    THREAD_INDEX,
    BLOCK_SIZE = THREAD_INDEX + 3,
    BLOCK_INDEX = BLOCK_SIZE + 3,
    GRID_SIZE = BLOCK_INDEX + 3,
    LANE_INDEX = GRID_SIZE + 3,
    DYNAMIC_SHARED, /* its address */
    CARRY,
    FIXED_REGISTERS
};

/* Flags, so that a mnemonic can accept several. Bits and predicates are UNSIGNED. */
typedef enum {
    UNTYPED = 1,
    UNSIGNED = 2,
    SIGNED = 4,
    HALF = 8,
    SINGLE = 16,
    DOUBLE = 32,
    HALF_PAIR = 64,
    INTEGERS = UNSIGNED | SIGNED,
    REALS = HALF | SINGLE | DOUBLE,
    ANY_KIND = UNTYPED | INTEGERS | REALS | HALF_PAIR
} Kind;

typedef struct {
    Kind kind;
    int bits;
} Type;

typedef enum { GLOBAL, SHARED, LOCAL, PARAMETER, CONSTANT, GENERIC } Space;

typedef struct Warp Warp;
typedef struct Instruction Instruction;
typedef void Execute(Warp *warp, const Instruction *instruction);

struct Instruction {
    Execute *execute;
    int variant; /* tells apart the mnemonics that share one function */
    int guard;   /* a predicate, or SINK for none */
    bool guard_negated, operand_negated;
    bool flushes, saturates, rounds_to_integer;
    int rounding; /* as in fenv.h */
    Type type, source_type;
    Space space;
    int vector;
    uint32_t used_bytes; /* a mask if the compiler has widened this load, and otherwise 0 */
    int line;            /* in the PTX */
    int result_count, operand_count;
    int operands[MOST_OPERANDS]; /* results first, and vectors flattened */
    int64_t offsets[2];          /* of an address that is the first operand, and of a later one */
};

typedef struct {
    int holder;
    uint64_t value;
    bool is_label;
} Constant;

typedef struct {
    char *name;
    Instruction *code;
    Constant *constants;
    int length, constant_count, register_count;
    size_t bytes[GENERIC]; /* declared in each space */
    int most_threads;      /* from launch bounds, or 0 */
} Kernel;

typedef struct {
    int ptx_line, line;
    const char *file;
} SourceLine;

typedef struct {
    int ptx_major;
    Kernel *kernels;
    CUdeviceptr *variables;
    SourceLine *lines;
    char *file_names;
    int kernel_count, variable_count, line_count;
} Program;
