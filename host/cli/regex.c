/* regex. */
#include <stdlib.h>

#include "cli/run.h"
#include "io/automaton.h"

static bool print_expression(Run *run, const Automaton *automaton, const Vectors *starts,
                             const Vectors *ends, Error *error)
{
    matpow_automaton job = {automaton->states.count,
                            automaton->count,
                            automaton->from,
                            automaton->to,
                            (const char *const *)automaton->symbols,
                            starts->listed,
                            ends->listed,
                            starts->count,
                            ends->count};
    char *expression = matpow_regex(&job, error);
    if (!expression)
        return false;
    if (strcmp(expression, "a^") == 0)
        run_note(run, "no word leads from there to there, so this matches nothing");
    run_print_text(run, expression);
    fputs(run->request->json ? "" : "\n", stdout);
    free(expression);
    return true;
}

bool command_regex(Run *run, Error *error)
{
    const Request *request = run->request;
    Automaton automaton = {0};
    Vectors starts = {0}, ends = {0};
    bool done = automaton_read(request->file, &automaton, error) &&
                vectors_list(request->start, &automaton.states, &starts, error) &&
                vectors_list(request->targets, &automaton.states, &ends, error) &&
                print_expression(run, &automaton, &starts, &ends, error);
    automaton_free(&automaton);
    vectors_free(&starts);
    vectors_free(&ends);
    return done;
}
