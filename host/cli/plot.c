/* --plot. */
#include "cli/plot.h"

bool plot_check(const Run *run, const Cells *result, Error *error)
{
    (void)result;
    return !run->request->plot || fail(error, MATPOW_USAGE, "this is not in this version");
}

bool plot_result(const Run *run, const Cells *result, Error *error)
{
    return plot_check(run, result, error);
}
