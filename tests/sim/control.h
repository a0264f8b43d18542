/* What a test can ask of the simulated driver. Look `sim_control` up in libcuda.so.1 with dlsym:
 * the real driver has no such symbol. */
#pragma once

#include <stdint.h>

/* A request is one warp executing one instruction. */
typedef struct {
    uint64_t requests;
    uint64_t by_width[33]; /* requests, indexed by the bytes that each lane moves */
    uint64_t bytes;
    uint64_t sectors;   /* global memory: distinct 32-byte sectors, summed over requests */
    uint64_t conflicts; /* shared memory: replays caused by bank conflicts */
} SimTraffic;

typedef struct {
    uint64_t calls;    /* to the driver and to cuBLAS */
    uint64_t launches; /* kernels run, alone or in a graph */
    uint64_t graph_launches;
    uint64_t gemms; /* cuBLAS calls run, alone or in a graph */
    uint64_t instructions;
    uint64_t bytes_to_device, bytes_to_host;
    /* An atomic counts as a store; cp.async as a global load and a shared store. */
    SimTraffic global_loads, global_stores, shared_loads, shared_stores;
    uint64_t faults;            /* lines printed on stderr */
    uint64_t injected_failures; /* calls that failed because they were told to */
    uint64_t peak_bytes;
    /* A reset keeps these. Objects are allocations, modules, streams, events, graphs and cuBLAS
     * handles. */
    uint64_t live_bytes, live_allocations, live_objects;
} SimCounters;

typedef struct {
    SimCounters (*counters)();
    void (*reset_counters)();
    /* The nth call from now fails, once. 1 is the next call, and 0 disarms. */
    void (*fail_call)(uint64_t n);
    /* The latest fault's line, or "". */
    const char *(*last_fault)();
} SimControl;

extern const SimControl sim_control;
