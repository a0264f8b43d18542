/* The steps that every reader takes: fields to values, and messages that name the line. */
#include "io/reader.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

#include "io/allocate.h"

int64_t line_number(const Reader *reader, const char *at)
{
    return reader->lines_before + 1 + count_line_ends((Span){reader->bytes.data, at});
}

void reader_error(const Reader *reader, const char *at, const char *format, ...)
{
    char line[24] = "", problem[sizeof reader->error->message];
    if (at)
        snprintf(line, sizeof line, ":%ld", line_number(reader, at));
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(problem, sizeof problem, format, arguments);
    va_end(arguments);
    error_set(reader->error, MATPOW_BAD_INPUT, "%s%s: %s", reader->matrix->name, line, problem);
}

void describe(const Reader *reader, const char *format, ...)
{
    char *reading = reader->matrix->reading, clause[sizeof reader->matrix->reading];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(clause, sizeof clause, format, arguments);
    va_end(arguments);
    size_t used = strlen(reading);
    snprintf(reading + used, sizeof clause - used, "%s%s", used ? ", " : "", clause);
}

void caution(const Reader *reader, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!*reader->matrix->caution)
        vsnprintf(reader->matrix->caution, sizeof reader->matrix->caution, format, arguments);
    va_end(arguments);
}

bool begin_text(Reader *reader)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    Span text = bytes_span(&reader->bytes);
    if (span_starts(text, byte_order_mark))
        text.at += strlen(byte_order_mark);
    reader->scanner = scanner_of(text, ' ');
    const char *nul = memchr(text.at, '\0', smaller(span_size(text), 1024));
    return !nul || fail_at(reader, nul, "expected UTF-8 text, found a NUL byte");
}

bool fail_expecting(const Reader *reader, const char *what, Span found)
{
    if (found.at == found.end)
        return fail_at(reader, found.at, "expected %s, found nothing", what);
    return fail_at(reader, found.at, "expected %s, found '%.*s'", what, SHOWN(found));
}

/* Such as 1,234: a thousand and more in English, a little over 1 in German. */
static bool could_group_thousands(Span field)
{
    field.at += *field.at == '-';
    int64_t size = span_size(field);
    return size >= 5 && size <= 7 && *field.at != '0' && field.end[-4] == ',' &&
           number_count((Span){field.end - 3, field.end}) >= 0;
}

static bool check_mark(Reader *reader, Span field, char mark)
{
    if (mark == ',' && reader->decimal_mark != ',' && reader->scanner.separator != ';' &&
        could_group_thousands(field))
        return fail_at(reader, field.at,
                       "the comma in '%.*s' may mark decimals or thousands; save the numbers "
                       "with a decimal point and no grouping",
                       SHOWN(field));
    if (reader->decimal_mark && reader->decimal_mark != mark)
        return fail_at(reader, field.at,
                       "'%.*s' has '%c' where earlier numbers have '%c'; save the numbers with one "
                       "decimal mark and no grouping",
                       SHOWN(field), mark, reader->decimal_mark);
    reader->decimal_mark = mark;
    return true;
}

bool read_value(Reader *reader, Span field, const char *what, Value *value)
{
    const ReadOptions *options = reader->options;
    bool walked = options->purpose == FOR_WALK && !options->unweighted;
    Literal literal;
    if (!literal_parse(field, options->unweighted ? 0 : options->modulus, &literal))
        return fail_expecting(reader, what, field);
    if (isinf(literal.value.real) && !options->exotic)
        return fail_at(reader, field.at, "expected %s, found '%.*s'%s", what, SHOWN(field),
                       options->purpose == FOR_WALK
                           ? ""
                           : "; only a --semiring such as min-plus has infinities");
    if (literal.mark && !check_mark(reader, field, literal.mark))
        return false;
    if (walked && (literal.imaginary || literal.value.real < 0))
        return fail_at(reader, field.at,
                       "a walk cannot take the %s weight %.*s; --unweighted ignores weights",
                       literal.imaginary ? "complex" : "negative", SHOWN(field));
    reader->matrix->integers &= literal.integer || isinf(literal.value.real);
    if (literal.imaginary)
        reader->matrix->type = MATPOW_C128;
    *value = literal.value;
    return true;
}

