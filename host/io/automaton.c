/* An automaton, read from lines of `from to symbol`. */
#include "io/automaton.h"

#include <stdlib.h>

#include "io/allocate.h"
#include "io/reader.h"

enum { FIELDS = 3 };

static int64_t count_transitions(Scanner scanner)
{
    int64_t count = 0;
    for (Record record; scan_record(&scanner, &record);)
        count += record.count >= FIELDS && record.width <= FIELDS;
    return count;
}

/* Any separator may also be a symbol, so the one that makes the most whole lines is taken. */
static int64_t choose_separator(Scanner *scanner)
{
    Scanner trial = *scanner;
    int64_t most = -1;
    for (const char *separator = "\t,;| "; *separator; separator++) {
        trial.separator = *separator;
        int64_t count = count_transitions(trial);
        if (count > most)
            most = count, *scanner = trial;
    }
    return most;
}

/* With whatever title is above it. */
static void skip_header(Scanner *scanner)
{
    enum { LATEST = 4 };
    Scanner ahead = *scanner;
    Record record;
    for (int i = 0; i < LATEST && scan_record(&ahead, &record); i++)
        if (span_is(record_field(&record, 0), "from|source|src|state") &&
            span_is(record_field(&record, 1), "to|target|dst|dest|destination|next") &&
            span_is(record_field(&record, 2), "symbol|label|letter|input|char|character"))
            *scanner = ahead;
}

/* In quotes, a quote is doubled. */
static char *copy_symbol(const Reader *reader, Span field)
{
    if (span_is(field, "<eps>|ε"))
        field.end = field.at;
    char *symbol = io_allocate(span_size(field) + 1, 1, reader->error), *end = symbol;
    for (const char *at = field.at; symbol && at < field.end; at++) {
        *end++ = *at;
        at += *at == '"' && field.at[-1] == '"';
    }
    return symbol;
}

static bool add_transition(const Reader *reader, const Record *record, Automaton *automaton)
{
    const char *line = record->start.at;
    if (record->count < FIELDS || record->width > FIELDS || !span_size(record->fields[0]) ||
        !span_size(record->fields[1]))
        return fail_at(reader, line,
                       "expected a state, a state and a symbol; quote a blank or #, and write "
                       "<eps> for no symbol");
    int64_t from = node_add(&automaton->states, record->fields[0], reader->error);
    int64_t to = node_add(&automaton->states, record->fields[1], reader->error);
    if (automaton->states.count > MATPOW_MOST_STATES)
        return fail_at(reader, line, "an automaton has at most %d states", MATPOW_MOST_STATES);
    int64_t i = automaton->count++;
    automaton->from[i] = (int32_t)from, automaton->to[i] = (int32_t)to;
    automaton->symbols[i] = copy_symbol(reader, record->fields[2]);
    return from >= 0 && to >= 0 && automaton->symbols[i];
}

static bool read_transitions(Reader *reader, Automaton *automaton)
{
    int64_t most = choose_separator(&reader->scanner);
    automaton->from = io_allocate(most, sizeof(int32_t), reader->error);
    automaton->to = io_allocate(most, sizeof(int32_t), reader->error);
    automaton->symbols = io_allocate(most, sizeof(char *), reader->error);
    bool read = automaton->from && automaton->to && automaton->symbols;
    skip_header(&reader->scanner);
    for (Record record; read && scan_record(&reader->scanner, &record);)
        read = add_transition(reader, &record, automaton);
    return read && (automaton->count || fail_at(reader, NULL, "expected transitions, found none"));
}

bool automaton_read(const char *path, Automaton *automaton, Error *error)
{
    Matrix file = {.name = input_name(path)};
    Reader reader = {.matrix = &file, .error = error};
    bool read = bytes_load(path, &reader.bytes, error) && begin_text(&reader) &&
                read_transitions(&reader, automaton);
    bytes_free(&reader.bytes);
    return read;
}

void automaton_free(Automaton *automaton)
{
    for (int64_t i = 0; i < automaton->count; i++)
        free(automaton->symbols[i]);
    free(automaton->symbols);
    free(automaton->from);
    free(automaton->to);
    nodes_free(&automaton->states);
}
