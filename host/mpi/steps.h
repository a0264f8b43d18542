/* x G^K on a graph that is spread over the ranks. */
#pragma once

#include "cli/walk.h"
#include "mpi/graph.h"

/* Walks each query in turn, and leaves the scores in the first rank's run. It uses the graph up. */
bool walk_by_steps(Team *team, Graph *graph, Walker *walker, Error *error);
