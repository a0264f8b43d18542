/* The shape of a sparse job's panels: which way round it is taken, how wide a panel is, and where
 * it lives. */
#pragma once

#include "plan/panels.h"
#include "plan/reach.h"

typedef struct {
    Program *program;
    const SparseJob *sparse;
    Pieces pieces;
    bool transposed; /* the pattern is, and so the output must be */
    int64_t steps;
    int most_live;
    int bytes; /* of a value */
    Readers readers;
    double reached; /* see reached_share; 1 where every row is taken */

    int columns;     /* in a panel */
    bool in_scratch; /* a block keeps a panel for all the steps */
    double seconds;
} Planner;

/* Fills in the rest, given the program, the job, the steps and the bytes. */
Planner choose_panels(Planner planner);

static inline bool follows_reach(const Planner *planner)
{
    return planner->in_scratch && planner->reached < 1;
}

static inline int64_t columns_of(const Planner *planner, const Piece *piece)
{
    return has_vectors(planner->sparse) ? planner->sparse->width : piece->live;
}

static inline int64_t state_bytes(const Planner *planner, int64_t live)
{
    return (2 + (planner->sparse->restarts || planner->sparse->job.sums)) * live *
           planner->columns * planner->bytes;
}

/* Panels that share a launch should fit the GPU's L2, or the CPU's L3, together. */
static inline int64_t batch_bytes(const Target *target)
{
    return target->gpu ? (int64_t)target->cache / 2 : 16 << 20;
}
