/* Which character separates the fields of delimited text. */
#include "io/reader.h"

static const char separators[] = "\t;,| "; /* on a line that has several, the first is likeliest */

bool is_gap(Span field)
{
    bool ends_number = field.at < field.end && is_digit(field.end[-1]);
    return !ends_number && span_is(field, "|-|--|\u2013|\u2014");
}

bool is_numeric(const Record *record, int first)
{
    for (int i = first; i < smaller(record->width, KEPT_FIELDS); i++)
        if (!is_gap(record->fields[i]) && !is_literal(record->fields[i]))
            return false;
    return record->count > first;
}

static int64_t count_in(Span field, char wanted)
{
    int64_t count = 0;
    for (const char *at = field.at; at < field.end; at++)
        count += *at == wanted;
    return count;
}

/* A wrong separator may cut inside quotes, or leave numbers together as in "1 2<tab>3". */
static bool is_well_split(const Record *record, bool only_numbers)
{
    for (int i = 0; i < smaller(record->width, KEPT_FIELDS); i++)
        if (count_in(record->fields[i], '"') % 2 ||
            (only_numbers && count_in(record->fields[i], ' ')))
            return false;
    return true;
}

static Scanner split_by(Scanner scanner, char separator, Record *record)
{
    scanner.separator = separator;
    scan_record(&scanner, record);
    return scanner;
}

/* Moves past a record, and returns the position of its likeliest separator, or -1. */
static int scan_separator(Scanner *scanner)
{
    Record record;
    Scanner next = split_by(*scanner, ' ', &record);
    bool only_numbers = is_numeric(&record, 0);
    int choice = -1;
    for (int i = 0; separators[i]; i++) {
        Scanner after = split_by(*scanner, separators[i], &record);
        bool well_split = is_well_split(&record, only_numbers);
        if (record.width < 2 || (choice >= 0 && !well_split))
            continue;
        choice = i;
        next = after;
        if (well_split)
            break;
    }
    scanner->at = next.at;
    return choice;
}

/* The usual names of an edge list's columns, above a line with as many fields. */
static bool splits_a_header(Scanner scanner, char separator)
{
    Record header, next;
    split_by(split_by(scanner, separator, &header), separator, &next);
    return header.width == next.width && name_columns(&header, &(EntryFormat){});
}

/* Records vote, and later ones count for more, since a title may hold anything. */
char guess_separator(Scanner scanner)
{
    if (splits_a_header(scanner, ','))
        return ',';
    int votes[LENGTH(separators)] = {}, best = strlen(separators) - 1;
    for (int weight = 1; weight <= SAMPLE && scan_to_record(&scanner); weight++) {
        int choice = scan_separator(&scanner);
        if (choice >= 0 && (votes[choice] += weight) > votes[best])
            best = choice;
    }
    return separators[best];
}
