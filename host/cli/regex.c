/* regex. */
#include "cli/run.h"

bool command_regex(Run *run, Error *error)
{
    (void)run;
    return fail(error, MATPOW_USAGE, "this is not in this version");
}
