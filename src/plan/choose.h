/* Choosing how to compute A^K: every family offers a program, and the cheapest wins. */
#pragma once

#include "plan/family.h"

typedef struct {
    const char *name; /* "tile:64x64" */
    Program *program;
    const char *obstacle; /* why it cannot be used, or null */
    bool too_large;       /* the obstacle is memory */
} Candidate;

typedef struct {
    Candidate *items;
    int count;
} Candidates;

/* Validates a public job. */
bool make_job(Arena *arena, const matpow_power_job *request, Job *job, Error *error);

/* `forced` is a family, one of its shapes, or null for all. */
Candidates list_candidates(Arena *arena, const Job *job, const Target *target, const char *forced);

/* The cheapest without an obstacle. Fails with the reason that there is none. */
Candidate *choose_candidate(Candidates candidates, const char *forced, Error *error);
