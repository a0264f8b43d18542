/* Paths that overflow into no path at all (see run/heavy.h). Each part of a best path is itself a
 * best path, so a closure is sound unless it has a gap: a node that seems out of reach, with an
 * edge to it from one that is not. */
#pragma once

#include "run/closure/graph.h"

/* These fail with MATPOW_NO_ANSWER if the result has a gap. They look only if the weights are heavy
 * enough to make one. */
bool check_dense_gaps(const Job *job, const void *input, const void *output, Error *error);
bool check_sparse_gaps(const SparseJob *sparse, Data data, Error *error);
