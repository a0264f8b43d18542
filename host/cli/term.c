/* term. */
#include "cli/run.h"

bool command_term(Run *run, Error *error)
{
    (void)run;
    return fail(error, MATPOW_USAGE, "this is not in this version");
}
