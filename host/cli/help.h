/* --help. */
#pragma once

#include "cli/request.h"

/* One screen about them all for SHORT_FORM, and otherwise the command's flags and examples. */
void print_help(Command command);
