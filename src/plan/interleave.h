/* A graph's in-edges as a CPU's steps read them: BUNDLE streams at once, so that no addition waits
 * for another and no loop ends where the processor did not expect. */
#pragma once

#include "plan/in_edges.h"
#include "stage/value.h"

/* A slice is BUNDLE rows of much the same length, or one long row in a group of BUNDLE slots.
 * Padding has the source `nodes`, which carries nothing. */
typedef struct {
    Slice *slices;
    int count;
    int64_t entries; /* padding included */
} Bundles;

Bundles bundle_rows(Arena *arena, const InEdges *graph);

/* Each fills an array of [entries], which starts zeroed. */
void interleave_sources(const InEdges *graph, Bundles bundles, int32_t *sources);
void interleave_values(const InEdges *graph, Bundles bundles, const double *values, Type type,
                       void *into);
