/* Stream order. Work runs as soon as it is submitted, but counts as unfinished until the host has
 * waited for it, so a missing wait is found whatever the timing. */
#pragma once

#include <stdint.h>

/* A place in a stream's sequence of work. Moments of ticket 0 are always past. */
typedef struct {
    int stream;
    uint64_t ticket;
} Moment;

/* The work that is running. */
extern Moment present;

Moment order_new_stream();
void order_wait(Moment moment);
bool order_is_past(Moment moment);
