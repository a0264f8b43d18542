/* `regex`: an automaton in, an expression out. */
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
    if (!(run->expression = matpow_regex(&job, error)))
        return false;
    const char *const *twins = automaton->states.twins;
    if (twins[0])
        run_note(run, "'%.60s' and '%.60s' are different states", twins[0], twins[1]);
    if (strcmp(run->expression, "a^") == 0)
        run_note(run, "no word leads from there to there, so this matches nothing");
    if (run->request->json)
        print_json(run, nullptr);
    else
        puts(run->expression);
    return true;
}

bool command_regex(Run *run, Error *error)
{
    const Request *request = run->request;
    Automaton automaton = {};
    Vectors starts = {}, ends = {};
    bool done = automaton_read(request->file, &automaton, error) &&
                vectors_list(request->start, &automaton.states, &starts, error) &&
                vectors_list(request->targets, &automaton.states, &ends, error) &&
                print_expression(run, &automaton, &starts, &ends, error);
    automaton_free(&automaton);
    vectors_free(&starts);
    vectors_free(&ends);
    return done;
}
