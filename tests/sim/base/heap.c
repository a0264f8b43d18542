/* Global memory, with a record of which bytes were written and which stream last used them. */
#include "sim/base/heap.h"

#include "sim/base/order.h"
#include "sim/base/storage.h"

#include <stdlib.h>

/* Allocations are aligned as well as the driver promises, and no better. */
enum { OFFSET_BITS = 36, ALIGNMENT = 256 };

typedef struct {
    uint8_t *data, *written;
    size_t size, unwritten;
    Moment last_write, last_read;
} Allocation;

static Allocation *allocations;
static int allocation_count;

static const Problem out_of_range = {CUDA_ERROR_ILLEGAL_ADDRESS, "is out of range"};
static const Problem unwritten = {CUDA_ERROR_LAUNCH_FAILED, "reads unwritten memory"};
static const Problem unordered = {CUDA_ERROR_LAUNCH_FAILED, "needs a wait for another stream"};

static CUdeviceptr base_of(uint64_t index)
{
    return ((index + 1) << OFFSET_BITS) + ALIGNMENT;
}

static uint64_t index_of(CUdeviceptr address)
{
    return (address >> OFFSET_BITS) - 1;
}

CUdeviceptr heap_allocate(size_t bytes)
{
    uint8_t *data = (bytes + ALIGNMENT) >> OFFSET_BITS ? nullptr : calloc(bytes, 2);
    if (!data)
        return 0;
    *APPEND(allocations, allocation_count) = (Allocation){data, data + bytes, bytes, bytes};
    return base_of(allocation_count - 1);
}

void heap_free(CUdeviceptr address)
{
    Allocation *allocation = &allocations[index_of(address)];
    free(allocation->data);
    *allocation = (Allocation){};
}

bool heap_contains(CUdeviceptr address, size_t bytes)
{
    uint64_t index = index_of(address), offset = address - base_of(index);
    return index < (uint64_t)allocation_count && offset < allocations[index].size &&
           bytes <= allocations[index].size - offset;
}

static bool is_concurrent(Moment moment)
{
    return moment.stream != present.stream && !order_is_past(moment);
}

static void mark_written(Allocation *allocation, size_t offset, size_t bytes)
{
    uint8_t *written = allocation->written + offset;
    size_t fresh = 0;
    for (size_t i = 0; i < bytes; i++) {
        fresh += !written[i];
        written[i] = true;
    }
    allocation->unwritten -= fresh;
}

const Problem *heap_access(CUdeviceptr address, size_t bytes, Intent intent, uint8_t **data)
{
    if (!heap_contains(address, bytes))
        return &out_of_range;
    Allocation *allocation = &allocations[index_of(address)];
    size_t offset = address - base_of(index_of(address));
    if (is_concurrent(allocation->last_write) ||
        (intent & WRITE && is_concurrent(allocation->last_read)))
        return &unordered;
    if (allocation->unwritten && intent & READ && memchr(allocation->written + offset, 0, bytes))
        return &unwritten;
    if (allocation->unwritten && intent & WRITE)
        mark_written(allocation, offset, bytes);
    *(intent & WRITE ? &allocation->last_write : &allocation->last_read) = present;
    *data = allocation->data + offset;
    return nullptr;
}
