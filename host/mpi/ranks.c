/* Sharing out work, exchanging figures, and failing together. */
#include "mpi/ranks.h"

#include <string.h>

#include "base/integers.h"

Share share_of(const Ranks *ranks, int rank, int64_t total)
{
    int64_t each = total / ranks->count, extra = total % ranks->count;
    return (Share){rank * each + smaller(rank, extra), each + (rank < extra)};
}

Ranks ranks_meet()
{
    Ranks ranks;
    MPI_Comm machine;
    MPI_Comm_rank(MPI_COMM_WORLD, &ranks.own);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks.count);
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_rank(machine, &ranks.place);
    MPI_Comm_size(machine, &ranks.neighbours);
    MPI_Comm_free(&machine);
    return ranks;
}

/* So that ranks with hours of their own work left need not finish it first. */
static void raise_alarm(const Ranks *ranks)
{
    // NOLINTNEXTLINE(clang-analyzer-optin.mpi.MPI-Checker): a request that is freed needs no wait
    for (int rank = 0; rank < ranks->count; rank++) {
        MPI_Request request;
        MPI_Isend(nullptr, 0, MPI_BYTE, rank, TAG_ALARM, MPI_COMM_WORLD, &request);
        MPI_Request_free(&request);
    }
}

bool ranks_alarmed()
{
    int raised;
    MPI_Iprobe(MPI_ANY_SOURCE, TAG_ALARM, MPI_COMM_WORLD, &raised, MPI_STATUS_IGNORE);
    return raised;
}

bool ranks_agree(const Ranks *ranks, Error *error)
{
    if (error->status)
        raise_alarm(ranks);
    int64_t alarms = ranks_sum(error->status != MATPOW_OK);
    if (!alarms)
        return true;
    while (alarms--)
        MPI_Recv(nullptr, 0, MPI_BYTE, MPI_ANY_SOURCE, TAG_ALARM, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    int first = error->status ? ranks->own : ranks->count;
    ranks_combine(&first, 1, MPI_INT, MPI_MIN);
    MPI_Bcast(error, sizeof *error, MPI_BYTE, first, MPI_COMM_WORLD);
    return false;
}

bool ranks_any(bool condition)
{
    return ranks_sum(condition) > 0;
}

int64_t ranks_sum(int64_t value)
{
    ranks_combine(&value, 1, MPI_INT64_T, MPI_SUM);
    return value;
}

double ranks_most(double value)
{
    ranks_combine(&value, 1, MPI_DOUBLE, MPI_MAX);
    return value;
}

/* In pieces, since MPI makes a copy of what it combines. */
void ranks_combine(void *values, int64_t count, MPI_Datatype type, MPI_Op operation)
{
    enum { PIECE = 1 << 20 };
    MPI_Aint start, width;
    MPI_Type_get_extent(type, &start, &width);
    for (int64_t done = 0; done < count; done += PIECE)
        MPI_Allreduce(MPI_IN_PLACE, (char *)values + done * width, smaller(PIECE, count - done),
                      type, operation, MPI_COMM_WORLD);
}

/* A piece that is not full is the last. */
static char *receive_all(int rank, char *into)
{
    for (int size = LARGEST_MESSAGE; size == LARGEST_MESSAGE; into += size) {
        MPI_Status status;
        MPI_Probe(rank, TAG_GATHER, MPI_COMM_WORLD, &status);
        MPI_Get_count(&status, MPI_BYTE, &size);
        MPI_Recv(into, size, MPI_BYTE, rank, TAG_GATHER, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
    return into;
}

void ranks_gather(const Ranks *ranks, const void *own, int64_t bytes, void *whole)
{
    if (is_first(ranks)) {
        char *next = mempcpy(whole, own, bytes);
        for (int rank = 1; rank < ranks->count; rank++)
            next = receive_all(rank, next);
        return;
    }
    for (int64_t sent = 0; sent <= bytes; sent += LARGEST_MESSAGE)
        MPI_Send((const char *)own + sent, smaller(LARGEST_MESSAGE, bytes - sent), MPI_BYTE, 0,
                 TAG_GATHER, MPI_COMM_WORLD);
}
