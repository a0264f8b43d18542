/* How the host describes a sparse matrix to the kernels. It needs kernels/flags.h first. */
#pragma once

/* A run of slices. */
typedef struct {
    int first, count;
} Task;

/* Rows of a sparse matrix, interleaved so that a warp reads their entries together. Each row has
 * `group` neighbouring slots, and each slot `length` entries, padded with ZERO. */
typedef struct {
    long long first;
    int length, row, rows, group;
} Slice;

enum { BUNDLE = 8 }; /* slots in a slice of a walk on a CPU */

/* A few columns of one connected piece of a graph. Rows are numbered within the piece; the first
 * `live` of them are read by some other row, and only those are kept from step to step. */
typedef struct {
    long long state; /* where its two copies of the live rows are, if not in the block's scratch */
    int first_slice, live_end, end_slice;
    int first_row, live, column;
} Panel;
