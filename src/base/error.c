/* Recording why something failed. */
#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void error_set(Error *error, matpow_status status, const char *format, ...)
{
    if (error->status != MATPOW_OK)
        return;
    error->status = status;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

void set_node(Error *error, int64_t node)
{
    if (!error->node)
        return;
    char *number = strrchr(error->message, ' ') + 1;
    snprintf(number, error->message + sizeof error->message - number, "%lld", (long long)node);
    error->node = node;
}

bool fail_at_row(Error *error, matpow_status status, const char *what, int64_t row)
{
    if (error->status == MATPOW_OK)
        error->node = row + 1;
    return fail(error, status, "%s node %lld", what, (long long)row + 1);
}
