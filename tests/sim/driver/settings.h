/* The machine that the simulator poses as, chosen by the environment. */
#pragma once

#include <cuda.h>
#include <stdint.h>

enum { MOST_DEVICES = 16 };

/* The same on every card. */
enum {
    WARP_SIZE = 32,
    MOST_THREADS = 1024,
    MOST_BLOCK_DEPTH = 64,
    MOST_GRID_HEIGHT = 65535,
    REGISTERS_PER_SM = 65536,
    DEFAULT_SHARED_BYTES = 48 * 1024
};

typedef struct {
    const char *key, *name;
    int architecture, multiprocessors, memory_mebibytes;
    int clock_khz, memory_clock_khz, bus_bits, cache_mebibytes, single_to_double;
    int threads_per_sm, blocks_per_sm, shared_per_sm, reserved_shared;
} Card;

typedef struct {
    const Card *card; /* null if the name is unknown */
    size_t memory_bytes;
    int driver_version, device_count;
    bool breaks_mma;
    uint64_t failing_call; /* counted from 1, or 0 */
    char failing_function[64];
    int failure_code;
} Settings;

/* Read once, at the first call. */
const Settings *settings();

static inline int most_shared_per_block(const Card *card)
{
    return card->shared_per_sm - card->reserved_shared;
}

/* Whether to behave like the toolkit's link-time stub, in which every call fails. */
bool is_stub();
