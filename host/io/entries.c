/* Text with a line for each entry. This is the definition; plain_lines.c is a short cut. */
#include <math.h>

#include "io/reader.h"

bool fail_on_fraction(const Reader *reader, Span id)
{
    return fail_at(reader, id.at,
                   "expected a node, found '%.*s' (a table that is not square is an edge list)",
                   SHOWN(id));
}

/* numpy.savetxt writes the id 3 as 3.000000000000000000e+00. */
static bool respell_whole(const Reader *reader, Span *id, char room[NUMBER_ROOM])
{
    Number number;
    if (number_count((Span){id->at + span_starts(*id, "-"), id->end}) >= 0)
        return true;
    if (id->at == id->end)
        return fail_expecting(reader, "a node", *id);
    if (!number_parse(*id, &number))
        return fail_at(
            reader, id->at,
            "expected a node number, found '%.*s'; --format edges takes any id as a name",
            SHOWN(*id));
    if (number.value != trunc(number.value) || fabs(number.value) >= EXACT_LIMIT)
        return fail_on_fraction(reader, *id);
    *id = (Span){room, print_integer(room, (int64_t)number.value)};
    return true;
}

static bool read_index(const Reader *reader, Span field, int64_t count, int32_t *node)
{
    int first = reader->matrix->nodes.first;
    int64_t index = number_count(field);
    *node = (int32_t)(index - first);
    if (index >= first && index - first < count)
        return true;
    return fail_at(reader, field.at, "expected an index from %d to %ld, found '%.*s'", first,
                   first + count - 1, SHOWN(field));
}

static bool read_named(const Reader *reader, Span id, const char *place, bool listed, int32_t *node)
{
    Nodes *nodes = &reader->matrix->nodes;
    int64_t known = nodes->count;
    *node = node_add(nodes, id, reader->error);
    if (listed && nodes->count > known)
        return fail_at(reader, place, "the node '%.*s' is not in %s", SHOWN(id),
                       input_name(reader->options->nodes));
    return *node >= 0;
}

static bool read_node(const Reader *reader, EntryFormat *format, Span field, int64_t count,
                      int32_t *node)
{
    if (format->ids == INDICES)
        return read_index(reader, field, count, node);
    char room[LONGEST_NAME];
    Span id = field;
    if (!read_name(reader, &id, room))
        return false;
    if (format->ids == NAMES || format->ids == LISTED_NAMES)
        return read_named(reader, id, field.at, format->ids == LISTED_NAMES, node);
    id = field;
    if (!respell_whole(reader, &id, room))
        return false;
    if (format->ids == SPELLED_IDS)
        return read_named(reader, id, field.at, false, node);
    int64_t number = number_count(id);
    *node = (int32_t)number;
    if (number < 0 || number >= MOST_NODES || (*id.at == '0' && span_size(id) > 1))
        format->ids = SPELLED_IDS;
    return true;
}

static bool read_weight(Reader *reader, const EntryFormat *format, const Record *record,
                        int64_t entry)
{
    const char *what = format->ids == INDICES ? "a finite number"
                                              : "a finite weight (or --unweighted to ignore it)";
    Span fields[] = {record_field(record, format->weight),
                     record_field(record, format->weight + 1)};
    return read_into(reader, format->weights, fields, what, reader->matrix->values, entry);
}

static bool read_entry(Reader *reader, EntryFormat *format, const Record *record)
{
    Matrix *matrix = reader->matrix;
    int64_t entry = matrix->entries++;
    int64_t columns = 1 + larger(larger(format->from, format->to), format->weight) +
                      (format->weights == PAIRED_VALUES);
    Span first = record_field(record, 0);
    if (format->tag && (span_size(first) != 1 || *first.at != format->tag))
        return fail_at(reader, first.at, "expected a line that begins with '%c'", format->tag);
    if (record->width > columns && !format->more_columns)
        return fail_at(reader, first.at, "expected %ld fields, found %ld", columns, record->width);
    matrix->to[entry] = 0;
    return read_node(reader, format, record_field(record, format->from), matrix->rows,
                     &matrix->from[entry]) &&
           (format->to == NO_COLUMN || read_node(reader, format, record_field(record, format->to),
                                                 matrix->columns, &matrix->to[entry])) &&
           (format->weight == NO_COLUMN || read_weight(reader, format, record, entry));
}

bool is_hashtag(const Record *record)
{
    return *record->start.at == '#' || *record->start.at == '%';
}

bool check_hashtag(const Reader *reader, const Record *record)
{
    return record->width < 2 ||
           fail_at(reader, record->start.at,
                   "'%.*s' may be a node or a comment; put it in quotes, or a space after the mark",
                   SHOWN(record->fields[0]));
}

static bool read_records(Reader *reader, EntryFormat *format)
{
    IdKind ids = format->ids;
    for (Record record; format->ids == ids && scan_record(&reader->scanner, &record);)
        if (!(is_hashtag(&record) ? check_hashtag(reader, &record)
                                  : read_entry(reader, format, &record)))
            return false;
    return true;
}

/* Small ids index a table, which must not dwarf the file. */
static bool ids_are_dense(const Matrix *matrix)
{
    return largest_id(matrix) < 4 * matrix->entries + (1 << 16);
}

int32_t largest_id(const Matrix *matrix)
{
    int32_t largest = -1;
#pragma omp parallel for simd reduction(max : largest) if (parallel : matrix -> entries > MANY)
    for (int64_t i = 0; i < matrix->entries; i++) {
        int32_t id = matrix->from[i] > matrix->to[i] ? matrix->from[i] : matrix->to[i];
        largest = id > largest ? id : largest;
    }
    return largest;
}

bool read_entries(Reader *reader, EntryFormat *format)
{
    Matrix *matrix = reader->matrix;
    bool small_ids = format->ids == SMALL_IDS;
    scan_to_record(&reader->scanner);
    reader->first_entry = reader->scanner;
    reader->scanner.hashtags = format->ids == NAMES;
    bool in_part = portion_begin(reader->options->portion, reader, format);
    if (!read_plain_lines(reader, format) || !read_records(reader, format))
        return false;
    if (in_part)
        return portion_end(reader->options->portion, reader, format);
    if (small_ids && (format->ids != SMALL_IDS || !ids_are_dense(matrix))) {
        format->ids = SPELLED_IDS;
        matrix->entries = 0;
        reader->scanner = reader->first_entry;
        return read_records(reader, format);
    }
    return format->declared == UNDECLARED ||
           check_entry_count(reader, format->declared, matrix->entries);
}

bool check_entry_count(const Reader *reader, int64_t declared, int64_t found)
{
    return found == declared ||
           fail_at(reader, nullptr, "%ld entries are declared and %ld are present%s", declared,
                   found, found < declared ? "; is the file cut off?" : "");
}
