/* A device compiles, copies and launches. It knows nothing of matrices. */
#pragma once

#include "base/error.h"
#include "device/cache.h"
#include "plan/program.h"

typedef uint64_t Address;

/* A kernel, ready to launch. */
typedef struct {
    const Kernel *kernel;
    void *library, *function;
    bool compiled;                                 /* it was not in the cache */
    int registers, spilled_bytes, resident_blocks; /* on a GPU */
} Module;

/* Work in a queue runs in order, and may not have run until a copy or `stop_clock` returns. */
typedef struct {
    void *stream, *start, *stop;
    double started;
} Queue;

/* Puts work in a queue. */
typedef bool Enqueue(void *work, Error *error);

/* The closing and freeing functions take what was only partly made, and zeroed records too. */
typedef struct Device Device;
struct Device {
    Target target;
    char name[256];
    char compiler[256];
    Cache cache;
    bool profiling; /* launch each kernel by itself, so that a profiler can tell them apart */

    void (*close)(Device *device);

    /* A thread makes all the calls below between these two. */
    bool (*enter)(Device *device, Error *error);
    void (*leave)(Device *device);

    bool (*free_memory)(Device *device, size_t *bytes, Error *error);
    bool (*allocate)(Device *device, size_t bytes, Address *address, Error *error);
    void (*release)(Device *device, Address address);

    bool (*load)(Device *device, Module *module, Error *error); /* from any thread */
    void (*unload)(Device *device, Module *module);

    bool (*open_queue)(Device *device, Queue *queue, Error *error);
    void (*close_queue)(Device *device, Queue *queue);
    bool (*start_clock)(Device *device, Queue *queue, Error *error);
    bool (*stop_clock)(Device *device, Queue *queue, double *seconds, Error *error);

    bool (*clear)(Device *device, Queue *queue, Address to, size_t bytes, Error *error);
    /* These two wait until the copy is done. */
    bool (*upload)(Device *device, Queue *queue, Address to, const void *from, size_t bytes,
                   Error *error);
    bool (*download)(Device *device, Queue *queue, void *to, Address from, size_t bytes,
                     Error *error);
    /* `follows` says that the last thing in the queue is a launch too. */
    bool (*launch)(Device *device, Queue *queue, const Module *module, int64_t blocks,
                   const uint64_t *arguments, int argument_count, bool follows, Error *error);

    /* Null where launching is cheap. A recording replays its work with the same arguments. */
    bool (*record)(Device *device, Queue *queue, Enqueue *enqueue, void *work, void **recording,
                   Error *error);
    bool (*replay)(Device *device, Queue *queue, void *recording, Error *error);
    void (*forget)(Device *device, void *recording);

    /* Null where the device's memory is the host's. These serve callers who hold arrays there. */
    bool (*holds)(Device *device, Address address, bool *held, Error *error);
    bool (*copy)(Device *device, Queue *queue, Address to, Address from, size_t bytes,
                 Error *error); /* and waits */
    /* Waits for the work in a caller's stream, and makes of it a queue that is only for copies. */
    bool (*join)(Device *device, void *stream, Queue *queue, Error *error);
};

Device *open_cpu(int threads, Error *error);

/* `profile` is a folder in which to keep the sources, or null. */
Device *open_cuda(int ordinal, const char *profile, Error *error);

/* Compiles CUDA with no GPU at hand. Returns text for free(). */
char *compile_to_ptx(const Kernel *kernel, int arch, Error *error);

/* The version and place of NVRTC. */
bool describe_nvrtc(char *text, size_t size, Error *error);
