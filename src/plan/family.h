/* Kernel families: the ways to compute A^K. A family knows no semiring and calls no device; it
 * turns a job into a program, or says why it cannot. */
#pragma once

#include "plan/program.h"

typedef struct {
    int64_t size, count;
    const uint64_t *exponents;
    int exponent_count;
    Type type;
    const Semiring *semiring;
    Schedule schedule; /* of at least one product */
    bool sums;         /* a result is A + ... + A^K, to which the host adds I */
    bool doubled;      /* it is a complex matrix, as blocks [x y; -y x] */
    bool rescale;      /* the chain is long enough for a stochastic matrix to drift */
} Job;

/* All the tuning of a family. What each number means is the family's own affair. */
typedef struct {
    const char *name;
    int rows, columns, depth;    /* of a block's tile */
    int part_rows, part_columns; /* of the part that one warp or thread holds */
    int stages;
    double efficiency; /* the share of the peak rate that it reaches with the device full */
} Shape;

typedef struct {
    const char *name;
    bool gpu;
    const Shape *shapes; /* ended by one with no name; null if there is nothing to choose */

    /* Delivers each step of the schedule that is a result. Returns null, or why it declines. */
    const char *(*build)(Program *program, const Job *job, const Shape *shape);
} Family;

/* Ended by null. */
extern const Family *const families[];

extern const Family cuda_unrolled, cuda_strip, cuda_fused, cuda_mma, cuda_split, cuda_tile;
extern const Family cpu_unrolled, cpu_fused, cpu_tile, interpreter;
extern const Family cuda_bits, cuda_narrow, cuda_limbs, cuda_complex, cpu_bits, cpu_limbs,
    cpu_complex;

/* Begins the source of a kernel named matpow_FAMILY_[SEMIRING_]TYPE[_DETAIL]. */
Source begin_kernel(Program *program, const Job *job, Type value, int threads, const char *family,
                    const char *detail, const char *summary);

/* Where the list first has the exponent that it has at `place`. */
int first_place(const Job *job, int place);

/* The bytes of the job's stack, and where in the output a result goes. */
double stack_bytes(const Job *job);
Argument result_place(const Job *job, int result);

/* Multiply-adds in the whole schedule, had the matrices this size. */
double chain_terms(const Job *job, double size);

/* The job's terms that one processor completes in a cycle, without tensor cores. */
double term_rate(const Target *target, const Job *job);

/* How long the schedule of one such matrix would be if unrolled, in plain terms. */
double staged_length(const Job *job, double size);

/* The least time in which a program can read the input and write the output. */
double streaming_seconds(const Program *program);

/* Families that run a whole chain in one launch pass these, for kernels/stack.h. `table` is the
 * schedule from add_schedule_table, or null. */
void launch_stack(Program *program, const Job *job, int kernel, int64_t blocks, double seconds,
                  Argument table);

/* If `held`, each product stays in registers for the next, and takes its slot only if it must. */
Argument add_schedule_table(Program *program, const Job *job, Slots slots, bool held);