/* Written as a float, a long one may have been rounded. */
static bool is_exact_integer(Span field, Value value)
{
    Literal literal;
    if (fabsl(value.real) >= EXACT_LIMIT)
        return literal_parse(field, 1, &literal) && literal.integer;
    return value_is(value, trunc((double)value.real));
}

static bool read_declared_value(Reader *reader, ValueKind kind, const Span *fields,
                                const char *what, Value *value)
{
    Value second = {};
    if (!read_value(reader, fields[0], what, value) ||
        (kind == PAIRED_VALUES && !read_value(reader, fields[1], "an imaginary part", &second)))
        return false;
    if (kind == PAIRED_VALUES)
        value->imaginary += (double)second.real;
    return kind != WHOLE_VALUES || is_exact_integer(fields[0], *value) ||
           fail_expecting(reader, "an integer", fields[0]);
}

/* A short cut for the numbers of which read_value would have nothing to say. */
static inline bool read_plain(Reader *reader, bool whole, const Span *field, double *value)
{
    Number number;
    if (reader->decimal_mark == ',' || reader->matrix->rests.data ||
        number_scan(*field, '.', &number) != field->end || fabs(number.value) >= EXACT_LIMIT ||
        (whole && !number.integer) || (number.value < 0 && reader->options->purpose == FOR_WALK))
        return false;
    reader->decimal_mark = number.mark ? number.mark : reader->decimal_mark;
    reader->matrix->integers &= number.integer;
    *value = number.value;
    return true;
}

bool read_into(Reader *reader, ValueKind kind, const Span *fields, const char *what,
               double *doubles, int64_t place)
{
    if (kind != PAIRED_VALUES && read_plain(reader, kind == WHOLE_VALUES, fields, &doubles[place]))
        return true;
    Value value = {};
    return read_declared_value(reader, kind, fields, what, &value) &&
           value_store(doubles, &reader->matrix->rests, place, value, reader->error);
}

bool read_size(const Reader *reader, Span field, const char *what, int64_t most, int64_t *size)
{
    *size = number_count(field);
    if (*size < 0)
        return fail_expecting(reader, what, field);
    return *size <= most ||
           fail_at(reader, field.at, "%s is %.*s, and the limit is %ld", what, SHOWN(field), most);
}

bool read_name(const Reader *reader, Span *field, char room[LONGEST_NAME])
{
    int64_t size = span_size(*field);
    if (size == 0)
        return fail_expecting(reader, "a node", *field);
    if (size > LONGEST_NAME)
        return fail_at(reader, field->at, "a name is longer than %d bytes", LONGEST_NAME);
    if (memchr(field->at, '\0', size))
        return fail_at(reader, field->at, "a name holds a NUL byte");
    if (field->at == reader->bytes.data || field->at[-1] != '"')
        return true;
    char *out = room;
    for (const char *at = field->at; at < field->end; at += 1 + (*at == '"'))
        *out++ = *at;
    *field = (Span){room, out};
    return true;
}

bool add_label(const Reader *reader, Span field, Nodes *nodes)
{
    char room[LONGEST_NAME];
    Span name = field;
    int64_t known = nodes->count;
    return read_name(reader, &name, room) && node_add(nodes, name, reader->error) >= 0 &&
           (nodes->count > known ||
            fail_at(reader, field.at, "the label '%.*s' is given twice", SHOWN(field)));
}

double *reserve_cells(const Reader *reader)
{
    Matrix *matrix = reader->matrix;
    double *cells = io_allocate(matrix->rows * matrix->columns, sizeof *cells, reader->error);
    matrix_set_cells(matrix, cells, sizeof *cells);
    for (int64_t i = 0; cells && matrix->zero != 0 && i < matrix->rows * matrix->columns; i++)
        cells[i] = matrix->zero;
    return cells;
}
