/* What delimited text holds: any title and header, and a table or an edge list. */
#include <math.h>

#include "io/reader.h"

enum { WIDEST_LIST = 3, WIDE = 5 }; /* in columns */

typedef struct {
    Record records[SAMPLE];
    int count;
} Sample;

static bool number_at(const Record *record, int64_t index)
{
    return is_literal(record_field(record, index));
}

static bool empty_at(const Record *record, int64_t index)
{
    return span_size(record_field(record, index)) == 0;
}

static int count_numbers(const Record *record, int first)
{
    int count = 0;
    for (int i = first; i < smaller(record->width, KEPT_FIELDS); i++)
        count += number_at(record, i);
    return count;
}

/* ---- The title and the header ---- */

static int64_t pattern_of(const Record *record)
{
    return record->count * 8 + number_at(record, 0) * 4 + number_at(record, 1) * 2 +
           number_at(record, 2);
}

static const Record *typical_of(const Sample *sample)
{
    int64_t patterns[SAMPLE];
    int best = 0, most = 0;
    for (int i = 0; i < sample->count; i++) {
        patterns[i] = pattern_of(&sample->records[i]);
        int alike = 0;
        for (int j = 0; j <= i; j++)
            alike += patterns[j] == patterns[i];
        if (alike >= most && (sample->records[i].width > 1 || i == 0))
            best = i, most = alike;
    }
    return &sample->records[best];
}

int column_named(const Record *header, const char *names)
{
    for (int i = 0; i < smaller(header->width, KEPT_FIELDS); i++)
        if (span_is(header->fields[i], names))
            return i;
    return NO_COLUMN;
}

bool name_columns(const Record *header, EntryFormat *format)
{
    int from = column_named(header, "source|src|from|origin|sender|parent|follower|citing|"
                                    "node1|node_1|node_a|id1|id_1|gene1|protein1|"
                                    "source_id|source_node|from_id|from_node|fromnodeid");
    int to = column_named(header, "target|dst|to|dest|destination|receiver|child|followee|cited|"
                                  "node2|node_2|node_b|id2|id_2|gene2|protein2|"
                                  "target_id|target_node|to_id|to_node|tonodeid");
    if (from == NO_COLUMN || to == NO_COLUMN || count_numbers(header, 0))
        return false;
    int weight = column_named(header, "weight|weights");
    if (weight == NO_COLUMN)
        weight = column_named(header, "value|count|probability|prob|cost");
    if (weight == NO_COLUMN && from + to == 1 && header->width > 2)
        weight = 2;
    format->from = from, format->to = to, format->weight = weight;
    return true;
}

/* The header of a table whose rows have labels too: the next record begins with one of its names.
 * R leaves out the corner, and pandas numbers the columns. */
static bool labels_rows(const Record *header, const Record *next)
{
    int corner = header->count >= next->count;
    if (header->width < corner + 2 || header->count + 1 < next->count ||
        !(number_at(next, 1) || is_gap(record_field(next, 1))) ||
        (number_at(header, 0) && (corner || header->width <= 3)) || empty_at(header, 1) ||
        spans_alike(record_field(header, corner), record_field(header, corner + 1)))
        return false;
    for (int i = corner; i < smaller(header->width, KEPT_FIELDS); i++)
        if (!empty_at(next, 0) && spans_alike(header->fields[i], next->fields[0]))
            return true;
    return false;
}

/* The position of a header that can be known by what it says, or -1. */
static int find_telling_header(const Sample *sample, Format format, Layout *layout)
{
    for (int i = 0; i < sample->count; i++) {
        const Record *record = &sample->records[i];
        layout->table = layout->labelled =
            format != FORMAT_EDGES && i + 1 < sample->count && labels_rows(record, record + 1);
        if (layout->table || (format != FORMAT_TABLE && name_columns(record, &(EntryFormat){})))
            return i;
        if (number_at(record, 0) || (format == FORMAT_EDGES && record->width > 1))
            break;
    }
    return -1;
}

/* Words above numbers are a title and a header. Among names alone there is no telling. */
static int find_data(const Sample *sample, const Record *typical)
{
    bool numbers = count_numbers(typical, 0);
    for (int i = 0; i < sample->count; i++) {
        const Record *record = &sample->records[i];
        if (number_at(record, 0) || (!numbers && record->width > 1) ||
            (record->count == typical->count && count_numbers(record, 1)))
            return i;
        if (record->width == typical->width && record->width > 1)
            return i + (i + 1 < sample->count);
    }
    return 0;
}

static bool find_header(Reader *reader, const Sample *sample, Layout *layout, bool *telling)
{
    int data = find_telling_header(sample, reader->options->format, layout) + 1;
    *telling = data > 0;
    for (int i = 0; i < data - 1; i++)
        if (pattern_of(&sample->records[i]) == pattern_of(&layout->typical) &&
            sample->records[i].width == layout->typical.width)
            return fail_at(reader, sample->records[i].start.at,
                           "this looks like data, but a header follows; begin a title with '# '");
    if (!*telling)
        data = find_data(sample, &layout->typical);
    if (data == 0)
        return true;
    Record *above = &layout->above;
    reader->scanner = sample->records[data - 1].start;
    scan_record(&reader->scanner, above);
    layout->headed = *telling || (above->width > 1 && (above->count == layout->typical.count ||
                                                       above->width == layout->typical.width));
    return true;
}

/* ---- A table or an edge list ---- */

