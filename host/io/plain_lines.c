/* The fast way through a large file of entries: pieces of it are parsed in parallel, straight into
 * the matrix. Only plain lines are understood. At the first line that is unusual or wrong, it hands
 * over to entries.c, so it needs no messages and cannot change what a file means. */
#include <endian.h>
#include <math.h>
#include <stdlib.h>

#include "io/allocate.h"
#include "io/reader.h"

enum {
    PIECE = 1 << 20,
    MARGIN = 8 /* left to entries.c, so that eight bytes can be loaded anywhere in a piece */
};

/* Whole lines: the last byte is a line end, which stops every loop. */
typedef struct {
    Span text;        /* shrinks to what was not understood */
    int64_t first;    /* the entry that it begins to fill at */
    int64_t count;    /* of lines, and then of entries */
    bool not_integer; /* some weight was not written as one */
    bool has_point;
    bool lacks_rests; /* it stopped at a long integer, with nowhere to keep the last digits */
} Piece;

typedef struct {
    char separator, comment, tag;
    uint64_t first_id, rows, columns;
    bool weighted, more_columns, negatives;
    ValueKind weights;
    double too_long;  /* integers from here on are unusual */
    bool needs_rests; /* integers are to keep every digit */
    double *values, *rests;
} Rules;

/* Takes eight digits at a time. A leading zero is unusual: it is part of a name. */
static inline const char *scan_id(const char *at, uint64_t *id)
{
    uint64_t word;
    memcpy(&word, at, sizeof word);
    word = le64toh(word) ^ 0x3030303030303030;
    uint64_t not_digits = ((word + 0x7676767676767676) | word) & 0x8080808080808080;
    int length = not_digits ? __builtin_ctzll(not_digits) / 8 : 8;
    if (length == 0 || (*at == '0' && length > 1))
        return nullptr;
    word <<= 64 - 8 * length;
    word = (word * 10 + (word >> 8)) & 0x00ff00ff00ff00ff;
    word = (word * 100 + (word >> 16)) & 0x0000ffff0000ffff;
    word = (word * 10000 + (word >> 32)) & 0xffffffff;
    for (at += length; length == 8 && is_digit(*at) && word <= UINT32_MAX; at++)
        word = word * 10 + (*at - '0');
    *id = word;
    return at;
}

static inline const char *skip_padding(const char *at, char separator)
{
    while (*at == ' ' || (*at == '\t' && separator != '\t'))
        at++;
    return at;
}

/* The start of the next field, or null if no separator comes first. */
static inline const char *scan_separator(const char *at, char separator)
{
    if (*at == separator && is_digit(at[1]))
        return at + 1;
    const char *next = skip_padding(at, separator);
    if (separator == ' ')
        return next > at ? next : nullptr;
    return *next == separator ? skip_padding(next + 1, separator) : nullptr;
}

/* Past the line's end. A quote in an ignored column might hide that end. */
static inline const char *scan_line_end(const char *at, const Rules *rules)
{
    if (*at == '\n')
        return at + 1;
    const char *next = skip_padding(at, rules->separator);
    if (!is_line_end(*next) && !(rules->more_columns && scan_separator(at, rules->separator)))
        return nullptr;
    for (; !is_line_end(*next); next++)
        if (*next == '"')
            return nullptr;
    return next + 1 + (next[0] == '\r' && next[1] == '\n');
}

static inline const char *scan_number(const char *at, const Rules *rules, Piece *piece,
                                      Number *number)
{
    if (!(at = scan_separator(at, rules->separator)) ||
        !(at = number_scan((Span){at, piece->text.end}, '.', number)) ||
        (number->value < 0 && !rules->negatives) ||
        (number->integer ? fabs(number->value) >= rules->too_long : rules->weights == WHOLE_VALUES))
        return nullptr;
    piece->not_integer |= !number->integer;
    piece->has_point |= number->mark != 0;
    return at;
}

static const char *scan_weight(const char *at, const Rules *rules, Piece *piece, int64_t entry)
{
    Number number, imaginary;
    bool paired = rules->weights == PAIRED_VALUES;
    if (!(at = scan_number(at, rules, piece, &number)) ||
        (paired && !(at = scan_number(at, rules, piece, &imaginary))))
        return nullptr;
    rules->values[entry] = number.value;
    if (rules->rests)
        rules->rests[entry] = paired ? imaginary.value : number.rest;
    else if (number.rest && rules->needs_rests)
        piece->lacks_rests = true;
    return piece->lacks_rests ? nullptr : at;
}

static inline const char *scan_ends(const char *at, const Rules *rules, int32_t *from, int32_t *to)
{
    uint64_t row, column;
    if (rules->tag && (*at != rules->tag || !(at = scan_separator(at + 1, rules->separator))))
        return nullptr;
    if (!(at = scan_id(at, &row)) || !(at = scan_separator(at, rules->separator)) ||
        !(at = scan_id(at, &column)))
        return nullptr;
    row -= rules->first_id;
    column -= rules->first_id;
    *from = (int32_t)row;
    *to = (int32_t)column;
    return row < rules->rows && column < rules->columns ? at : nullptr;
}

