/* The command line, from a request to an exit code. */
#pragma once

#include "cli/request.h"

/* Prints the help or the version, or runs the command. */
void command_perform(const Request *request, Error *error);

/* Prints the error, if there is one, as a line on stderr, and returns the exit code. */
int command_finish(Error *error);
