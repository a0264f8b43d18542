/* --plot. */
#pragma once

#include "cli/run.h"

/* Fails before the work is done if the request's plot cannot be drawn of a result of this shape. */
bool plot_check(const Run *run, const Cells *result, Error *error);

/* Draws a power or a closure, if the request asks for that. */
bool plot_result(const Run *run, const Cells *result, Error *error);
