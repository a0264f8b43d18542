/* From addresses to data, in every space, with every check on the way. */
#include "sim/warp/memory.h"
#include "sim/warp/races.h"

#include <inttypes.h>

static const char *const space_names[] = {"global",    "shared",   "local",
                                          "parameter", "constant", "generic"};

[[noreturn]] static void refuse(Warp *warp, int lane, Space space, uint64_t address, int bytes,
                                Problem problem)
{
    fault(warp, lane, problem.code, "%s access of %d bytes at %#" PRIx64 " %s", space_names[space],
          bytes, address, problem.text);
}

void request_start(Warp *warp, Request *request, int index, Space space, Intent intent, int width)
{
    const uint64_t *bases = operand(warp, index);
    uint64_t offset = warp->instruction->offsets[index > 0], any_bits = 0;
    uint64_t mask = low_bits(space == SHARED || space == LOCAL || space == PARAMETER ? 32 : 64);
    request->space = space;
    request->intent = intent;
    request->lanes = warp->active;
    request->width = width;
    for (int lane = 0; lane < LANES; lane++)
        any_bits |= request->addresses[lane] = (bases[lane] + offset) & mask;
    if (any_bits & (width - 1))
        FOR_EACH (lane, request->lanes)
            if (request->addresses[lane] & (width - 1))
                refuse(warp, lane, space, request->addresses[lane], width,
                       (Problem){CUDA_ERROR_MISALIGNED_ADDRESS, "is misaligned"});
}

static uint8_t *heap_data(Warp *warp, int lane, Space space, uint64_t address, int bytes,
                          Intent intent)
{
    uint8_t *data;
    const Problem *problem = heap_access(address, bytes, intent, &data);
    if (problem)
        refuse(warp, lane, space, address, bytes, *problem);
    return data;
}

uint8_t *global_data(Warp *warp, int lane, uint64_t address, int bytes, Intent intent)
{
    if (!(warp->waited_for_grid & only(lane)))
        refuse(warp, lane, GLOBAL, address, bytes,
               (Problem){CUDA_ERROR_LAUNCH_FAILED, "comes before griddepcontrol.wait"});
    return heap_data(warp, lane, GLOBAL, address, bytes, intent);
}

static uint8_t *constant_data(Warp *warp, int lane, uint64_t address, int bytes, Intent intent)
{
    return heap_data(warp, lane, CONSTANT, address, bytes, intent);
}

static void check_range(Warp *warp, int lane, Space space, uint64_t address, int bytes, size_t size)
{
    if (address + bytes > size)
        refuse(warp, lane, space, address, bytes,
               (Problem){CUDA_ERROR_ILLEGAL_ADDRESS, "is out of range"});
}

uint8_t *shared_data(Warp *warp, int lane, uint64_t address, int bytes)
{
    check_range(warp, lane, SHARED, address, bytes, warp->block->shared.size);
    return warp->block->shared.data + address;
}

static void locate(Warp *warp, Request *request)
{
    const Launch *launch = warp->block->launch;
    const uint64_t *addresses = request->addresses;
    Space space = request->space;
    int width = request->width;
    if (space == GLOBAL || space == CONSTANT) {
        FOR_EACH (lane, request->lanes)
            request->data[lane] = (space == GLOBAL ? global_data : constant_data)(
                warp, lane, addresses[lane], width, request->intent);
        return;
    }
    size_t size = space == SHARED ? warp->block->shared.size : launch->kernel->bytes[space];
    size_t lane_stride = space == LOCAL ? size : 0;
    uint8_t *base = space == SHARED  ? warp->block->shared.data
                    : space == LOCAL ? warp->local
                                     : launch->parameters;
    FOR_EACH (lane, request->lanes) {
        check_range(warp, lane, space, addresses[lane], width, size);
        request->data[lane] = base + lane * lane_stride + addresses[lane];
    }
}

static void resolve_read(Warp *warp, Request *request)
{
    locate(warp, request);
    if (request->space == SHARED) {
        races_prepare(&warp->block->shared, request->width);
        races_check_reads(warp, request);
    }
}

/* Only the bytes that the program uses need to exist, so each is read alone, into `values`. */
static void resolve_widened_read(Warp *warp, Request *request, uint8_t values[LANES][WIDEST_ACCESS])
{
    FOR_EACH (lane, request->lanes)
        request->data[lane] = memset(values[lane], 0xff, WIDEST_ACCESS);
    FOR_EACH (byte, warp->instruction->used_bytes & low_bits(request->width)) {
        Request part = *request;
        part.width = 1;
        FOR_EACH (lane, part.lanes)
            part.addresses[lane] += byte;
        resolve_read(warp, &part);
        FOR_EACH (lane, part.lanes)
            values[lane][byte] = *part.data[lane];
    }
}

static void resolve_write(Warp *warp, Request *request, uint8_t values[LANES][WIDEST_ACCESS])
{
    int width = request->width;
    locate(warp, request);
    if (request->space == SHARED)
        races_prepare(&warp->block->shared, width);
    FOR_EACH (lane, request->lanes) {
        if (request->space == SHARED && request->intent == UPDATE)
            races_check_atomic(warp, lane, request->addresses[lane], width);
        else if (request->space == SHARED)
            races_check_store(warp, lane, request->addresses[lane], width, values[lane]);
        if (request->intent == WRITE)
            memcpy(request->data[lane], values[lane], width);
    }
}

static void resolve_in_one_space(Warp *warp, Request *request, uint8_t values[LANES][WIDEST_ACCESS])
{
    count_traffic(request);
    if (request->intent != READ)
        resolve_write(warp, request, values);
    else if (warp->instruction->used_bytes)
        resolve_widened_read(warp, request, values);
    else
        resolve_read(warp, request);
}

static Space window_of(uint64_t address)
{
    return address >> WINDOW_SHIFT <= PARAMETER ? address >> WINDOW_SHIFT : GLOBAL;
}

void request_resolve(Warp *warp, Request *request, uint8_t values[LANES][WIDEST_ACCESS])
{
    if (request->space != GENERIC) {
        resolve_in_one_space(warp, request, values);
        return;
    }
    for (Mask left = request->lanes; left; left &= ~request->lanes) {
        request->space = window_of(request->addresses[first_of(left)]);
        request->lanes = 0;
        FOR_EACH (lane, left) {
            if (window_of(request->addresses[lane]) != request->space)
                continue;
            request->lanes |= only(lane);
            request->addresses[lane] -= (uint64_t)request->space << WINDOW_SHIFT;
        }
        resolve_in_one_space(warp, request, values);
    }
}
