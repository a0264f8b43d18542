/* A row of short integers as one long one, with a slot of some words for each (Kronecker). A
 * multiple of the row is then one call to GMP, where the calls would cost more than the digits. */
#pragma once

#include "run/long/longs.h"

typedef struct {
    const Longs *longs;
    int64_t count, length; /* slots, and words in each: a bit more than any sum will need */
    uint64_t *room;        /* [count][length] */
} Packing;

void pack_longs(Packing packing, const Element *row, Element packed);
void unpack_longs(Packing packing, Element packed, const Element *row);
