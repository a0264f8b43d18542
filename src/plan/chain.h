/* Powers too large for one launch: a launch for each product, on buffers that stay on the device.
 * The chain owns everything but the product: buffers, padding, rescaling, symmetry and stopping
 * early. A family brings the product. */
#pragma once

#include "plan/family.h"

typedef struct Chain Chain;

typedef struct {
    Argument a, b, c;
    bool cropped; /* c is the caller's array, of n x n Stored, and not a padded buffer */
} Operands;

struct Chain {
    Program *program;
    const Job *job;
    Type value;   /* of the buffers */
    int64_t side; /* buffers are side x side, padded with the semiring's zero */
    void (*multiply)(Chain *chain, const Operands *operands);

    /* For `launch_product`, which is all that most families' `multiply` does. */
    int kernel;
    int64_t blocks;
    double seconds; /* predicted, for one product of the whole stack */

    double peak_rate;  /* terms a cycle on one processor, if packing raises the roofline; else 0 */
    bool packed;       /* buffers hold a bit for each entry, as in kernels/bits.h */
    bool never_crops;  /* a product cannot write the caller's array */
    Argument symmetry; /* set by build_chain: flags for each matrix, or null if nobody looked */
};

void build_chain(Chain *chain);

/* Launches a kernel that takes the arguments in kernels/product.h. */
void launch_product(Chain *chain, const Operands *operands);
void launch_product_kernel(Chain *chain, int kernel, int64_t blocks, double seconds,
                           const Operands *operands, Argument a_range, Argument b_range);
