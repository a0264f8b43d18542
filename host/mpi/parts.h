/* A result whose parts are made on different ranks. */
#pragma once

#include "mpi/team.h"

/* The result is [table][line][...], and each rank makes its share of the lines of every table. */
typedef struct {
    Team *team;
    Cells cells;
    Share share;
    int64_t tables, lines, line_bytes;

    const char *path; /* of the .npy that the ranks write together, if they do */
    MPI_File file;
    int64_t header_bytes;
    char *kept; /* or else this rank's lines, until the first rank gathers them */
    void *whole;
} Parts;

/* The lines run along this axis of the result. */
Parts parts_of(Team *team, Cells cells, int axis, const char *path);

/* Calls `make` on every rank, to put its lines. Then the .npy is in place or, if there is none, the
 * first rank has all the data in `cells`. Free the parts whether or not this succeeds. */
bool parts_make(Parts *parts, bool (*make)(Parts *parts, void *state, Error *error), void *state,
                Error *error);

/* Any rank may, at any time. It also fails, with no error, once another rank has failed. */
bool parts_put(Parts *parts, int64_t table, Share lines, const void *data, Error *error);

/* Where the parts have a path, a rank may instead write any run of the result's cells. */
bool parts_write(Parts *parts, Share cells, const void *data, Error *error);

void parts_free(Parts *parts);
