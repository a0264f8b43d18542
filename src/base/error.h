/* Recording why something failed. */
#pragma once

#include "matpow.h"

typedef matpow_error Error;

/* Keeps the first cause: a later one is its consequence. */
[[gnu::format(printf, 3, 4)]] void error_set(Error *error, matpow_status status, const char *format,
                                             ...);

/* Changes the node that the message ends with, if it has one. */
void set_node(Error *error, int64_t node);

/* Fails with "WHAT node N", where N is row + 1. */
bool fail_at_row(Error *error, matpow_status status, const char *what, int64_t row);

/* `return fail(...)`. A macro, so that analysers see that it is false. */
#define fail(...) (error_set(__VA_ARGS__), false)
#define out_of_memory(error) fail(error, MATPOW_NO_RESOURCE, "out of memory")
