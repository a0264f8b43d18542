/* Device allocations, copies and fills. */
#include "sim/driver/driver.h"

typedef struct {
    Object object;
    CUdeviceptr address;
    size_t bytes;
} Allocation;

typedef struct {
    CUdeviceptr device, other;
    size_t bytes;
    const void *source;
    void *destination;
    unsigned char value;
} Transfer;

static void release_allocation(void *object)
{
    Allocation *allocation = object;
    heap_free(allocation->address);
    allocation->object.context->allocated_bytes -= allocation->bytes;
    counters.live_bytes -= allocation->bytes;
    counters.live_allocations--;
}

static const Class allocation_class = {"allocation", release_allocation};

static size_t free_bytes()
{
    return settings()->memory_bytes - current_context()->allocated_bytes;
}

CUresult cuMemGetInfo(size_t *available, size_t *total)
{
    ENTER(NEEDS_CONTEXT);
    *available = free_bytes();
    *total = settings()->memory_bytes;
    return CUDA_SUCCESS;
}

CUresult cuMemAlloc(CUdeviceptr *result, size_t bytes)
{
    ENTER(NEEDS_CONTEXT);
    TRY(refuse_if_capturing());
    if (!bytes)
        return misuse(CUDA_ERROR_INVALID_VALUE, "an allocation cannot be empty");
    CUdeviceptr address = bytes <= free_bytes() ? heap_allocate(bytes) : 0;
    if (!address)
        return CUDA_ERROR_OUT_OF_MEMORY;
    Allocation *allocation = object_create(&allocation_class, sizeof *allocation);
    *result = allocation->address = address;
    allocation->bytes = bytes;
    current_context()->allocated_bytes += bytes;
    counters.live_allocations++;
    counters.live_bytes += bytes;
    if (counters.live_bytes > counters.peak_bytes)
        counters.peak_bytes = counters.live_bytes;
    return CUDA_SUCCESS;
}

CUresult cuMemFree(CUdeviceptr address)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    if (!address)
        return status;
    Allocation *allocation = object_next(&allocation_class, nullptr);
    while (allocation && allocation->address != address)
        allocation = object_next(&allocation_class, allocation);
    if (!allocation)
        return misuse(CUDA_ERROR_INVALID_VALUE, "%#llx is not an allocation", address);
    return object_destroy(&allocation_class, allocation, status ? status : refuse_if_capturing());
}

// NOLINTNEXTLINE(readability-non-const-parameter): cuda.h declares it
CUresult cuPointerGetAttributes(unsigned count, CUpointer_attribute *names, void **values,
                                CUdeviceptr address)
{
    ENTER(NEEDS_INIT);
    const Allocation *owner = object_next(&allocation_class, nullptr);
    while (owner && address - owner->address >= owner->bytes)
        owner = object_next(&allocation_class, owner);
    for (unsigned i = 0; i < count; i++)
        if (names[i] == CU_POINTER_ATTRIBUTE_MEMORY_TYPE)
            *(unsigned *)values[i] = owner ? CU_MEMORYTYPE_DEVICE : 0;
        else if (names[i] == CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL)
            *(int *)values[i] = owner ? device_of(owner->object.context) : CU_DEVICE_INVALID;
        else
            return misuse(CUDA_ERROR_NOT_SUPPORTED, "attribute %d is not simulated", names[i]);
    return CUDA_SUCCESS;
}

CUresult device_data(const char *what, CUdeviceptr address, size_t bytes, Intent intent,
                     uint8_t **data)
{
    const Problem *problem = heap_access(address, bytes, intent, data);
    if (problem)
        return report(problem->code, "%s of %zu bytes at %#llx %s", what, bytes, address,
                      problem->text);
    return CUDA_SUCCESS;
}

static CUresult copy_to_device(const void *arguments)
{
    const Transfer *transfer = arguments;
    uint8_t *data;
    TRY(device_data("a copy to the device", transfer->device, transfer->bytes, WRITE, &data));
    memcpy(data, transfer->source, transfer->bytes);
    counters.bytes_to_device += transfer->bytes;
    return CUDA_SUCCESS;
}

static CUresult copy_to_host(const void *arguments)
{
    const Transfer *transfer = arguments;
    uint8_t *data;
    TRY(device_data("a copy to the host", transfer->device, transfer->bytes, READ, &data));
    stream_deliver(transfer->destination, data, transfer->bytes);
    counters.bytes_to_host += transfer->bytes;
    return CUDA_SUCCESS;
}

static CUresult copy_on_device(const void *arguments)
{
    const Transfer *transfer = arguments;
    uint8_t *from, *to;
    TRY(device_data("a copy on the device", transfer->other, transfer->bytes, READ, &from));
    TRY(device_data("a copy on the device", transfer->device, transfer->bytes, WRITE, &to));
    memmove(to, from, transfer->bytes);
    return CUDA_SUCCESS;
}

static CUresult fill(const void *arguments)
{
    const Transfer *transfer = arguments;
    uint8_t *data;
    TRY(device_data("a fill", transfer->device, transfer->bytes, WRITE, &data));
    memset(data, transfer->value, transfer->bytes);
    return CUDA_SUCCESS;
}

static CUresult submit(CUstream stream, Task *task, Transfer transfer)
{
    if (!transfer.bytes)
        return stream_check(stream);
    if (!heap_contains(transfer.device, transfer.bytes))
        return misuse(CUDA_ERROR_INVALID_VALUE, "%zu bytes at %#llx are out of range",
                      transfer.bytes, transfer.device);
    return stream_submit(stream, task, &transfer, sizeof transfer);
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr device, const void *host, size_t bytes, CUstream stream)
{
    ENTER(NEEDS_CONTEXT);
    return submit(stream, copy_to_device, (Transfer){device, .bytes = bytes, .source = host});
}

CUresult cuMemcpyDtoHAsync(void *host, CUdeviceptr device, size_t bytes, CUstream stream)
{
    ENTER(NEEDS_CONTEXT);
    return submit(stream, copy_to_host, (Transfer){device, .bytes = bytes, .destination = host});
}

CUresult cuMemcpyDtoDAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream)
{
    ENTER(NEEDS_CONTEXT);
    return submit(stream, copy_on_device, (Transfer){to, from, bytes});
}

CUresult cuMemsetD8Async(CUdeviceptr device, unsigned char value, size_t bytes, CUstream stream)
{
    ENTER(NEEDS_CONTEXT);
    return submit(stream, fill, (Transfer){device, .bytes = bytes, .value = value});
}
