/* A graph that the ranks read together, and of which each keeps the edges into its own nodes. */
#pragma once

#include "mpi/team.h"

/* The edges are in the run's matrix. Start it as {0}, and free it whatever happens. */
typedef struct {
    bool in_parts;        /* each rank has the entries of a part of the file, or else all of them */
    int64_t *firsts;      /* [ranks + 1]: where each rank's nodes begin */
    long double *leaving; /* [nodes]: the weight of each node's edges, on all ranks */
} Graph;

/* ---- graph_read.c ---- */

/* Afterwards every rank knows the nodes. */
bool graph_read(Team *team, Graph *graph, Error *error);

/* Gives every rank all of the matrix, in place of whatever it has. */
bool team_read_whole(Team *team, Error *error);

/* ---- graph_spread.c ---- */

/* Moves the edges to their owners. The run's counts and summary are those of the whole graph. */
bool graph_spread(Team *team, Graph *graph, Error *error);

/* The summary of the graph's transpose. */
bool graph_summarise_columns(Team *team, Summary *summary, Error *error);

int graph_owner(const Graph *graph, const Ranks *ranks, int32_t node);
void graph_free(Graph *graph);
