/* A walk taken again in stages, to see how it got where it did. */
#pragma once

#include "cli/plot_chart.h"
#include "cli/walk.h"

enum { MOST_SAMPLES = 257 };

typedef struct {
    const Rank *watched;
    int watched_count; /* at most COLOUR_COUNT */

    int count;
    bool sampled;   /* the steps were too many to look at each */
    bool cut_short; /* it stopped before K, where only rounding was left */
    bool has_limit; /* so that there are distances */
    Real steps[MOST_SAMPLES];
    Real scores[COLOUR_COUNT][MOST_SAMPLES];
    Real distances[MOST_SAMPLES]; /* to the limit, in L1 */
    Real bounds[MOST_SAMPLES];    /* the error bound or, with no damping, the residual */
} Trace;

/* After the walk itself, of one query. The trace comes with the nodes to watch. */
bool trace_walk(Run *run, const Walker *walker, Trace *trace, Error *error);
