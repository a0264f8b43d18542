/* The trial of tensor cores, for programs that multiply blocks. */
#pragma once

#include "run/plan.h"

/* Call it before the plan adopts anything. If the program is not to be trusted, the plan gets a
 * note, and the caller is to make it again with the multiplier "tile". */
bool try_multiplier(matpow_plan *plan, const Program *program, const Job *job, bool *trusted,
                    Error *error);
