/* The host's clock and memory, and the ranges that a profiler shows. */
#include "device/machine.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#if __has_include(<nvtx3/nvToolsExt.h>)
#include <nvtx3/nvToolsExt.h>
#else
#define nvtxRangePushA(name) (void)(name)
#define nvtxRangePop()
#endif

double now()
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static double limit_in_file(const char *path)
{
    char line[32] = "";
    FILE *file = fopen(path, "re");
    if (!file)
        return INFINITY;
    double limit = fgets(line, sizeof line, file) ? (double)strtoull(line, nullptr, 10) : 0;
    fclose(file);
    return limit > 0 ? limit : INFINITY;
}

/* Slurm and systemd set their limits on a group that may be anywhere above the process's own. */
static double limit_of_groups()
{
    char group[PATH_MAX] = "", path[PATH_MAX + 32];
    FILE *file = fopen("/proc/self/cgroup", "re");
    for (char line[PATH_MAX]; file && fgets(line, sizeof line, file);)
        sscanf(line, "0::%s", group);
    if (file)
        fclose(file);
    double bytes = limit_in_file("/sys/fs/cgroup/memory.max");
    for (; group[0] == '/' && group[1]; *strrchr(group, '/') = '\0') {
        snprintf(path, sizeof path, "/sys/fs/cgroup%s/memory.max", group);
        bytes = fmin(bytes, limit_in_file(path));
    }
    return bytes;
}

size_t matpow_host_memory()
{
    double bytes = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    bytes = fmin(bytes, limit_of_groups());
    bytes = fmin(bytes, limit_in_file("/sys/fs/cgroup/memory/memory.limit_in_bytes"));
    struct rlimit own;
    return (size_t)(getrlimit(RLIMIT_AS, &own) == 0 ? fmin(bytes, (double)own.rlim_cur) : bytes);
}

void begin_range(const char *name)
{
    nvtxRangePushA(name);
}

void end_range()
{
    nvtxRangePop();
}

static int ascending(const void *a, const void *b)
{
    double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

double median(double *times, int count)
{
    if (count > 1)
        qsort(times, count, sizeof *times, ascending);
    return (times[(count - 1) / 2] + times[count / 2]) / 2;
}
