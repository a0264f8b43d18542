/* Not in this version. */
#include "compare/baselines.h"

bool compare_closure(matpow_plan *plan, Data data, matpow_comparison *comparison, Error *error)
{
    (void)plan, (void)data, (void)comparison;
    return fail(error, MATPOW_USAGE, "this is not in this version");
}

bool compare_inverse(matpow_plan *plan, Data data, matpow_comparison *comparison, Error *error)
{
    (void)plan, (void)data, (void)comparison;
    return fail(error, MATPOW_USAGE, "this is not in this version");
}
