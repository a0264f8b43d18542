/* --plot. */
#pragma once

#include "cli/walk.h"

/* Fails before the work is done if the request's plot cannot be drawn of a result of this shape. */
bool plot_check(const Run *run, const Cells *result, Error *error);

/* Draws a power or a closure, if the request asks for that. */
bool plot_result(const Run *run, const Cells *result, Error *error);

/* ---- plot_walk.c: the same two for a walk ---- */

bool plot_check_walk(const Run *run, const Walker *walker, Error *error);
bool plot_walk(Run *run, const Walker *walker, Error *error);
