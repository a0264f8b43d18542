/* Counts and faults. */
#include "sim/base/report.h"

#include <stdarg.h>
#include <stdio.h>

SimCounters counters;
static char line[1024];

CUresult report(CUresult code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    fprintf(stderr, "simulator: %s\n", line);
    counters.faults++;
    return code;
}

const char *last_report()
{
    return line;
}
