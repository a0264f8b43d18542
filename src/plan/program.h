/* A program: the buffers, kernels and launches that carry out a job. It is plain data, which any
 * device can run and `--explain` can print. */
#pragma once

#include "emit/source.h"
#include "plan/schedule.h"
#include "plan/target.h"

/* Every program starts with these. The status is one word of STATUS_ flags, zero before a run. */
enum { BUFFER_INPUT, BUFFER_OUTPUT, BUFFER_STATUS };

typedef struct {
    double bytes;         /* a double, so that an absurd size is refused and does not wrap */
    const void *contents; /* if it is constant; a CPU reads it in place */
} Buffer;

/* A kernel takes one struct whose members are all 8 bytes wide: pointers, Index and double. */
typedef struct {
    int buffer;   /* NONE for a number */
    int64_t bits; /* the number, or an offset in bytes */
} Argument;

typedef struct {
    const char *name, *source, *staged;
    int threads;      /* in a CUDA block */
    int shared_bytes; /* scratch memory for each block */
    bool tensor;      /* it rests on tensor-core layouts */
} Kernel;

enum { MOST_ARGUMENTS = 24 };

typedef struct {
    int kernel;     /* NONE zeroes the buffer in the first argument */
    int64_t blocks; /* which may run in any order, or at once */
    Argument arguments[MOST_ARGUMENTS];
    int argument_count;
    double seconds; /* predicted */
} Launch;

enum { STOP = 1 << 30 };

/* Launches that run without the host looking. A stretch runs `repeats` times and goes on to `next`,
 * unless after any of them it finds its `test` word zero, and goes to `if_zero`. */
typedef struct {
    Launch *launches;
    int launch_count;
    int products, steps;
    double seconds; /* predicted, for one turn */
    uint64_t repeats;
    Argument test;
    int next, if_zero;
} Stretch;

typedef struct {
    Arena *arena;
    const Target *target;
    Buffer *buffers;
    Kernel *kernels; /* the first does the main work */
    Stretch *stretches;
    int buffer_count, kernel_count, stretch_count;
    const char *chain;      /* the exponents reached */
    bool seeks_symmetry;    /* it takes about half as long if the input is symmetric */
    bool sums;              /* it can deliver the sums of powers */
    bool interpreted;       /* the host computes it, with no kernels */
    double seconds;         /* predicted, for one run */
    double compile_seconds; /* predicted */
    double floor_seconds;   /* the roofline */
} Program;

Program *new_program(Arena *arena, const Target *target, double input_bytes, double output_bytes);
Argument add_buffer(Program *program, double bytes, const void *contents);
double program_bytes(const Program *program);

/* What the target lacks to run it, a compiler or memory, or null. */
const char *target_obstacle(const Program *program);

/* Ends the source, and returns the kernel's index. */
int add_kernel(Program *program, Source *source, int shared_bytes);

/* Launches join the last stretch. `seconds` is the predicted work, without the launch itself. */
void add_launch(Program *program, int kernel, int64_t blocks, double seconds,
                const Argument *arguments, int argument_count);
#define LAUNCH(program, kernel, blocks, seconds, ...)                                              \
    add_launch(program, kernel, blocks, seconds, (Argument[]){__VA_ARGS__},                        \
               sizeof((Argument[]){__VA_ARGS__}) / sizeof(Argument))

/* A buffer of 32-bit words that each run zeroes at this point. */
Argument add_flags(Program *program, int64_t words);

/* Starts a stretch that runs once, follows the last, and ends the program. */
Stretch *add_stretch(Program *program);

static inline Stretch *last_stretch(const Program *program)
{
    return &program->stretches[program->stretch_count - 1];
}

static inline Argument buffer(int index)
{
    return (Argument){index};
}

/* Also the null pointer, as integer(0). */
static inline Argument integer(int64_t number)
{
    return (Argument){NONE, number};
}

static inline Argument offset(Argument pointer, int64_t bytes)
{
    return (Argument){pointer.buffer, pointer.bits + bytes};
}

Argument real(double number);

static inline bool same_argument(Argument a, Argument b)
{
    return a.buffer == b.buffer && a.bits == b.bits;
}
