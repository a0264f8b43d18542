/* Exact integers. */
#include "run/kinds.h"

static bool build(matpow_plan *plan, Error *error)
{
    (void)plan;
    return fail(error, MATPOW_USAGE, "this is not in this version");
}

const Kind exact_kind = {build};
