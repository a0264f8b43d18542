/* A bar on the terminal, for work that has already taken a second. */
#pragma once

#include <stdint.h>

typedef struct {
    bool wanted;
    int64_t parts, parts_done; /* runs of one plan, which each count from 0 to 1 */
    double started, drawn;     /* times; `drawn` is 0 while there is no bar */
} Progress;

void progress_begin(Progress *progress, int64_t parts);

/* As matpow_options.progress takes it. It never asks to stop. */
bool progress_show(void *progress, double share_of_part);

void progress_next_part(Progress *progress);
void progress_erase(Progress *progress);
