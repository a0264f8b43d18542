/* A kernel's text: a generated prelude of types, named constants and staged functions, then
 * skeletons from kernels/, unchanged, which own the loops and the memory. */
#pragma once

#include "algebra/values.h"
#include "base/text.h"

typedef enum { DIALECT_C, DIALECT_CUDA } Dialect;

typedef struct {
    Text text;
    Text staged; /* the staged functions alone, for `emit --stage lets` */
    const char *name;
    Dialect dialect;
    const Semiring *semiring;
    Type value;   /* what arithmetic is done in */
    Type stored;  /* what the caller's arrays hold */
    int threads;  /* in a CUDA block */
    int resident; /* blocks that the compiler must fit on a multiprocessor, if more than 1 */
} Source;

/* Fill in all but the texts, then begin. Constants come next, then functions and skeletons. */
void source_begin(Source *source, Arena *arena, const char *summary);
void source_constant(Source *source, const char *name, int64_t value, const char *meaning);
void source_skeleton(Source *source, const char *file);
void source_end(Source *source);

/* accumulate(sum, a, b): sum += a b in registers, with a of rows x depth and b of depth x columns.
 * `wide` is the type of their entries: "Value", or a vector of them. */
void source_register_tile(Source *source, int rows, int depth, int columns, const char *wide);

/* The same for one term of one row, whose sums a lazy semiring leaves for the skeleton to close. */
void source_open_row(Source *source, int columns, const char *wide);

/* raise(x, stochastic): x = x^k in registers, with entries of type `wide`. Where `rescale` is set,
 * stochastic is 1 for a matrix whose rows are to keep their sum of 1, and 0 otherwise. */
void source_whole_power(Source *source, int size, uint64_t k, bool rescale, const char *wide);

/* The files in kernels/, embedded by the build. The last has no name. */
typedef struct {
    const char *file, *text;
} Skeleton;

extern const Skeleton skeletons[];
