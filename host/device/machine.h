/* The host's clock and memory, and the ranges that a profiler shows. */
#pragma once

#include "matpow.h"

double now();

/* NVTX ranges, which nest. They cost nothing unless a profiler is attached. */
void begin_range(const char *name);
void end_range();

/* Sorts them. */
double median(double *times, int count);
