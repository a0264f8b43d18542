/* When a chain is rescaled and when a walk ends. The library and the ranks that share a job both
 * take these from here, so that they give one answer. */
#pragma once

#include <float.h>
#include <math.h>

#include "matpow.h"

/* A row sum drifts by about K roundings, which up to here is within a product's own error. */
enum { LONGEST_WITHOUT_RESCALING = 64 };

/* A stochastic chain that cannot be rescaled as it goes is trusted for this many steps. */
enum { MOST_UNSCALED = 1024 };

/* The distance to the limit shrinks by d each step. Past rounding no tolerance can gain; past the
 * smallest double not even the faintest score can change. */
static inline uint64_t most_steps(const matpow_walk_job *walk)
{
    bool to_tolerance = walk->tolerance > 0;
    uint64_t asked = to_tolerance ? MATPOW_MOST_STEPS : walk->steps;
    double epsilon = walk->type == MATPOW_F32 ? FLT_EPSILON : DBL_EPSILON;
    double negligible = to_tolerance ? epsilon / 1024 : DBL_TRUE_MIN;
    double enough = walk->damping < 1 ? 2 + log(negligible) / log(walk->damping) : INFINITY;
    return enough < (double)asked ? (uint64_t)enough : asked;
}

/* A step that moves x by no more than this ends the walk; it is negative where K is given. The
 * residual is at most d times the last change, and half the tolerance is left for rounding. */
static inline double settled_change(const matpow_walk_job *walk)
{
    double slack = walk->damping < 1 ? 1 - walk->damping : 1;
    return walk->tolerance > 0 ? walk->tolerance / 2 * slack : -1;
}
