/* A walk, as its command, --follow and its report share it. */
#pragma once

#include "cli/run.h"

typedef struct Sink Sink;

typedef struct {
    matpow_walk_job job;
    Sink *sink;               /* where G^K goes, or null */
    Vectors restarts, starts; /* without values, uniform */
    Error unsettled;          /* a walk that has not settled still has a result, so this waits */
} Walker;

/* Refuses weights that sum to 1 by columns and not by rows. */
bool walk_check_columns(const Run *run, Summary columns, Error *error);

bool walk_read_queries(const Run *run, Walker *walker, Error *error);

/* All but the graph, which may change. */
matpow_walk_job walk_job_of(const Run *run, const Walker *walker);

/* Plans for the graph as it is now, in place of any earlier plan. */
bool walk_plan(Run *run, Walker *walker, Error *error);

bool walk_reserve_results(Run *run, const Walker *walker, Error *error);

/* Ranks the run's scores, writes the files and reports. */
bool walk_deliver(Run *run, Walker *walker, Error *error);

/* Walks every query, and delivers the scores. */
bool walk_rank(Run *run, Walker *walker, Error *error);

/* The same, and again after each group of changes on stdin. */
bool walk_follow(Run *run, Walker *walker, Error *error);

/* Its first two lines: what was walked, and on what. */
void report_walk_heading(const Run *run, const matpow_walk_job *job, FILE *report);
void report_walk(const Run *run, const matpow_walk_job *job, FILE *report);
