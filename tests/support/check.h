/* The test runner. It is ours because `make gpu-check` must build on a machine that has nothing
 * but a compiler and the CUDA toolkit. Each test runs in a process of its own, in which it may
 * change the environment or crash. A program runs all its tests, or those whose names contain its
 * argument. */
#pragma once

#include <stdint.h>

#define TEST(name)                                                                                 \
    static void name();                                                                            \
    [[gnu::constructor]] static void register_##name()                                             \
    {                                                                                              \
        check_register(#name, name);                                                               \
    }                                                                                              \
    static void name()

#define CHECK_THAT(condition, ...)                                                                 \
    ((condition) ? (void)0 : check_fail(__FILE__, __LINE__, __VA_ARGS__))
#define CHECK(condition) CHECK_THAT(condition, "%s", #condition)

void check_register(const char *name, void (*test)());
[[gnu::format(printf, 3, 4), noreturn]] void check_fail(const char *file, int line,
                                                        const char *format, ...);
[[noreturn]] void check_skip(const char *reason);

/* An empty folder that is removed after the test. */
const char *check_folder();

/* Seeded, so that a failure repeats. random_unit is in [0, 1). */
uint64_t random_bits(uint64_t *seed);
double random_unit(uint64_t *seed);
