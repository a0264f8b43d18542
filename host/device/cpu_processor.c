/* What the planner and the cache need to know of this processor. */
#include <fcntl.h>
#include <omp.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/integers.h"
#include "device/cpu.h"

/* Only the start, since the kernel takes a while over each of a large machine's processors. */
static void read_cpuinfo(char *text, size_t size)
{
    int file = open("/proc/cpuinfo", O_RDONLY | O_CLOEXEC);
    ssize_t length = file < 0 ? 0 : read(file, text, size - 1);
    text[larger(length, 0)] = '\0';
    if (file >= 0)
        close(file);
}

/* Appends what follows the colon on the first line that starts with `key`. */
static void append_field(char *text, size_t size, const char *cpuinfo, const char *key)
{
    const char *line = strstr(cpuinfo, key), *colon = line ? strstr(line, ": ") : nullptr;
    size_t length = strlen(text);
    if (colon)
        snprintf(text + length, size - length, "%.*s", (int)strcspn(colon + 2, "\n"), colon + 2);
}

static void find_vectors(Target *target)
{
#if defined(__x86_64__)
    bool wide = __builtin_cpu_supports("avx512f");
    target->vector_bytes = wide ? 64 : __builtin_cpu_supports("avx2") ? 32 : 16;
    target->vector_registers = wide ? 32 : 16;
#else
    target->vector_bytes = 16;
    target->vector_registers = 32;
#endif
}

/* The clock stays at its typical figure: the real one wanders, and the choice of plan should not.
 */
void identify_processor(Cpu *cpu, int threads)
{
    static const char *const keys[] = {"\ncpu family", "\nmodel",    "\nCPU implementer",
                                       "\nCPU part",   "\nFeatures", "\nflags"};
    Device *device = &cpu->device;
    char cpuinfo[8192];
    read_cpuinfo(cpuinfo, sizeof cpuinfo);
    for (int i = 0; i < LENGTH(keys); i++)
        append_field(cpu->features, sizeof cpu->features, cpuinfo, keys[i]);
    append_field(device->name, sizeof device->name, cpuinfo, "\nmodel name");
    if (!device->name[0])
        snprintf(device->name, sizeof device->name, "CPU");

    device->target = typical_cpu();
    device->target.processors = threads > 0 ? threads : omp_get_max_threads();
    find_vectors(&device->target);
    long cache = sysconf(_SC_LEVEL2_CACHE_SIZE);
    if (cache > 0)
        device->target.cache = (size_t)cache;
}
