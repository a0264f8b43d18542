/* The state of a running block and its warps, and access to their registers. */
#pragma once

#include "sim/warp/bits.h"
#include "sim/warp/launch.h"
#include "sim/warp/mnemonics.h"

#include <setjmp.h>
#include <string.h>

enum { LANES = 32, MOST_WARPS = 32, BARRIERS = 16 };

typedef uint32_t Mask; /* a set of lanes, or of warps */
#define ALL_LANES UINT32_MAX

/* Visits the members of a mask, lowest first. */
#define FOR_EACH(member, mask)                                                                     \
    for (Mask left_##member = (mask), member; /* NOLINT(bugprone-macro-parentheses) */             \
         left_##member && ((member) = __builtin_ctz(left_##member), true);                         \
         left_##member &= left_##member - 1)

/* Bits above a value's width are arbitrary: each reader extends by the type that it reads. */
typedef uint64_t Register[LANES];

/* A time on the block's clock, which ticks at every barrier. See races.c. */
typedef uint64_t Stamp;

typedef struct {
    Stamp write, read, read_by_other_lane, read_by_other_warp;
} History;

typedef struct {
    uint8_t *data;
    size_t size;
    History *histories; /* one for each 2^grain bytes */
    int grain;
    Stamp now, block_start, last_full_barrier;
} SharedMemory;

typedef struct {
    const Instruction *instruction; /* where the first warp arrived */
    Mask arrived, waiting;          /* warps */
    int expected_threads;           /* 0 for the whole block */
    int threads, votes;
    Stamp seen[MOST_WARPS];
} Barrier;

typedef struct {
    const Launch *launch;
    unsigned index[3];
    Warp *warps;
    int warp_count;
    Mask live_warps;
    SharedMemory shared;
    Barrier barriers[BARRIERS];
    CUresult fault;
    jmp_buf escape;
} Block;

typedef struct {
    uint32_t lane, address, bytes, group;
} AsyncCopy;

struct Warp {
    Register *registers;
    Block *block;
    const Instruction *instruction;
    int index;

    /* The group is the lanes that are at `next`; the active ones are those whose guard holds. The
     * rest are parked, and the nearest ahead are at `rejoin`. */
    Mask present, alive, group, active, stalled;
    int next, rejoin, parked[LANES];
    bool is_waiting; /* at a barrier */
    Mask waited_for_grid;

    uint8_t *local;
    AsyncCopy *copies;
    int copy_count;
    uint32_t committed_groups[LANES];

    /* This warp is ordered after what each warp did before these times, and likewise each lane. */
    Stamp seen[MOST_WARPS], seen_by_lane[LANES][LANES];
};

/* launch.c: reports a fault at the current instruction, and abandons the launch. */
[[gnu::format(printf, 4, 5), noreturn]] void fault(Warp *warp, int lane, CUresult code,
                                                   const char *format, ...);

/* flow.c */
void run_warp(Warp *warp);
/* Whether all the living members are here. If not, the instruction runs again when more come. */
bool converge(Warp *warp, Mask members);

/* barriers.c */
void release_barriers(Block *block);

/* values.c */
void write_result(Warp *warp, int index, const Register values);
Mask read_predicate(const Warp *warp, int number);
/* The active lanes for which a predicate operand holds. */
Mask read_votes(const Warp *warp, int index);
void read_reals(const Warp *warp, int index, Type type, double values[LANES]);
void write_reals(Warp *warp, int index, const double values[LANES]);

/* What atomics and reductions do with two integers. */
typedef enum { ADD, MINIMUM, MAXIMUM, AND, OR, XOR, EXCHANGE, INCREMENT } Combination;
uint64_t combine(Combination combination, Type type, uint64_t old, uint64_t value);

static inline uint64_t *operand(const Warp *warp, int index)
{
    return warp->registers[warp->instruction->operands[index]];
}

static inline Mask only(int member)
{
    return (Mask)1 << member;
}

static inline int first_of(Mask mask)
{
    return __builtin_ctz(mask);
}