/* Under a table with labels on both sides: words, such as "Source: ...", that name no column. */
static bool is_footnote(const Layout *layout, const Record *record)
{
    const Record *header = &layout->above;
    if (!layout->table || !layout->headed || !layout->labelled || layout->rows == 0 ||
        number_at(record, 0) || (record->width > 1 && is_numeric(record, 1)) ||
        2 * count_numbers(record, 1) >= smaller(header->width, KEPT_FIELDS) - 1)
        return false;
    Scanner labels = header->start;
    for (Span label; scan_field(&labels, &label);)
        if (spans_alike(label, record->fields[0]))
            return false;
    return true;
}

/* Gives up on a list, once it is far longer than it is wide. */
static void measure(Scanner scanner, Layout *layout)
{
    layout->rows = layout->width = 0;
    int64_t widest = 0;
    for (Record record;
         (layout->table || layout->rows <= 2 * widest) && scan_record(&scanner, &record);) {
        if (is_footnote(layout, &record)) {
            layout->footnote = layout->footnote ? layout->footnote : record.start.at;
            continue;
        }
        layout->footnote = nullptr;
        if (layout->rows++ == 0 || record.count < layout->shortest.count)
            layout->shortest = record;
        layout->width = larger(layout->width, record.width);
        widest = larger(widest, record.count);
    }
}

/* 0 1 2 ... or 1 2 3 ... */
static bool counts_up(Scanner scanner, int64_t count)
{
    int64_t first = -1, seen = 0;
    scan_to_record(&scanner);
    for (Span field; seen < count && scan_field(&scanner, &field); seen++) {
        first = seen ? first : number_count(field);
        if (first < 0 || first > 1 || number_count(field) != first + seen)
            return false;
    }
    return seen == count;
}

static bool could_be_edges(Scanner scanner, const Layout *layout)
{
    Number id;
    for (Record record; scan_record(&scanner, &record);)
        for (int i = layout->labelled; i < 2; i++)
            if (record.width != layout->width || !number_parse(record_field(&record, i), &id) ||
                id.value < 0 || id.value != trunc(id.value))
                return false;
    return true;
}

bool has_index(const Layout *layout)
{
    return layout->headed && empty_at(&layout->above, 0);
}

/* Whether there are n lines of n cells, counting the columns and rows that are wholly empty, as
 * those of a node with no edge in or none out are. If so, the layout becomes that table. */
static bool take_as_grid(Reader *reader, Layout *layout)
{
    Layout grid = *layout;
    Scanner scanner = reader->scanner;
    scanner.empty_rows = true;
    if (!strchr("\t,;", scanner.separator))
        return false;
    measure(scanner, &grid);
    if (grid.rows != grid.shortest.count - grid.labelled || grid.width > grid.shortest.count)
        return false;
    if (!grid.table && grid.width < WIDE && could_be_edges(reader->scanner, layout))
        return false;
    *layout = grid;
    layout->width = grid.shortest.count;
    reader->scanner = scanner;
    return layout->table = true;
}

static bool decide_by_shape(Reader *reader, Layout *layout)
{
    const ReadOptions *options = reader->options;
    layout->labelled =
        !empty_at(&layout->typical, 0) && (!number_at(&layout->typical, 0) || has_index(layout));
    layout->table = options->format == FORMAT_TABLE;
    if (!layout->table && !is_numeric(&layout->typical, layout->labelled))
        return true;
    measure(reader->scanner, layout);
    int64_t size = layout->width - layout->labelled;
    bool numbered = !layout->headed && layout->rows == size + 1 && counts_up(reader->scanner, size);
    bool square = layout->rows - numbered == size;
    bool bare = !numbered && !layout->headed && !layout->labelled;
    if (!layout->table && square && layout->width <= WIDEST_LIST &&
        !(bare && options->purpose == FOR_POWER) && could_be_edges(reader->scanner, layout))
        return fail_at(reader, nullptr,
                       "this may be a %ld x %ld matrix or a list of %ld edges; say --format table "
                       "or --format edges",
                       size, size, layout->rows);
    bool has_gaps = !square || (options->zero != 0 && layout->shortest.count > layout->width);
    if (has_gaps && !numbered && take_as_grid(reader, layout))
        return true;
    /* A wide block that is nearly square is a matrix with a row too many or too few. */
    layout->table |= square || (size >= WIDE && layout->rows < 2 * size && layout->rows > size / 2);
    if (numbered) {
        layout->headed = scan_record(&reader->scanner, &layout->above);
        layout->rows--;
    }
    return true;
}

bool find_layout(Reader *reader, Layout *layout)
{
    *layout = (Layout){.top = reader->scanner};
    reader->scanner.separator = guess_separator(reader->scanner);
    Sample sample = {.count = 0};
    Scanner ahead = reader->scanner;
    while (sample.count < SAMPLE && scan_record(&ahead, &sample.records[sample.count]))
        sample.count++;
    if (sample.count == 0 && !reader->listed.count)
        return fail_at(reader, nullptr, "expected a matrix or edges, found no data");
    layout->typical = *typical_of(&sample);
    bool telling;
    if (!find_header(reader, &sample, layout, &telling))
        return false;
    if (layout->table)
        measure(reader->scanner, layout);
    Format format = reader->options->format;
    return telling || format == FORMAT_EDGES || format == FORMAT_MTX ||
           decide_by_shape(reader, layout);
}
