/* A regular expression for an automaton: one entry of the closure of its matrix of expressions. */
#include <math.h>
#include <string.h>

#include "algebra/expressions.h"
#include "base/error.h"

/* Two more states, after the automaton's own, lead to its starts and from its ends. */
typedef struct {
    Expressions all;
    Matrix x;
    int source, sink;
} Machine;

static const Expression *between(const Machine *machine, int from, int to)
{
    return entry(machine->x, from, to)->object;
}

static void join(Machine *machine, int from, int to, const Expression *word)
{
    word = either(&machine->all, between(machine, from, to), word);
    entry(machine->x, from, to)->object = (void *)word;
}

static bool are_states(const int32_t *states, int64_t count, int64_t limit)
{
    for (int64_t i = 0; i < count; i++)
        if (states[i] < 0 || states[i] >= limit)
            return false;
    return count >= 0;
}

static bool check_automaton(const matpow_automaton *given, Error *error)
{
    int64_t states = given->states;
    if (states < 1 || states > MATPOW_MOST_STATES)
        return fail(error, MATPOW_BAD_INPUT, "an automaton has from 1 to %d states, not %lld",
                    MATPOW_MOST_STATES, (long long)states);
    return (are_states(given->from, given->edges, states) &&
            are_states(given->to, given->edges, states) &&
            are_states(given->starts, given->start_count, states) &&
            are_states(given->ends, given->end_count, states)) ||
           fail(error, MATPOW_BAD_INPUT, "a transition, a start or an end is no state");
}

static bool build_machine(Machine *machine, const matpow_automaton *given, Error *error)
{
    Expressions *all = &machine->all;
    Element nothing = {.object = (void *)all->nothing};
    machine->source = (int)given->states, machine->sink = machine->source + 1;
    machine->x = new_matrix(all->arena, machine->sink + 1, machine->sink + 1, nothing, nothing);
    for (int64_t i = 0; i < given->edges; i++) {
        const Expression *word = literal(all, given->symbols[i]);
        if (!word)
            return fail(error, MATPOW_BAD_INPUT,
                        "the symbol of transition %lld is not one line of UTF-8", (long long)i + 1);
        join(machine, given->from[i], given->to[i], word);
    }
    for (int64_t i = 0; i < given->start_count; i++)
        join(machine, machine->source, given->starts[i], all->empty);
    for (int64_t i = 0; i < given->end_count; i++)
        join(machine, given->ends[i], machine->sink, all->empty);
    return true;
}

static void forget(Machine *machine, int state)
{
    for (int other = 0; other < machine->x.rows; other++)
        entry(machine->x, state, other)->object = entry(machine->x, other, state)->object =
            (void *)machine->all.nothing;
}

static void mark_reached(const Machine *machine, int state, bool backwards, bool *reached)
{
    reached[state] = true;
    for (int next = 0; next < machine->x.rows; next++)
        if (!reached[next] && (backwards ? between(machine, next, state)
                                         : between(machine, state, next)) != machine->all.nothing)
            mark_reached(machine, next, backwards, reached);
}

/* States that no word passes through would only make expressions that are never used. */
static void trim(Machine *machine)
{
    for (int backwards = 0; backwards < 2; backwards++) {
        bool reached[MATPOW_MOST_STATES + 2] = {};
        mark_reached(machine, backwards ? machine->sink : machine->source, backwards, reached);
        for (int state = 0; state < machine->source; state++)
            if (!reached[state])
                forget(machine, state);
    }
}

/* The letters that eliminating a state adds, after Delgado and Morais (2004). */
static double growth(const Machine *machine, int state)
{
    double ins = 0, outs = 0, letters_in = 0, letters_out = 0;
    for (int other = 0; other < machine->x.rows; other++) {
        const Expression *in = between(machine, other, state),
                         *out = between(machine, state, other);
        if (other == state)
            continue;
        ins += in != machine->all.nothing, letters_in += (double)in->letters;
        outs += out != machine->all.nothing, letters_out += (double)out->letters;
    }
    return letters_in * (outs - 1) + letters_out * (ins - 1) +
           (double)between(machine, state, state)->letters * (ins * outs - 1);
}

/* The order decides the length, so the cheapest state goes first. */
static void eliminate_states(Machine *machine)
{
    bool gone[MATPOW_MOST_STATES] = {};
    for (int left = machine->source; left > 0 && !machine->all.too_large; left--) {
        int best = 0;
        double least = INFINITY;
        for (int state = 0; state < machine->source; state++) {
            double cost = gone[state] ? INFINITY : growth(machine, state);
            if (cost < least)
                least = cost, best = state;
        }
        eliminate(&machine->all.kleene, machine->x, best);
        forget(machine, best);
        gone[best] = true;
    }
}

static char *find_expression(Arena *arena, const matpow_automaton *automaton, Error *error)
{
    if (setjmp(arena->escape))
        return nullptr;
    Machine machine = {new_expressions(arena)};
    if (!build_machine(&machine, automaton, error))
        return nullptr;
    trim(&machine);
    eliminate_states(&machine);
    const char *text = spell_expression(arena, between(&machine, machine.source, machine.sink));
    if (!machine.all.too_large && strlen(text) <= MATPOW_LONGEST_EXPRESSION)
        return strdup(text);
    error_set(error, MATPOW_NO_RESOURCE, "the expression is too large: the limit is %d bytes",
              MATPOW_LONGEST_EXPRESSION);
    return nullptr;
}

char *matpow_regex(const matpow_automaton *automaton, matpow_error *error)
{
    if (!check_automaton(automaton, error))
        return nullptr;
    Arena arena = {};
    char *text = find_expression(&arena, automaton, error);
    arena_free(&arena);
    if (!text)
        (void)out_of_memory(error); /* unless another cause came first */
    return text;
}
