/* Running a program on a device. After `executor_open`, nothing is compiled or allocated. */
#pragma once

#include "device/device.h"

typedef struct {
    bool (*tell)(void *state, double share);
    void *state;
} Watcher;

/* Fails if the watcher asks to stop. */
bool tell_progress(Watcher watcher, double share, Error *error);

/* Where a GPU finds the caller's arrays: on the host; in its own memory, to be copied to and from
 * the program's buffers; or in its own memory, whole and aligned, to stand in for those. */
typedef enum { ON_HOST, ON_DEVICE, IN_PLACE } Whereabouts;

typedef struct {
    Device *device;
    const Program *program;
    Module *modules;
    Address *addresses;
    void **recordings; /* for each stretch that has one */
    Queue queue;
    double *times; /* for each repeat */
    int repeat;
    Watcher watcher;
    Whereabouts arrays;
    double done, told; /* of the run's predicted seconds */
} Executor;

/* What runs did. Each adds to it. */
typedef struct {
    unsigned status;
    int64_t products, steps, launches;
    double transfer_seconds, compute_seconds;
} Outcome;

/* The part of the caller's arrays that one run covers: the input, and `results` runs of
 * `output_bytes`, which lie `output_stride` apart on the host and evenly on the device. */
typedef struct {
    const void *input;
    void *output;
    size_t input_bytes, output_bytes, output_stride;
    int results;
} Arrays;

/* Compiles the kernels, in parallel. The executor must be zeroed, and be closed whatever happens.
 */
bool executor_load(Executor *executor, Arena *arena, Device *device, const Program *program,
                   int repeat, Error *error);
bool executor_open(Executor *executor, Error *error);
void executor_close(Executor *executor); /* and zeroes it */

Arrays whole_arrays(const Program *program, const void *input, void *output);
bool execute(Executor *executor, Arrays arrays, Outcome *outcome, Error *error);
