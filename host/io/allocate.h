/* Allocation that refuses what the machine, or the container, could never back. */
#pragma once

#include "base/error.h"

double io_bytes_left();
bool io_has_room(double bytes, Error *error);

/* Zeroed, for free(). A count of 0 is allowed. */
void *io_allocate(int64_t count, size_t size, Error *error);

/* Grows a block of `old` items to `count`. On failure the block is left as it was. */
void *io_grow(void *block, int64_t old, int64_t count, size_t size, Error *error);
