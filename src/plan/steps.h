/* Planning x G^K by sparse steps. */
#pragma once

#include "base/rules.h"
#include "plan/family.h"
#include "plan/interleave.h"

/* The input is three arrays over the nodes, in our numbering: the start, the restart and the gain,
 * which turns a score into what each of its edges carries. A weighted walk's edges follow, as
 * probabilities, interleaved. The output is the scores. */
typedef struct {
    Program *program;
    Bundles bundles;
} Steps;

Steps plan_steps(Arena *arena, const Target *target, const matpow_walk_job *walk,
                 const InEdges *graph, const Semiring *real_numbers);
