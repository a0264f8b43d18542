/* Vectors with a value for each node, from a list of nodes or from a file. */
#pragma once

#include "io/matrix.h"

typedef enum {
    DISTRIBUTIONS, /* a row each, with no negative weight and not all 0; a list is one vector */
    ROW_VECTORS,   /* a row each; a list stays a list */
    COLUMN_VECTORS /* a column each, and always from a file */
} VectorUse;

/* Start it as {0}, and free it whether or not reading succeeded. */
typedef struct {
    int64_t count, length;
    double *values;      /* [count][length], however the file lays them out */
    int32_t *listed;     /* or the node of each unit vector */
    bool batched;        /* they have an axis of their own, even if there is only one */
    bool integers;       /* as Matrix has it */
    const char *caution; /* something that the file may have meant otherwise, or null */
    bool pairs;          /* they are complex */
    Rests rests;         /* of the values */
} Vectors;

/* Nodes such as "3,17", or "uniform", or else the file of that name. */
bool vectors_read(const char *given, const Nodes *nodes, VectorUse use, Vectors *vectors,
                  Error *error);

/* The same for the arithmetic that a matrix was read for, in which an empty path weighs `one`. */
bool vectors_read_for(const ReadOptions *options, double one, const char *given, const Nodes *nodes,
                      VectorUse use, Vectors *vectors, Error *error);

/* Nodes, and nothing else. */
bool vectors_list(const char *list, const Nodes *nodes, Vectors *vectors, Error *error);

/* Gives each distribution zeros up to this length. */
bool vectors_lengthen(Vectors *vectors, int64_t length, Error *error);

void vectors_free(Vectors *vectors);

/* ---- vector_file.c ---- */

bool vectors_load(const ReadOptions *options, const char *path, const Nodes *nodes, VectorUse use,
                  Vectors *vectors, Error *error);
