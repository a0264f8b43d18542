/* A graph's in-edges as the steps read them: many streams side by side. On a CPU no addition then
 * waits for another, and on a GPU a warp reads its sources together. */
#pragma once

#include "plan/in_edges.h"
#include "stage/value.h"

/* A slice is rows of much the same length. Padding has the source `nodes`, which carries nothing.
 */
typedef struct {
    Slice *slices;
    int count, slots;
    int64_t entries; /* padding included */
} Bundles;

/* For a CPU: BUNDLE rows to a slice, or one long row in all its slots. */
Bundles bundle_rows(Arena *arena, const InEdges *graph);

/* For a GPU: each row has the fewest slots that bring it down to `length`. */
Bundles spread_rows(Arena *arena, const InEdges *graph, int slots, int length);

/* Each fills an array of [entries], which starts zeroed. */
void interleave_sources(const InEdges *graph, Bundles bundles, int32_t *sources);
void interleave_values(const InEdges *graph, Bundles bundles, const double *values, Type type,
                       void *into);
