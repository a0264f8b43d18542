/* Planning x G^K by sparse steps. */
#pragma once

#include "plan/family.h"
#include "plan/interleave.h"

/* How many steps the walk takes at most. A damped one stops changing long before a huge K. */
uint64_t most_steps(const matpow_walk_job *walk);

/* A step that moves x by no more than this ends the walk. Negative where K is given. */
double settled_change(const matpow_walk_job *walk);

/* The input is three arrays over the nodes, in our numbering: the start, the restart and the gain,
 * which turns a score into what each of its edges carries. A weighted walk's edges follow, as
 * probabilities, interleaved if there are slices. The output is the scores. */
typedef struct {
    Program *program;
    Bundles bundles;
} Steps;

Steps plan_steps(Arena *arena, const Target *target, const matpow_walk_job *walk,
                 const InEdges *graph, const Semiring *real_numbers);
