/* Products of blocks of larger matrices, by the same tile kernels that make powers. Closures and
 * inverses spend nearly all their time in these. */
#pragma once

#include "kernels/layout.h"
#include "plan/family.h"

enum { GPU_GRAIN = 32 }; /* on a GPU, each size, pitch and corner is a multiple of this */

/* For each matrix of the job's stack. c must not overlap a or b. */
typedef struct {
    Argument a, b, c;
    Layout layout;
} BlockProduct;

typedef struct Multiplier Multiplier;
struct Multiplier {
    Program *program;
    const Job *job;
    const char *family;
    void (*launch)(Multiplier *multiplier, const BlockProduct *product);
};

/* Fails if `forced` is not null and is no family that can do it. */
Multiplier *new_multiplier(Program *program, const Job *job, const char *forced, Error *error);

/* What a size is padded to, so that the largest tiles can serve the largest products. */
int64_t padded_size(const Target *target, int64_t size);

/* The rest is for the two devices' own files. */
Multiplier *cpu_multiplier(Program *program, const Job *job);
Multiplier *cuda_multiplier(Program *program, const Job *job, const char *forced);

/* As begin_kernel, and adds kernels/product.h. */
Source begin_product_kernel(Program *program, const Job *job, Type value, int threads,
                            const char *family, const char *detail, const char *summary,
                            bool rectangular);

/* `rows` and `columns` are those of a CPU's panels. */
void launch_block_product(Program *program, int kernel, int64_t blocks, double seconds,
                          const BlockProduct *product, int64_t rows, int64_t columns);