static void read_piece(Rules rules, Piece *shared, const Matrix *matrix)
{
    Piece piece = *shared; /* neighbours in the array belong to other threads */
    int32_t *from = matrix->from, *to = matrix->to;
    int64_t entry = piece.first;
    for (const char *at; piece.text.at < piece.text.end; piece.text.at = at) {
        at = piece.text.at;
        if (!is_digit(*at)) {
            at = skip_padding(at, rules.separator);
            if (is_line_end(*at) || *at == '#' || *at == '%' ||
                (rules.comment && *at == rules.comment)) {
                at = line_end(at, piece.text.end) + 1;
                continue;
            }
        }
        if (!(at = scan_ends(at, &rules, &from[entry], &to[entry])) ||
            (rules.weighted && !(at = scan_weight(at, &rules, &piece, entry))) ||
            !(at = scan_line_end(at, &rules)))
            break;
        entry++;
    }
    piece.count = entry - piece.first;
    *shared = piece;
}

static Rules rules_of(const Reader *reader, const EntryFormat *format)
{
    bool indices = format->ids == INDICES;
    return (Rules){
        .separator = reader->scanner.separator,
        .comment = reader->scanner.comment,
        .tag = format->tag,
        .first_id = indices ? reader->matrix->nodes.first : 0,
        .rows = indices ? reader->matrix->rows : MOST_NODES,
        .columns = indices ? reader->matrix->columns : MOST_NODES,
        .weighted = format->weight != NO_COLUMN,
        .more_columns = format->more_columns,
        .weights = format->weights,
        .too_long = reader->options->modulus ? 0x1p63 : INFINITY,
        .needs_rests = reader->options->purpose != FOR_WALK,
        .values = reader->matrix->values,
        .rests = reader->matrix->rests.data,
        .negatives = reader->options->purpose != FOR_WALK,
    };
}

static bool could_be_plain(const EntryFormat *format)
{
    int first = format->tag != 0;
    return (format->ids == INDICES || format->ids == SMALL_IDS) && format->from == first &&
           format->to == first + 1 && (format->weight == NO_COLUMN || format->weight == first + 2);
}

/* Returns the number of pieces; what follows the last is in pieces[count].text. */
static int64_t cut_pieces(Span text, Piece *pieces)
{
    const char *last = text.end - smaller(span_size(text), MARGIN);
    while (last > text.at && !is_line_end(last[-1]))
        last--;
    int64_t count = 0;
    while (text.at < last) {
        const char *end = last - text.at > PIECE ? line_end(text.at + PIECE, last) + 1 : last;
        pieces[count++].text = (Span){text.at, end};
        text.at = end;
    }
    pieces[count].text = text;
    return count;
}

/* Closes the gaps that comments left, as far as the first line that was not understood. */
static void join_pieces(Reader *reader, const Piece *pieces, int64_t count)
{
    Matrix *matrix = reader->matrix;
    for (const Piece *piece = pieces; piece < pieces + count; piece++) {
        int64_t end = matrix->entries, size = piece->count;
        if (piece->first != end) {
            memmove(matrix->from + end, matrix->from + piece->first, size * sizeof *matrix->from);
            memmove(matrix->to + end, matrix->to + piece->first, size * sizeof *matrix->to);
            if (matrix->values)
                memmove(matrix->values + end, matrix->values + piece->first, size * sizeof(double));
            if (matrix->rests.data)
                memmove(matrix->rests.data + end, matrix->rests.data + piece->first,
                        size * sizeof(double));
        }
        matrix->entries += size;
        matrix->integers &= !piece->not_integer;
        reader->decimal_mark = piece->has_point ? '.' : reader->decimal_mark;
        reader->scanner.at = piece->text.at;
        if (piece->text.at < piece->text.end)
            break;
    }
}

/* Returns whether some piece lacks rests. */
static bool read_pieces(Reader *reader, const EntryFormat *format, Piece *pieces, int64_t count)
{
    int lacking = 0;
#pragma omp parallel for schedule(dynamic) reduction(| : lacking) if (count > 1)
    for (int64_t i = 0; i < count; i++) {
        Span whole = pieces[i].text;
        read_piece(rules_of(reader, format), &pieces[i], reader->matrix);
        bytes_release(&reader->bytes, whole);
        lacking |= pieces[i].lacks_rests;
    }
    return lacking;
}

bool read_plain_lines(Reader *reader, const EntryFormat *format)
{
    Span text = {reader->scanner.at, reader->scanner.end};
    Piece *pieces = io_allocate(span_size(text) / PIECE + 2, sizeof *pieces, reader->error);
    if (!pieces)
        return false;
    int64_t count = cut_pieces(text, pieces), lines = 1;
#pragma omp parallel for schedule(dynamic) if (count > 1)
    for (int64_t i = 0; i <= count; i++)
        pieces[i].count = count_line_ends(pieces[i].text);
    for (int64_t i = 0; i <= count; lines += pieces[i++].count)
        pieces[i].first = lines - 1;
    Rests *rests = &reader->matrix->rests;
    bool weighted = format->weight != NO_COLUMN, plain = could_be_plain(format);
    bool reserved =
        matrix_reserve(reader->matrix, lines, weighted, reader->error) &&
        (!weighted || format->weights != PAIRED_VALUES || rests_begin(rests, true, reader->error));
    bool again = reserved && plain && read_pieces(reader, format, pieces, count);
    if (reserved && plain && !again)
        join_pieces(reader, pieces, count);
    free(pieces);
    return again ? rests_begin(rests, false, reader->error) && read_plain_lines(reader, format)
                 : reserved;
}
