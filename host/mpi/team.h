/* One run of a command on several ranks. */
#pragma once

#include "cli/run.h"
#include "mpi/ranks.h"

/* Each rank has a run of its own. The first rank's becomes the report. */
typedef struct {
    Ranks ranks;
    Request request; /* with this rank's threads */
    Run run;
    const char *declined; /* what is not distributed, so that the first rank must run it alone */
} Team;

/* ---- The commands. They fail on all ranks or on none; or else they all decline. ---- */

bool team_power(Team *team, Error *error);
bool team_walk(Team *team, Error *error);

/* `what` completes "... is not distributed". Returns false. */
static inline bool decline(Team *team, const char *what)
{
    team->declined = what;
    return false;
}

/* ---- team.c ---- */

/* Takes this rank's share of its machine's cores. */
void team_take_cores(Team *team);

/* Opens this rank's GPU, or the CPU. */
bool team_open(Team *team, Error *error);

/* Makes the run's figures those of the whole team: its slowest rank's times, and all launches. */
void team_tally(Team *team);

/* The most bytes that this rank should hold. */
double team_memory(const Team *team);

/* ranks_agree, after work that records its failure in `error`. */
static inline bool team_agrees(Team *team, bool done, Error *error)
{
    return ranks_agree(&team->ranks, error) && done;
}
