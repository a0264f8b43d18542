/* What the GPU's product families lend to others. */
#pragma once

#include "plan/chain.h"

/* Adds the largest `tile` kernel that suits the chain's type, for a family to fall back on. The
 * side is a multiple of 128. */
int add_fallback_kernel(const Chain *chain, int64_t *blocks);
