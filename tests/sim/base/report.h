/* What the simulator tells the outside: counts and faults. */
#pragma once

#include "sim/control.h"

#include <cuda.h>

extern SimCounters counters;

/* Prints one line, counts it as a fault and returns the code. */
[[gnu::format(printf, 2, 3)]] CUresult report(CUresult code, const char *format, ...);
const char *last_report();
