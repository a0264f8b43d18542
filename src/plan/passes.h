/* Passes over whole matrices, a line at a time, that cost n^2 beside a product's n^3. Their
 * skeletons are written once for both devices. */
#pragma once

#include "plan/family.h"

typedef enum {
    PASS_PAD,
    PASS_CROP,
    PASS_SURVEY,
    PASS_SYMMETRY,
    PASS_RESCALE,
    PASS_SETTLED,
    PASS_IDENTITY,
    PASS_ADD,
    PASS_TWIN,
    PASS_PEAK,
    PASS_HALVE,
    PASS_GAUGE,
    PASS_FLIP,
    PASS_COUNT
} Pass;

typedef struct {
    Program *program;
    const Job *job;
    Type value;
    int64_t side;
    bool packed;             /* buffers hold bits, and the skeletons are kernels/bits_*.h */
    int kernels[PASS_COUNT]; /* one more than the kernel's index, once it is made */
} Passes;

/* The arguments are those of kernels/pass.h; each skeleton says what it makes of them. */
void launch_pass(Passes *passes, Pass pass, Argument from, Argument to, Argument flags,
                 Argument extra);
