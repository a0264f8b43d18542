/* A dense table of numbers, with or without labels. An empty cell is no entry. */
#include <stdlib.h>

#include "io/allocate.h"
#include "io/reader.h"

/* The fields before the first label. Between blanks, a corner such as "From / To" is several. */
static int64_t corner_size(const Reader *reader, const Layout *layout)
{
    const Record *header = &layout->above;
    Record first;
    Scanner scanner = reader->scanner;
    if (!layout->labelled || !scan_record(&scanner, &first))
        return 0;
    int64_t words = header->width - (first.width - 1);
    if (scanner.separator == ' ' && words > 1 &&
        spans_alike(record_field(header, words), first.fields[0]))
        return words;
    return header->count >= layout->shortest.count;
}

static bool is_total(Span label)
{
    return span_is(label, "total|totals|row total|sum");
}

/* A last column of totals is left out, unless it has a row as a node would. */
static bool read_header(const Reader *reader, Layout *layout)
{
    Nodes *nodes = &reader->matrix->nodes;
    const Record *header = &layout->above;
    Scanner scanner = header->start;
    int64_t corner = corner_size(reader, layout);
    Span field;
    for (int64_t i = 0; i < header->width && scan_field(&scanner, &field); i++) {
        layout->totals = layout->labelled && i == header->width - 1 && is_total(field) &&
                         layout->rows <= nodes->count;
        if (layout->totals)
            describe(reader, "without the column '%.*s'", SHOWN(field));
        else if (i >= corner && !add_label(reader, field, nodes))
            return false;
    }
    return true;
}

/* Rows named as the columns may come in any order. Others may only be numbered. */
static bool find_row(const Reader *reader, const Layout *layout, Span field, const bool *seen,
                     int64_t *row)
{
    Nodes *nodes = &reader->matrix->nodes;
    if (!layout->headed)
        return add_label(reader, field, nodes);
    char room[LONGEST_NAME];
    Span name = field;
    if (!read_name(reader, &name, room))
        return false;
    int64_t named = node_find(nodes, name), number = number_count(name);
    if (named >= 0)
        *row = named;
    else if (layout->rows < nodes->count || (number != *row && number != *row + 1))
        return fail_expecting(reader, "a row named as one of the columns", field);
    return !seen[*row] || fail_at(reader, field.at, "there are two rows for '%.*s'", SHOWN(field));
}

static bool read_cells(Reader *reader, const Layout *layout, double *cells, int64_t first)
{
    Span field;
    for (int64_t column = 0; scan_field(&reader->scanner, &field); column++) {
        if (is_gap(field) || (layout->totals && column == reader->matrix->columns))
            continue;
        if (column >= reader->matrix->columns)
            return fail_expecting(reader, "the end of the row", field);
        if (!read_into(reader, ANY_VALUES, &field, "a finite number", cells, first + column))
            return false;
    }
    return true;
}

static bool read_rows(Reader *reader, const Layout *layout, double *cells, bool *seen)
{
    int64_t n = reader->matrix->rows;
    for (int64_t line = 0; line < layout->rows; line++) {
        Span label;
        int64_t row = line;
        scan_to_record(&reader->scanner);
        if (layout->labelled &&
            !(scan_field(&reader->scanner, &label) && find_row(reader, layout, label, seen, &row)))
            return false;
        if (!read_cells(reader, layout, cells, row * n))
            return false;
        seen[row] = true;
    }
    return true;
}

/* Only a few rows may be missing, and only where labels say which. */
static bool check_shape(const Reader *reader, const Layout *layout)
{
    enum { MOST_MISSING = 4 };
    int64_t columns = reader->matrix->columns, missing = columns - layout->rows;
    int64_t fewest = layout->shortest.count - layout->labelled;
    if (fewest < columns && layout->rows > 0)
        return fail_at(reader, layout->shortest.start.at, "expected %ld cells, found %ld", columns,
                       fewest);
    return missing == 0 ||
           (missing > 0 && missing <= MOST_MISSING && layout->headed && layout->labelled) ||
           fail_at(reader, nullptr,
                   "a table of %ld rows and %ld columns is not square; if each line is an edge, "
                   "say --format edges",
                   layout->rows, columns);
}

/* Rows can be left out only of rates, and only for final states: the file may be cut short. */
static bool check_rows(const Reader *reader, const bool *seen, bool rates)
{
    const Matrix *matrix = reader->matrix;
    for (int64_t node = 0; node < matrix->rows; node++)
        if (!seen[node] && !(rates && is_final_state(span_of(matrix->nodes.names[node]))))
            return fail_at(reader, nullptr,
                           "the column '%.40s' has no row; take it out, or add one (if nothing "
                           "leaves that state, with all its weight in its own column)",
                           matrix->nodes.names[node]);
    return true;
}

bool read_table(Reader *reader, const Layout *found)
{
    Matrix *matrix = reader->matrix;
    Layout layout = *found;
    if (layout.headed && !read_header(reader, &layout))
        return false;
    matrix->rows = matrix->columns =
        layout.headed ? matrix->nodes.count : layout.width - layout.labelled;
    if (layout.footnote)
        describe(reader, "a footnote on line %ld", line_number(reader, layout.footnote));
    double *cells = check_shape(reader, &layout) ? reserve_cells(reader) : nullptr;
    bool *seen = cells ? io_allocate(matrix->rows, sizeof *seen, reader->error) : nullptr;
    bool read = seen && read_rows(reader, &layout, cells, seen) &&
                check_rows(reader, seen, settle_rates(reader, &layout, cells, seen));
    free(seen);
    return read;
}
