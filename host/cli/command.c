/* The command line, from a request to an exit code. */
#include "cli/command.h"

#include <omp.h>

#include "cli/help.h"
#include "cli/run.h"
#include "cli/style.h"
#include "io/output.h"

static void run_command(const Request *request, Error *error)
{
    static const struct {
        const char *operation;
        bool (*perform)(Run *run, Error *error);
    } commands[] = {
        [SHORT_FORM] = {"walk", command_walk}, [WALK] = {"walk", command_walk},
        [POWER] = {"power", command_power},    [EMIT] = {"emit", command_emit},
        [INFO] = {"info", command_info},       [CLOSURE] = {"closure", command_power},
        [TERM] = {"term", command_term},       [REGEX] = {"regex", command_regex},
    };
    if (request->machine.threads)
        omp_set_num_threads(request->machine.threads); /* for reading and writing too */
    Run run = {.request = request, .operation = commands[request->command].operation};
    bool done = commands[request->command].perform(&run, error);
    if (done || error->status == MATPOW_UNSETTLED)
        run_flush_notes(&run);
    run_free(&run);
}

void command_perform(const Request *request, Error *error)
{
    if (request->help)
        print_help(request->command);
    else if (request->version)
        puts("matpow_gpu " MATPOW_VERSION);
    else
        run_command(request, error);
}

int command_finish(Error *error)
{
    output_flush(stdout, "-", error);
    if (error->status) {
        print_styled(stderr, ALARM, "matpow_gpu: ");
        print_line("", error->message);
    }
    return error->status;
}
