/* Text as records and fields. Lines end in LF, CRLF or CR, and quotes are as in RFC 4180. */
#include "io/scanner.h"

Scanner scanner_of(Span text, char separator)
{
    return (Scanner){.at = text.at, .end = text.end, .separator = separator};
}

const char *line_end(const char *at, const char *end)
{
    while (at < end && !is_line_end(*at))
        at++;
    return at;
}

int64_t count_line_ends(Span text)
{
    enum { BLOCK = 128 }; /* a fixed length and a byte-wide sum let compilers vectorise */
    const char *at = text.at;
    int64_t count = 0;
    for (; text.end - at > BLOCK; at += BLOCK) {
        uint8_t sum = 0;
        for (int i = 0; i < BLOCK; i++)
            sum += (at[i] == '\n') | ((at[i] == '\r') & (at[i + 1] != '\n'));
        count += sum;
    }
    for (; at < text.end; at++)
        count += *at == '\n' || (*at == '\r' && (at + 1 == text.end || at[1] != '\n'));
    return count;
}

static bool separates(const Scanner *scanner, char c)
{
    return c == scanner->separator || (c == '\t' && scanner->separator == ' ');
}

static bool ends_field(const Scanner *scanner, const char *at)
{
    return at == scanner->end || separates(scanner, *at) || is_line_end(*at);
}

/* Blanks that pad a field, as against a tab that ends one. */
static const char *skip_padding(const Scanner *scanner, const char *at)
{
    while (at < scanner->end && (*at == ' ' || (*at == '\t' && scanner->separator != '\t')))
        at++;
    return at;
}

static bool is_lone_mark(const Scanner *scanner, const char *at)
{
    return (*at == '#' || *at == '%') &&
           (at + 1 == scanner->end || is_blank(at[1]) || is_line_end(at[1]) || at[1] == *at);
}

/* Markdown's fence counts too: it comes along when a table is copied from a page. */
static bool begins_comment(const Scanner *scanner, const char *at)
{
    if (*at == '#' || *at == '%')
        return !scanner->hashtags || is_lone_mark(scanner, at);
    return (scanner->comment && *at == scanner->comment) ||
           span_starts((Span){at, scanner->end}, "```");
}

/* Stops at the start of a line with something on it, and returns that something, or null. */
static const char *skip_empty_lines(Scanner *scanner)
{
    for (const char *at = scanner->at; at < scanner->end; at++) {
        if (is_line_end(*at))
            scanner->at = at + 1;
        else if (*at == '"' && at + 1 < scanner->end && at[1] == '"' && ends_field(scanner, at + 2))
            at++;
        else if (*at == scanner->separator ? scanner->empty_rows : !is_blank(*at))
            return at;
    }
    scanner->at = scanner->end;
    return nullptr;
}

/* The "|---|:-:|" under the header of a Markdown table. */
static bool is_rule(const Scanner *scanner)
{
    const char *at = scanner->at;
    if (*at != '|')
        return false;
    while (at < scanner->end && *at && strchr("|-: ", *at))
        at++;
    return at == scanner->end || is_line_end(*at);
}

/* Markdown puts a bar at each end of a row. */
static bool is_framed(const Scanner *scanner)
{
    return scanner->separator == '|' && *scanner->at == '|' &&
           line_end(scanner->at, scanner->end)[-1] == '|';
}

bool scan_to_record(Scanner *scanner)
{
    const char *first;
    while ((first = skip_empty_lines(scanner)) &&
           (is_rule(scanner) ||
            (first == skip_padding(scanner, scanner->at) && begins_comment(scanner, first))))
        scanner->at = line_end(first, scanner->end);
    if (first && !scanner->in_record && is_framed(scanner))
        scanner->at++;
    return scanner->in_record = first;
}

/* A quote that does not close at the end of a field is an ordinary character. */
static const char *closing_quote(const Scanner *scanner, const char *at)
{
    if (at == scanner->end || *at != '"')
        return nullptr;
    while ((at = memchr(at + 1, '"', scanner->end - at - 1))) {
        if (at + 1 == scanner->end || at[1] != '"')
            break;
        at++;
    }
    bool closes =
        at && (ends_field(scanner, at + 1) || ends_field(scanner, skip_padding(scanner, at + 1)));
    return closes ? at : nullptr;
}

static void pass_separator(Scanner *scanner, const char *at)
{
    at = skip_padding(scanner, at);
    if (scanner->separator == ' ' && at < scanner->end && *at == '#' && is_lone_mark(scanner, at))
        at = line_end(at, scanner->end);
    scanner->in_record = at < scanner->end && !is_line_end(*at);
    scanner->at = at + (scanner->in_record && scanner->separator != ' ');
}

bool scan_field(Scanner *scanner, Span *field)
{
    if (!scanner->in_record)
        return false;
    const char *at = skip_padding(scanner, scanner->at);
    const char *end = closing_quote(scanner, at);
    if (end) {
        *field = (Span){at + 1, end};
        pass_separator(scanner, end + 1);
        return true;
    }
    for (end = at; !ends_field(scanner, end);)
        end++;
    pass_separator(scanner, end);
    while (end > at && is_blank(end[-1]))
        end--;
    *field = (Span){at, end};
    return true;
}

static void scan_fields(Scanner *scanner, Record *record)
{
    record->start = *scanner;
    record->count = record->width = 0;
    for (Span field; scan_field(scanner, &field);) {
        if (record->count < KEPT_FIELDS)
            record->fields[record->count] = field;
        record->count++;
        if (field.at < field.end)
            record->width = record->count;
    }
}

bool scan_record(Scanner *scanner, Record *record)
{
    scan_to_record(scanner);
    scan_fields(scanner, record);
    return record->count > 0;
}

bool scan_comment(Scanner *scanner, Record *words)
{
    const char *at = skip_empty_lines(scanner);
    if (!at || !begins_comment(scanner, at))
        return false;
    scanner->at = line_end(at, scanner->end);
    while (at < scanner->at && (*at == '#' || *at == '%'))
        at++;
    Scanner comment = {.at = at, .end = scanner->at, .separator = ' ', .in_record = true};
    scan_fields(&comment, words);
    return true;
}

bool scan_line(Scanner *scanner, Span *line)
{
    line->at = skip_empty_lines(scanner);
    if (!line->at)
        return false;
    line->end = scanner->at = line_end(line->at, scanner->end);
    while (is_blank(line->end[-1]))
        line->end--;
    return true;
}

Span record_field(const Record *record, int64_t index)
{
    bool kept = index >= 0 && index < record->count && index < KEPT_FIELDS;
    return kept ? record->fields[index] : (Span){record->start.at, record->start.at};
}
