/* Edge lists: SNAP, KONECT, Network Repository, CSV. Their first lines may declare a size, and
 * otherwise the nodes are the ids seen. */
#include <math.h>
#include <stdlib.h>

#include "io/allocate.h"
#include "io/reader.h"

static void declare_nodes(Matrix *matrix, EntryFormat *format, int64_t rows, int64_t columns)
{
    matrix->rows = rows;
    matrix->columns = columns;
    format->ids = INDICES;
}

/* "% sym unweighted", and then perhaps "% edges rows columns". */
static bool read_konect(const Reader *reader, Scanner top, EntryFormat *format, int64_t *promised)
{
    Record kind, sizes;
    if (!scan_comment(&top, &kind) || kind.width > 3 ||
        !span_is(record_field(&kind, 0), "sym|asym|bip"))
        return true;
    if (span_is(kind.fields[0], "bip"))
        return fail_at(reader, kind.start.at,
                       "a bipartite network is not square: its two sides number their nodes apart");
    describe(reader, "KONECT");
    reader->matrix->symmetry = span_is(kind.fields[0], "sym") ? SYMMETRIC : GENERAL;
    if (!scan_comment(&top, &sizes) || sizes.width != 3 || number_count(sizes.fields[0]) < 0)
        return true;
    int64_t rows, columns;
    if (!read_size(reader, sizes.fields[1], "the number of nodes", MOST_NODES, &rows) ||
        !read_size(reader, sizes.fields[2], "the number of nodes", MOST_NODES, &columns))
        return false;
    *promised = number_count(sizes.fields[0]);
    declare_nodes(reader->matrix, format, larger(rows, columns), larger(rows, columns));
    return true;
}

/* "# Undirected graph: ..." and "# Nodes: 5 Edges: 7". Its ids have gaps, so 5 is no range. */
static void read_snap(const Reader *reader, Scanner top, int64_t *promised)
{
    bool undirected = false;
    for (Record words; scan_comment(&top, &words);) {
        undirected |= span_is(record_field(&words, 0), "undirected") &&
                      span_is(record_field(&words, 1), "graph|graph:");
        if (span_is(record_field(&words, 0), "nodes:") &&
            span_is(record_field(&words, 2), "edges:")) {
            *promised = number_count(record_field(&words, 3));
            reader->matrix->symmetry = undirected ? SYMMETRIC : GENERAL;
            describe(reader, "SNAP");
            return;
        }
    }
}

/* The lines after a first line that might give the sizes. */
typedef struct {
    int64_t lines, width, least, most;
} Rest;

/* In an ordinary list, an id beyond `most` soon ends the search. */
static bool rest_fits(Scanner scanner, int64_t most, Rest *rest)
{
    *rest = (Rest){.least = 1};
    for (Record record; scan_record(&scanner, &record); rest->lines++) {
        rest->width = record.width;
        for (int i = 0; i < 2; i++) {
            int64_t id = number_count(record_field(&record, i));
            rest->least = smaller(rest->least, id);
            rest->most = larger(rest->most, id);
            if (id < 0 || id > most)
                return false;
        }
    }
    return rest->most - rest->least < most;
}

/* "rows columns entries" or "nodes edges", with no banner to say so. */
static bool read_size_line(Reader *reader, EntryFormat *format)
{
    bool forced = reader->options->format == FORMAT_MTX;
    Scanner after = reader->scanner;
    Record line;
    scan_record(&after, &line);
    int64_t rows = number_count(record_field(&line, 0));
    int64_t columns = line.width == 3 ? number_count(line.fields[1]) : rows;
    int64_t entries = number_count(record_field(&line, line.width - 1));
    Rest rest;
    if (line.width < 2 || line.width > 3 || smaller(smaller(rows, columns), entries) < 0 ||
        !rest_fits(after, larger(rows, columns), &rest))
        return !forced || fail_at(reader, line.start.at,
                                  "expected a %%%%MatrixMarket banner, or sizes that fit the rest");
    bool square = line.width == 3 && rows == columns && rest.lines > 0;
    if (!forced && !square && (entries != rest.lines || entries == 0))
        return true;
    if (!forced && (entries != rest.lines || (!square && rest.width == line.width)))
        return fail_at(reader, line.start.at,
                       "this may be an edge, or declare %ld nodes and %ld entries (%ld follow); "
                       "say --format edges, or --format mtx for sizes",
                       rows, entries, rest.lines);
    if (larger(rows, columns) > MOST_NODES)
        return fail_at(reader, line.start.at, "there are more than %d nodes", MOST_NODES);
    declare_nodes(reader->matrix, format, rows, columns);
    format->declared = entries;
    reader->matrix->nodes.first = rest.least;
    reader->scanner = after;
    describe(reader, "with a size line, numbered from %ld", rest.least);
    return true;
}

