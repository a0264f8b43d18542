/* Each piece of shared memory remembers its last write and its latest reads, as stamps: a time with
 * the thread in its low bits. Barriers pass on what their members have seen, as vector clocks do.
 * The clock runs on from block to block, so that nothing needs clearing between them. */
#include "sim/warp/races.h"

#include "sim/base/storage.h"

#include <stdlib.h>

enum { THREAD_BITS = 1023, ATOMIC = 1024, TICK = 2048 };
/* Makes an unfinished cp.async later than every barrier. */
#define IN_FLIGHT ((Stamp)1 << 63)

static Stamp tick(SharedMemory *shared)
{
    return shared->now += TICK;
}

/* Histories start coarse, and are split when a narrower access comes. */
void races_prepare(SharedMemory *shared, int width)
{
    int grain = __builtin_ctz(width);
    if (shared->histories && grain >= shared->grain)
        return;
    size_t count = round_up(shared->size, WIDEST_ACCESS) >> grain;
    History *histories = zeroed(count * sizeof *histories);
    for (size_t i = 0; shared->histories && i < count; i++)
        histories[i] = shared->histories[i >> (shared->grain - grain)];
    free(shared->histories);
    shared->histories = histories;
    shared->grain = grain;
}

void races_start_block(SharedMemory *shared)
{
    shared->block_start = shared->last_full_barrier = tick(shared);
}

static Stamp stamp_of(const Warp *warp, int lane)
{
    return warp->block->shared.now + warp->index * LANES + lane;
}

static bool is_ordered(const Warp *warp, int lane, Stamp stamp)
{
    int other_warp = (stamp & THREAD_BITS) / LANES, other_lane = stamp % LANES;
    if (stamp < warp->block->shared.last_full_barrier || stamp < warp->seen[other_warp])
        return true;
    return other_warp == warp->index &&
           (other_lane == lane || stamp < warp->seen_by_lane[lane][other_lane]);
}

static void require_order(Warp *warp, int lane, const History *history, Stamp stamp,
                          const char *access)
{
    const SharedMemory *shared = &warp->block->shared;
    if (!is_ordered(warp, lane, stamp))
        fault(warp, lane, CUDA_ERROR_LAUNCH_FAILED,
              "race on shared memory at %#tx, which thread %d %s with no barrier since",
              (history - shared->histories) << shared->grain, (int)(stamp & THREAD_BITS), access);
}

/* Whether this block has written here. It is a fault if the write has yet to land. */
static bool is_written(Warp *warp, int lane, const History *history)
{
    if ((history->write & ~IN_FLIGHT) < warp->block->shared.block_start)
        return false;
    if (history->write & IN_FLIGHT)
        fault(warp, lane, CUDA_ERROR_LAUNCH_FAILED,
              "shared access needs a wait for the cp.async of thread %d",
              (int)(history->write & THREAD_BITS));
    return true;
}

static void require_written(Warp *warp, int lane, const History *history)
{
    const SharedMemory *shared = &warp->block->shared;
    if (!is_written(warp, lane, history))
        fault(warp, lane, CUDA_ERROR_LAUNCH_FAILED, "shared access at %#tx reads unwritten memory",
              (history - shared->histories) << shared->grain);
}

static History *history_at(const Warp *warp, uint32_t address)
{
    return warp->block->shared.histories + (address >> warp->block->shared.grain);
}

/* A later writer differs from at least one of the three readers that are kept, if it differs from
 * any reader at all. */
static void record_read(History *history, Stamp stamp)
{
    Stamp difference = (history->read ^ stamp) & THREAD_BITS;
    if (difference >= LANES)
        history->read_by_other_warp = history->read;
    else if (difference)
        history->read_by_other_lane = history->read;
    history->read = stamp;
}

void races_check_reads(Warp *warp, const Request *request)
{
    const SharedMemory shared = warp->block->shared;
    Stamp first_stamp = stamp_of(warp, 0), settled = shared.last_full_barrier - shared.block_start;
    for (int piece = 0; piece < request->width >> shared.grain; piece++)
        FOR_EACH (lane, request->lanes) {
            History *history =
                &shared.histories[(request->addresses[lane] >> shared.grain) + piece];
            if (history->write - shared.block_start >= settled) {
                require_written(warp, lane, history);
                require_order(warp, lane, history, history->write, "wrote");
            }
            record_read(history, first_stamp + lane);
        }
}

/* `kind` is 0, ATOMIC or IN_FLIGHT. Writes need no order if both are atomic or leave one value. */
static void check_write(Warp *warp, int lane, uint32_t address, int bytes, Stamp kind,
                        bool changes_value)
{
    History *end = history_at(warp, address + bytes);
    for (History *history = history_at(warp, address); history < end; history++) {
        if (kind == ATOMIC)
            require_written(warp, lane, history);
        if (is_written(warp, lane, history) && changes_value && !(history->write & kind & ATOMIC))
            require_order(warp, lane, history, history->write, "wrote");
        require_order(warp, lane, history, history->read, "read");
        require_order(warp, lane, history, history->read_by_other_lane, "read");
        require_order(warp, lane, history, history->read_by_other_warp, "read");
        history->write = stamp_of(warp, lane) | kind;
    }
}

void races_check_store(Warp *warp, int lane, uint32_t address, int bytes, const uint8_t *value)
{
    check_write(warp, lane, address, bytes, 0,
                memcmp(warp->block->shared.data + address, value, bytes) != 0);
}

void races_check_atomic(Warp *warp, int lane, uint32_t address, int bytes)
{
    check_write(warp, lane, address, bytes, ATOMIC, true);
}

void races_start_copy(Warp *warp, int lane, uint32_t address, int bytes)
{
    check_write(warp, lane, address, bytes, IN_FLIGHT, true);
}

void races_finish_copy(Warp *warp, AsyncCopy copy)
{
    History *end = history_at(warp, copy.address + copy.bytes);
    for (History *history = history_at(warp, copy.address); history < end; history++)
        history->write = stamp_of(warp, copy.lane);
}

static void merge(Stamp into[32], const Stamp from[32])
{
    for (int i = 0; i < 32; i++)
        into[i] = into[i] > from[i] ? into[i] : from[i];
}

void races_sync_lanes(Warp *warp, Mask members)
{
    Stamp now = tick(&warp->block->shared), seen[LANES] = {};
    if (members == warp->present) {
        warp->seen[warp->index] = now;
        return;
    }
    FOR_EACH (lane, members) {
        merge(seen, warp->seen_by_lane[lane]);
        seen[lane] = now;
    }
    FOR_EACH (lane, members)
        merge(warp->seen_by_lane[lane], seen);
}

void races_arrive(Warp *warp, Barrier *barrier)
{
    merge(barrier->seen, warp->seen);
    barrier->seen[warp->index] = tick(&warp->block->shared);
}

void races_depart(Warp *warp, const Barrier *barrier)
{
    merge(warp->seen, barrier->seen);
    if (!barrier->expected_threads)
        warp->block->shared.last_full_barrier = tick(&warp->block->shared);
}
