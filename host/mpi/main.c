/* The matpow_gpu command, on the ranks that mpirun starts. */
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "cli/command.h"
#include "mpi/team.h"

/* Only the first rank has the standard input, and what one rank reads of a pipe is gone. */
static bool reads_a_stream(const Request *request)
{
    const char *paths[] = {request->file, request->input.nodes, request->restart, request->start};
    bool found = false;
    for (int i = 0; i < LENGTH(paths); i++) {
        struct stat status;
        found |= paths[i] && (strcmp(paths[i], "-") == 0 ||
                              (stat(paths[i], &status) == 0 && !S_ISREG(status.st_mode)));
    }
    return ranks_any(found);
}

static const char *obstacle(const Request *request)
{
    const struct {
        bool applies;
        const char *what;
    } obstacles[] = {
        {request->command > CLOSURE, "this command"},
        {request->follow, "--follow"},
        {request->compare, "--compare"},
        {request->plot, "--plot"},
        {request->strategy.explain_only, "--explain"},
        {request->machine.profile, "--profile"},
        {reads_a_stream(request), "input from a pipe"},
    };
    for (int i = 0; i < LENGTH(obstacles); i++)
        if (obstacles[i].applies)
            return obstacles[i].what;
    return nullptr;
}

/* Ranks that read different files would go different ways. A missing one is left to the reader. */
static bool check_same_file(const Request *request, Error *error)
{
    struct stat status;
    bool found = stat(request->file, &status) == 0;
    double size = found ? (double)status.st_size : 0;
    bool differs = ranks_most(size) != size && found;
    return !ranks_any(differs) ||
           fail(error, MATPOW_BAD_INPUT, "%s is not the same file on every rank", request->file);
}

static void perform_together(Team *team, Error *error)
{
    bool walks = team->request.command <= WALK;
    const char *operation = walks ? "walk" : team->request.command == POWER ? "power" : "closure";
    team->run = (Run){.request = &team->request, .operation = operation};
    team->request.quiet |= !is_first(&team->ranks);
    team_take_cores(team);
    signal(SIGXFSZ, SIG_IGN); /* the write fails instead, with a reason to report */
    bool done =
        check_same_file(&team->request, error) && (walks ? team_walk : team_power)(team, error);
    if (done || error->status == MATPOW_UNSETTLED)
        run_flush_notes(&team->run);
    run_free(&team->run);
}

static void perform_alone(const Request *request, const char *declined, Error *error)
{
    if (declined && !request->quiet)
        fprintf(stderr, "note: %s is not distributed, so one rank runs it\n", declined);
    command_perform(request, error);
}

static void perform(const Request *request, Ranks ranks, Error *error)
{
    Team team = {ranks, *request};
    bool shared = ranks.count > 1 && !request->help && !request->version;
    if (shared && !(team.declined = obstacle(request)))
        perform_together(&team, error);
    if (is_first(&ranks) && (!shared || team.declined))
        perform_alone(request, team.declined, error);
}

/* The first rank alone has the exit code, so that mpirun does not end it before it has spoken. */
int main(int count, char **arguments)
{
    /* mpirun gives each rank a terminal, wherever the output is really going. */
    if (getenv("OMPI_COMM_WORLD_SIZE"))
        setenv("NO_COLOR", "1", true);
    int threading;
    MPI_Init_thread(&count, &arguments, MPI_THREAD_SERIALIZED, &threading);
    Ranks ranks = ranks_meet();
    Error error = {};
    Request request;
    request_parse(count, arguments, &request, &error);
    if (ranks_agree(&ranks, &error))
        perform(&request, ranks, &error);
    int status = is_first(&ranks) ? command_finish(&error) : EXIT_SUCCESS;
    MPI_Finalize();
    return status;
}
