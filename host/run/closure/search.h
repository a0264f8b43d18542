/* Best paths in a sparse graph, under any selective semiring, on the host. */
#pragma once

#include "run/closure/graph.h"
#include "run/closure/heap.h"

/* What all searches of one graph share. */
typedef struct {
    Graph graph;
    Ranking ranking;
    bool improving;  /* some edge makes a path better, as a negative length does */
    bool uniform;    /* all edges weigh the same */
    double rounding; /* how far each weight may be from what was meant, as a share of it */

    /* Rows of the closure that are known already: those of the nodes whose turn is below `turn`. */
    const void *rows;
    Type type;
    const int32_t *turns;
    const bool *costly; /* for those: it is quicker to take the row than to search there again */
    int64_t turn;
} Terrain;

/* Loads the weights, which were rounded to this type. */
void survey_terrain(Terrain *terrain, const double *weights, Type type);

/* One search at a time. Begin it, give it its starts, and run it. */
typedef struct {
    double *keys;     /* the result */
    int32_t *parents; /* the node before, for those that were reached and not found in a row */
    double *labels, *slack; /* the best key yet offered to each node, and its possible error */
    int32_t *queue, *marks;
    Heap heap;
    int64_t head, waiting;
    int rows_left;
    int64_t work; /* in edges followed, or their like */
} Search;

Search new_search(Arena *arena, int64_t nodes);
void begin_search(const Terrain *terrain, Search *search);
void start_at(Search *search, int32_t node, double key);

/* Returns a node on an improving cycle, or NONE. */
int32_t run_search(const Terrain *terrain, Search *search);
const char *describe_cycle(const Terrain *terrain);

/* A sparse job's question, by a search for each of its rows or columns. */
typedef struct Searches Searches;
Searches *new_searches(Arena *arena, const SparseJob *sparse, int threads);
double searching_seconds(const SparseJob *sparse, int threads);

/* An error speaks of matrix `matrix` of `stack`. */
typedef struct {
    Data data;
    const Job *stack;
    int64_t matrix;
    Watcher watcher;
} Quest;

bool run_searches(Searches *searches, const Quest *quest, Error *error);
