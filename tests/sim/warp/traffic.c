/* Counts what a request would cost: sectors in global memory, bank conflicts in shared memory. */
#include "sim/base/report.h"
#include "sim/warp/memory.h"

enum { SECTOR_BYTES = 32, BANKS = 32, BANK_BYTES = 4 };

static int count_sectors(const Request *request)
{
    uint64_t sectors[LANES], highest = 0;
    int count = 0;
    FOR_EACH (lane, request->lanes) {
        uint64_t sector = request->addresses[lane] / SECTOR_BYTES;
        int i = sector > highest ? 0 : count;
        while (i > 0 && sectors[i - 1] != sector)
            i--;
        if (i == 0)
            sectors[count++] = sector;
        highest = sector > highest ? sector : highest;
    }
    return count;
}

/* The banks serve a request in phases, each of as many lanes as fill them: a half-warp at 8 bytes
 * and a quarter at 16. A slot is the banks that one access covers, in one phase. In each pass a
 * slot serves one address, to all the lanes that want it, and a phase with lanes left is replayed.
 */
static int count_conflicts(const Request *request)
{
    int shift = __builtin_ctz(request->width > BANK_BYTES ? request->width : BANK_BYTES);
    uint32_t phase_lanes = BANKS * BANK_BYTES >> shift, units[LANES], slots[LANES];
    for (uint32_t lane = 0; lane < LANES; lane++) {
        units[lane] = request->addresses[lane] >> shift;
        slots[lane] = (lane & -phase_lanes) | (units[lane] & (phase_lanes - 1));
    }
    int replays = 0;
    for (Mask left = request->lanes; left;) {
        uint32_t served[LANES] = {};
        FOR_EACH (lane, left)
            served[slots[lane]] = units[lane];
        Mask passed_over = 0;
        for (uint32_t lane = 0; lane < LANES; lane++)
            passed_over |= (Mask)(served[slots[lane]] != units[lane]) << lane;
        left &= passed_over;
        for (uint64_t rest = left; rest; rest >>= phase_lanes)
            replays += (rest & low_bits(phase_lanes)) != 0;
    }
    return replays;
}

void count_traffic(const Request *request)
{
    bool is_load = request->intent == READ;
    SimTraffic *traffic;
    if (request->space == GLOBAL && request->lanes) {
        traffic = is_load ? &counters.global_loads : &counters.global_stores;
        traffic->sectors += count_sectors(request);
    } else if (request->space == SHARED) {
        traffic = is_load ? &counters.shared_loads : &counters.shared_stores;
        traffic->conflicts += count_conflicts(request);
    } else {
        return;
    }
    traffic->requests++;
    traffic->by_width[request->width]++;
    traffic->bytes += request->width * __builtin_popcount(request->lanes);
}
