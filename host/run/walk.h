/* A walk's plan, from the inside. */
#pragma once

#include "run/sparse.h"

typedef enum {
    BY_SQUARING, /* all of G^K, from a dense G */
    BY_PANELS,   /* all of G^K, by sparse steps */
    BY_WINDOWS,  /* the same, too large for memory and so some rows at a time */
    BY_BATCH,    /* x G^K for many queries at once */
    BY_STEPS,    /* x G^K, a query at a time */
    BY_HOST,     /* the same, with no compiler */
} Route;

struct Walk {
    matpow_walk_job job;
    InEdges graph;
    Route route;
    double *start, *restart; /* [nodes], summing to 1 */
    double *gains;           /* [nodes]: d, over the out-degree if unweighted; 0 with no way out */
    double *probabilities;   /* [edges], in the order of `graph`, if the job is weighted */
    double *spare, *next;    /* [nodes], scratch */
    long double *leaving;    /* the same, if the job is weighted */
    int64_t *cursors;        /* likewise */
    void *input, *output;    /* of the program */

    Steps steps;
    Job whole;         /* G^K as a dense job */
    double *roots;     /* see run/undirected.h */
    Stepping stepping; /* see run/hub.h */
    double *hub_weights;
    struct Classes *classes; /* see run/classes.h */
};

/* The walk's output holds all of G^K. */
static inline bool is_whole(const Walk *walk)
{
    return walk->route == BY_SQUARING || walk->route == BY_PANELS;
}

/* The share of a node's score that restarts. */
static inline double leak_rate(const Walk *walk, int64_t node)
{
    return walk->gains[node] > 0 ? 1 - walk->job.damping : 1;
}

/* Times its source's gain, the chance that an edge of `graph` is taken. */
static inline double probability(const Walk *walk, int64_t edge)
{
    return walk->job.weighted ? walk->probabilities[edge] : 1;
}
