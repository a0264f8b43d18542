/* The processes that share a job. Every rank makes the same calls here in the same order, unless a
 * comment says otherwise, and they all get the same answer. */
#pragma once

#include <mpi.h>

#include "base/error.h"

typedef struct {
    int own, count;
    int place, neighbours; /* the same, among the ranks on this machine */
} Ranks;

/* A run of rows, nodes, matrices or queries. */
typedef struct {
    int64_t first, count;
} Share;

static inline bool is_first(const Ranks *ranks)
{
    return ranks->own == 0;
}

/* Shares differ by one at most, and the first is a largest. */
Share share_of(const Ranks *ranks, int rank, int64_t total);

Ranks ranks_meet();

/* Whether no rank has an error. If one has, they all get that of the first such rank. This comes
 * between whatever can fail and the next exchange, so that none waits for a rank that has left. */
bool ranks_agree(const Ranks *ranks, Error *error);

/* Whether a rank has failed and waits in ranks_agree. Any rank may ask, at any time. */
bool ranks_alarmed();

bool ranks_any(bool condition);
int64_t ranks_sum(int64_t value);
double ranks_most(double value);

/* Each rank's array becomes the combination of them all. */
void ranks_combine(void *values, int64_t count, MPI_Datatype type, MPI_Op operation);

/* Puts every rank's bytes end to end in the first rank's `whole`. */
void ranks_gather(const Ranks *ranks, const void *own, int64_t bytes, void *whole);

/* MPI counts in an int, so larger blocks move in pieces of this many bytes. */
enum { LARGEST_MESSAGE = 1 << 30 };

typedef enum { TAG_ALARM, TAG_GATHER, TAG_BLOCK } Tag;
