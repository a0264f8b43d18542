/* Opening NVIDIA's libraries at run time, so that one binary runs with or without them. */
#pragma once

#include "base/error.h"

/* Tables are made from lists of function names. The toolkit's headers give each its type, and
 * rename it to the version that has that type, as cuMemAlloc to cuMemAlloc_v2. */
#define QUOTED(name) #name
#define FUNCTION_POINTER(name) typeof(name) *(name);
#define FUNCTION_NAME(name) QUOTED(name),

/* Fills `table`, which is one pointer for each name, up to a null. Returns a missing name, or null.
 */
const char *find_functions(void *library, const char *const *names, void *table);

/* libNAME.so.MAJOR from a system, conda or pip install: the newest that the driver can run.
 * NVIDIA's libraries do not unload cleanly, so it is never closed. */
void *open_toolkit_library(const char *name, int newest_major);
