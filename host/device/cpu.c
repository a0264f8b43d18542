/* The CPU as a device. Addresses are pointers, and work is done by the time it is enqueued. */
#include "device/cpu.h"

#include <dlfcn.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "base/integers.h"
#include "device/machine.h"

/* See kernels/entry.c. */
typedef void KernelFunction(const uint64_t *arguments, long long block, void *scratch);

/* What a module's `library` points to. */
typedef struct {
    void *handle;
    char *scratch;
    size_t stride; /* between the scratch of one thread and the next */
} Library;

enum { CACHE_LINE = 64, PAGE = 4096, HUGE_PAGE = 2 << 20 };

static void *pointer_to(Address address)
{
    return (void *)(uintptr_t)address; // NOLINT(performance-no-int-to-ptr): it came from one
}

/* Large matrices are walked down their columns, which with small pages misses the TLB each row. */
static void *allocate_aligned(size_t bytes)
{
    bool huge = bytes >= HUGE_PAGE / 4;
    size_t alignment = huge ? HUGE_PAGE : CACHE_LINE;
    bytes = round_up(larger((int64_t)bytes, 1), (int64_t)alignment);
    void *memory = aligned_alloc(alignment, bytes);
    if (memory && huge)
        madvise(memory, bytes, MADV_HUGEPAGE);
    return memory;
}

static bool allocate(Device *, size_t bytes, Address *address, Error *error)
{
    *address = (uintptr_t)allocate_aligned(bytes);
    return *address || out_of_memory(error);
}

static void release(Device *, Address address)
{
    free(pointer_to(address));
}

static bool free_memory(Device *, size_t *bytes, Error *)
{
    *bytes = matpow_host_memory();
    return true;
}

static bool load(Device *device, Module *module, Error *error)
{
    const Kernel *kernel = module->kernel;
    Library *library = module->library = calloc(1, sizeof *library);
    if (!library)
        return out_of_memory(error);
    library->stride = round_up(kernel->shared_bytes, PAGE);
    library->scratch = allocate_aligned(library->stride * device->target.processors);
    if (!library->scratch)
        return out_of_memory(error);
    library->handle = open_kernel((Cpu *)device, module, error);
    if (!library->handle)
        return false;
    module->function = dlsym(library->handle, kernel->name);
    return module->function || fail(error, MATPOW_FAILED, "cc made no %s", kernel->name);
}

static void unload(Device *, Module *module)
{
    Library *library = module->library;
    if (!library)
        return;
    if (library->handle)
        dlclose(library->handle);
    free(library->scratch);
    free(library);
}

typedef struct {
    KernelFunction *function;
    const uint64_t *arguments;
    const Library *library;
    int64_t next, blocks;
    int threads;
} Work;

/* Returns how much sooner one thread would have finished, which is negative if all goes well. The
 * team is always the same size, because OpenMP ends the threads that a smaller one leaves. */
static double finish_as_team(Work work)
{
    double start = now(), working = 0;
#pragma omp parallel num_threads(work.threads) reduction(+ : working)
    {
        char *scratch = work.library->scratch + omp_get_thread_num() * work.library->stride;
        double joined = now();
#pragma omp for schedule(dynamic) nowait
        for (int64_t block = work.next; block < work.blocks; block++)
            work.function(work.arguments, block, scratch);
        working += now() - joined;
    }
    return now() - start - working;
}

/* When another program has one of its cores, a team waits out a time slice at each barrier, however
 * short the launch. After such a wait the caller works alone for a while, in proportion to it. */
static bool launch(Device *device, Queue *, const Module *module, int64_t blocks,
                   const uint64_t *arguments, int, bool, Error *)
{
    const double time_slice = 1e-3, patience = 8;
    Cpu *cpu = (Cpu *)device;
    Work work = {(KernelFunction *)module->function, arguments, module->library, 0, blocks,
                 device->target.processors};
    while (work.next < blocks &&
           (work.threads == 1 || work.next + 1 == blocks || now() < cpu->alone_until))
        work.function(arguments, work.next++, work.library->scratch);
    double lost = work.next < blocks ? finish_as_team(work) : 0;
    if (lost > time_slice)
        cpu->alone_until = now() + patience * lost;
    return true;
}

static bool clear(Device *, Queue *, Address to, size_t bytes, Error *)
{
    memset(pointer_to(to), 0, bytes);
    return true;
}

static bool download(Device *, Queue *, void *to, Address from, size_t bytes, Error *)
{
    memcpy(to, pointer_to(from), bytes);
    return true;
}

static bool upload(Device *device, Queue *queue, Address to, const void *from, size_t bytes,
                   Error *error)
{
    return download(device, queue, pointer_to(to), (uintptr_t)from, bytes, error);
}

static bool start_clock(Device *, Queue *queue, Error *)
{
    queue->started = now();
    return true;
}

static bool stop_clock(Device *, Queue *queue, double *seconds, Error *)
{
    *seconds = now() - queue->started;
    return true;
}

static void close_queue(Device *, Queue *)
{
}

static bool enter(Device *, Error *)
{
    return true;
}

static void leave(Device *)
{
}

static void close_cpu(Device *device)
{
    free(device);
}

Device *open_cpu(int threads, Error *error)
{
    Cpu *cpu = calloc(1, sizeof *cpu);
    if (!cpu)
        return (void)out_of_memory(error), nullptr;
    cpu->device = (Device){.close = close_cpu,
                           .enter = enter,
                           .leave = leave,
                           .free_memory = free_memory,
                           .allocate = allocate,
                           .release = release,
                           .load = load,
                           .unload = unload,
                           .open_queue = start_clock, /* a queue is nothing but its clock */
                           .close_queue = close_queue,
                           .start_clock = start_clock,
                           .stop_clock = stop_clock,
                           .clear = clear,
                           .upload = upload,
                           .download = download,
                           .launch = launch};
    identify_processor(cpu, threads);
    find_compiler(cpu);
    cache_open(&cpu->device.cache);
    return &cpu->device;
}
