/* The parts of the CPU device. */
#pragma once

#include "device/device.h"

typedef struct {
    Device device;
    Path cc;             /* empty if there is no compiler */
    char release[64];    /* tells one build of the compiler from another, without running it */
    char features[4096]; /* what -march=native means here */
    double alone_until;  /* launches take one thread until this time */
} Cpu;

/* Fills in the name, the features and the target. */
void identify_processor(Cpu *cpu, int threads);

/* Looks for `cc` in PATH. */
void find_compiler(Cpu *cpu);

/* The kernel as an open shared library, from the cache or else from the compiler. */
void *open_kernel(const Cpu *cpu, Module *module, Error *error);
