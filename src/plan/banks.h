/* Shared memory serves several narrow rows of a panel at once, if they lie in different banks. */
#pragma once

#include "plan/pieces.h"

/* Reorders each slot's entries, so that neighbouring slots mostly read such rows. */
void order_for_banks(Arena *arena, Slices *slices, int64_t edges, int slots, int row_bytes);
