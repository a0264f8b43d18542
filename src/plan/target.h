/* What planning knows of a device. It is plain data, so a laptop can plan for an H100. */
#pragma once

#include "stage/value.h"

typedef struct {
    bool gpu;
    bool compiles;    /* false on a CPU with no C compiler */
    int processors;   /* multiprocessors, or threads */
    double clock;     /* cycles a second */
    double bandwidth; /* bytes a second, to main memory */
    size_t cache;     /* bytes of L2: the whole GPU's, or one core's */
    bool patient;     /* the time to compile counts for next to nothing */
    size_t memory;    /* bytes that a plan may hold */

    int arch; /* of a GPU: 90 for sm_90 */
    int f64_slowdown;
    int shared_per_block, shared_per_processor, threads_per_processor;

    int vector_bytes, vector_registers; /* of a CPU */
} Target;

/* A typical card of this architecture; false if it is not one that we know. */
bool typical_gpu(int arch, Target *target);
Target typical_cpu();

/* Multiply-adds that one processor completes in a cycle: plainly, and on f64 tensor cores (0 if
 * those are absent or no faster). */
double plain_rate(const Target *target, Type type);
double tensor_rate(const Target *target);

/* What one launch costs beyond its work. */
double launch_seconds(const Target *target);

/* Blocks that one multiprocessor holds at once. */
int resident_blocks(const Target *target, int threads, int registers, int shared_bytes);
