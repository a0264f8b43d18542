/* Programs that close or invert each matrix of a stack, halving it until the pieces are small. All
 * but the smallest pieces are work for the tile kernels, which comes to one product in all. */
#pragma once

#include "plan/multiplier.h"

typedef struct {
    Program *program;
    const char *family;
    int64_t side;     /* of its buffers */
    Argument records; /* a buffer for the host to read afterwards */
} Elimination;

typedef bool Eliminator(Arena *arena, const Target *target, const Job *job, const char *forced,
                        Elimination *elimination, Error *error);

/* By `star`. The records are [count][side] of the job's type: each pivot, before its star was
 * taken. The result means nothing unless all those converge. */
Eliminator plan_star;

/* With partial pivoting, in f64. The records are those of kernels/records.h. */
Eliminator plan_inversion;

/* The rest is what those two share. */
typedef struct {
    int64_t first, count;
} Span;

typedef struct {
    Program *program;
    const Job *job;
    Multiplier *multiplier;
    int64_t side, leaf; /* a span of at most `leaf` is not halved */
    Argument matrix, shadow;
} Halving;

/* Starts the program, and chooses its multiplier. */
bool begin_halving(Arena *arena, const Target *target, const Job *job, const char *forced,
                   Halving *halving, Error *error);
Argument add_matrix_buffer(const Halving *halving);
void halve_span(const Halving *halving, Span span, Span halves[2]);
Argument place_in(const Halving *halving, Argument matrix, int64_t row, int64_t column);
Layout block_layout(const Halving *halving, Span rows, Span terms, Span columns, bool adds);
