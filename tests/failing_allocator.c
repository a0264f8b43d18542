/* Fails the project's own allocations on demand. */
#include "failing_allocator.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>

static atomic_long countdown;

long fail_allocation(long n)
{
    long left = atomic_exchange(&countdown, n);
    return left > 0 ? left : 0;
}

[[gnu::constructor]] static void start_countdown()
{
    const char *n = getenv("MATPOW_FAIL_ALLOCATION");
    countdown = n ? strtol(n, nullptr, 10) : 0;
}

static bool is_due()
{
    bool due = atomic_fetch_sub(&countdown, 1) == 1;
    if (due)
        errno = ENOMEM;
    return due;
}

#define WRAP(name, parameters, ...)                                                                \
    void *__real_##name parameters;                                                                \
    void *__wrap_##name parameters                                                                 \
    {                                                                                              \
        return is_due() ? nullptr : __real_##name(__VA_ARGS__);                                    \
    }

WRAP(malloc, (size_t size), size)
WRAP(calloc, (size_t count, size_t size), count, size)
WRAP(realloc, (void *old, size_t size), old, size)
WRAP(aligned_alloc, (size_t alignment, size_t size), alignment, size)
WRAP(strdup, (const char *text), text)
