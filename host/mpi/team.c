/* What a rank takes of its machine, and what it adds to the report. */
#include "mpi/team.h"

#include <math.h>
#include <omp.h>
#include <stdlib.h>
#include <unistd.h>

#include "io/allocate.h"

/* OpenMP counts only the cores that the launcher has bound the rank to. */
void team_take_cores(Team *team)
{
    int *threads = &team->request.machine.threads;
    int share = sysconf(_SC_NPROCESSORS_ONLN) / team->ranks.neighbours;
    if (!*threads && !getenv("OMP_NUM_THREADS"))
        *threads = larger(1, smaller(share, omp_get_num_procs()));
    if (*threads)
        omp_set_num_threads(*threads);
}

static bool open_gpu(Team *team, int ordinal)
{
    char name[32];
    const char *asked = team->request.machine.device;
    snprintf(name, sizeof name, "cuda:%d", ordinal);
    team->request.machine.device = name;
    bool opened = run_open(&team->run, &(Error){});
    team->request.machine.device = asked;
    return opened;
}

/* Where there are more ranks than GPUs, they are dealt round, and the last GPU that opens tells
 * their number. Returns the one taken, or -1. */
static int take_gpu(Team *team)
{
    int place = team->ranks.place, last = place;
    while (last >= 0 && !open_gpu(team, last))
        last--;
    if (last < 0 || place % (last + 1) == last)
        return last;
    matpow_close(team->run.context);
    return open_gpu(team, place % (last + 1)) ? place % (last + 1) : -1;
}

static void note_devices(Team *team, bool first_on_its_gpu)
{
    int ranks = team->ranks.count;
    int64_t gpus = ranks_sum(first_on_its_gpu);
    int64_t on_cpus = ranks_sum(strcmp(team->run.device.kind, "cpu") == 0);
    if (gpus && on_cpus)
        run_note(&team->run, "%d ranks shared the work, and %ld of them found no GPU", ranks,
                 on_cpus);
    else if (gpus)
        run_note(&team->run, "%d ranks shared the work, on %ld GPU%s", ranks, gpus, plural(gpus));
    else
        run_note(&team->run, "%d ranks shared the work", ranks);
}

bool team_open(Team *team, Error *error)
{
    const char *device = team->request.machine.device;
    bool any_gpu = !device || strcmp(device, "auto") == 0 || strcmp(device, "cuda") == 0;
    int gpu = any_gpu ? take_gpu(team) : -1;
    if (!team_agrees(team, gpu >= 0 || run_open(&team->run, error), error))
        return false;
    note_devices(team, gpu == team->ranks.place);
    return true;
}

void team_tally(Team *team)
{
    Run *run = &team->run;
    matpow_report *work = &run->work;
    double *times[] = {&run->read_seconds,     &run->write_seconds,     &work->seconds.prepare,
                       &work->seconds.compile, &work->seconds.transfer, &work->seconds.compute};
    for (int i = 0; i < LENGTH(times); i++)
        *times[i] = ranks_most(*times[i]);
    work->launches = ranks_sum(work->launches);
    ranks_combine(&work->products, 1, MPI_INT64_T, MPI_MAX);
    ranks_combine(&work->steps, 1, MPI_INT64_T, MPI_MAX);
    ranks_combine(&work->compiled, 1, MPI_INT, MPI_MAX);
    run->helpers = team->ranks.count - 1;
}

double team_memory(const Team *team)
{
    double given = (double)team->request.machine.memory;
    return fmin(given > 0 ? given : INFINITY, io_bytes_left() / team->ranks.neighbours);
}
