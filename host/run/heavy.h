/* Where a semiring's zero is an infinity, a path that overflows looks like no path at all. */
#pragma once

#include "plan/family.h"

/* Whether that might befall a path of so many edges with these weights, which may be null. */
bool is_heavy(const Job *job, double edges, const void *array, Type type, size_t count);
