/* An automaton, read from lines of `from to symbol`. */
#include "io/automaton.h"

#include <stdlib.h>

#include "io/allocate.h"
#include "io/reader.h"

enum { FIELDS = 3 };

typedef struct {
    int from, to, symbol;
    int64_t count; /* of them all */
} Columns;

/* Passes a header, which may have its columns in any order, and whatever title is above it. */
static Columns read_header(Scanner *scanner)
{
    enum { LATEST = 4 };
    Scanner ahead = *scanner;
    Record record;
    for (int i = 0; i < LATEST && scan_record(&ahead, &record); i++) {
        Columns named = {column_named(&record, "from|source|src|state|current|from_state"),
                         column_named(&record, "to|target|dst|dest|destination|next|next_state|"
                                               "next state|to_state"),
                         column_named(&record, "symbol|label|letter|input|char|character"),
                         record.width};
        if (named.from != NO_COLUMN && named.to != NO_COLUMN && named.symbol != NO_COLUMN)
            return *scanner = ahead, named;
    }
    return (Columns){0, 1, 2, FIELDS};
}

static bool is_transition(const Record *record, Columns columns)
{
    return record->count > columns.symbol && record->width <= columns.count &&
           span_size(record_field(record, columns.from)) &&
           span_size(record_field(record, columns.to));
}

static int64_t count_transitions(Scanner scanner)
{
    int64_t count = 0;
    Columns columns = read_header(&scanner);
    for (Record record; scan_record(&scanner, &record);)
        count += is_transition(&record, columns);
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

static bool add_transition(const Reader *reader, const Record *record, Columns columns,
                           Automaton *automaton)
{
    const char *line = record->start.at;
    if (!is_transition(record, columns))
        return fail_at(reader, line,
                       "expected a state, a state and a symbol; quote a blank or #, and write "
                       "<eps> for no symbol");
    int64_t from = node_add(&automaton->states, record->fields[columns.from], reader->error);
    int64_t to = node_add(&automaton->states, record->fields[columns.to], reader->error);
    if (automaton->states.count > MATPOW_MOST_STATES)
        return fail_at(reader, line, "an automaton has at most %d states", MATPOW_MOST_STATES);
    int64_t i = automaton->count++;
    automaton->from[i] = (int32_t)from, automaton->to[i] = (int32_t)to;
    automaton->symbols[i] = copy_symbol(reader, record->fields[columns.symbol]);
    return from >= 0 && to >= 0 && automaton->symbols[i];
}

static bool read_transitions(Reader *reader, Automaton *automaton)
{
    int64_t most = choose_separator(&reader->scanner);
    automaton->from = io_allocate(most, sizeof(int32_t), reader->error);
    automaton->to = io_allocate(most, sizeof(int32_t), reader->error);
    automaton->symbols = io_allocate(most, sizeof(char *), reader->error);
    bool read = automaton->from && automaton->to && automaton->symbols;
    Columns columns = read_header(&reader->scanner);
    for (Record record; read && scan_record(&reader->scanner, &record);)
        read = add_transition(reader, &record, columns, automaton);
    return read &&
           (automaton->count || fail_at(reader, nullptr, "expected transitions, found none"));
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