static void choose_columns(const Reader *reader, const Layout *layout, EntryFormat *format)
{
    Scanner ahead = reader->scanner;
    Record first;
    scan_record(&ahead, &first);
    int64_t width = layout->headed ? layout->above.width : first.width;
    if (!layout->headed || !name_columns(&layout->above, format)) {
        format->from = has_index(layout);
        format->to = format->from + 1;
        format->weight = width > format->to + 1 ? format->to + 1 : NO_COLUMN;
    }
    if (reader->options->unweighted)
        format->weight = NO_COLUMN;
    Span title = record_field(&layout->above, format->weight);
    if (layout->headed && format->weight != NO_COLUMN && !span_is(title, "weight|weights"))
        describe(reader, "weights from '%.*s'", SHOWN(title));
    /* Under a header of three, "a,b,1,5" is a number with a comma in it. */
    format->more_columns = reader->options->unweighted || width > 3 ||
                           (width == 3 && (!layout->headed || reader->scanner.separator != ',' ||
                                           format->to != 1 || format->weight != 2));
}

/* --format edges lets words stand among numbers. */
static bool has_words(Scanner scanner, const EntryFormat *format)
{
    for (Record record; scan_record(&scanner, &record);)
        if (!is_number(record_field(&record, format->from)) ||
            !is_number(record_field(&record, format->to)))
            return true;
    return false;
}

static bool choose_ids(Reader *reader, const Layout *layout, EntryFormat *format)
{
    if (reader->listed.count) {
        format->ids = LISTED_NAMES;
        reader->matrix->nodes = reader->listed;
        reader->listed = (Nodes){};
        return true;
    }
    if (reader->options->format == FORMAT_EDGES) {
        format->ids = has_words(reader->scanner, format) ? NAMES : SMALL_IDS;
        return true;
    }
    for (int i = 0; i < 2; i++) {
        Span id = record_field(&layout->typical, i ? format->to : format->from);
        Number number;
        if (!check_typical_id(reader, id))
            return false;
        if (!number_parse(id, &number))
            format->ids = NAMES;
        else if (number.value != trunc(number.value))
            return fail_on_fraction(reader, id);
    }
    return true;
}

static void renumber(Matrix *matrix, const int32_t *positions)
{
#pragma omp parallel for if (matrix->entries > MANY)
    for (int64_t i = 0; i < matrix->entries; i++) {
        matrix->from[i] = positions[matrix->from[i]];
        matrix->to[i] = positions[matrix->to[i]];
    }
}

/* Each id's position among those seen, for free(). */
static int32_t *rank_small_ids(Matrix *matrix, Error *error)
{
    Nodes *nodes = &matrix->nodes;
    int64_t range = largest_id(matrix) + 1;
    *nodes = (Nodes){.ids = io_allocate(range, sizeof *nodes->ids, error), .labelled = true};
    int32_t *positions = nodes->ids ? io_allocate(range, sizeof *positions, error) : nullptr;
    for (int64_t i = 0; positions && i < matrix->entries; i++)
        positions[matrix->from[i]] = positions[matrix->to[i]] = true;
    for (int64_t id = 0; positions && id < range; id++)
        if (positions[id]) {
            positions[id] = nodes->count;
            nodes->ids[nodes->count++] = id;
        }
    return positions;
}

static bool number_nodes(const Reader *reader, IdKind ids)
{
    Matrix *matrix = reader->matrix;
    if (ids != SMALL_IDS && !matrix->nodes.count)
        return true;
    int32_t *positions = ids == SMALL_IDS ? rank_small_ids(matrix, reader->error)
                                          : nodes_sort(&matrix->nodes, reader->error);
    if (!positions)
        return false;
    renumber(matrix, positions);
    free(positions);
    matrix->rows = matrix->columns = matrix->nodes.count;
    return true;
}

bool read_edge_list(Reader *reader, const Layout *layout)
{
    Matrix *matrix = reader->matrix;
    bool literal = reader->options->format == FORMAT_EDGES;
    EntryFormat format = {.ids = SMALL_IDS, .declared = UNDECLARED};
    int64_t promised = UNDECLARED;
    read_snap(reader, layout->top, &promised);
    if (!read_konect(reader, layout->top, &format, &promised) ||
        (!literal && promised == UNDECLARED && !layout->headed && !read_size_line(reader, &format)))
        return false;
    choose_columns(reader, layout, &format);
    if ((format.ids != INDICES && !choose_ids(reader, layout, &format)) ||
        !read_entries(reader, &format) || (format.ids == NAMES && !check_names(reader, layout)))
        return false;
    Portion *portion = reader->options->portion;
    if (portion && portion->taken) {
        portion->promised = literal ? UNDECLARED : promised;
        return true;
    }
    if (matrix->entries < promised && !literal)
        return fail_at(reader, nullptr,
                       "%ld edges are declared and %ld are present; --format edges reads a file "
                       "that is cut off",
                       promised, matrix->entries);
    return format.ids == INDICES || number_nodes(reader, format.ids);
}
