/* An inverse. */
#include "run/kinds.h"

static bool build(matpow_plan *plan, Error *error)
{
    (void)plan;
    return fail(error, MATPOW_USAGE, "this is not in this version");
}

const Kind inverse_kind = {build};
