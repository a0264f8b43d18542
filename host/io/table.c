/* A dense table of numbers, with or without labels. An empty cell is no entry. */
#include <stdlib.h>

#include "io/allocate.h"
#include "io/reader.h"

static bool read_header(const Reader *reader, const Layout *layout)
{
    const Record *header = &layout->above;
    Scanner scanner = header->start;
    bool corner = layout->labelled && header->count >= layout->shortest.count;
    Span field;
    for (int64_t i = 0; i < header->width && scan_field(&scanner, &field); i++)
        if (i >= corner && !add_label(reader, field, &reader->matrix->nodes))
            return false;
    return true;
}

/* Rows named as the columns may come in any order. Others may only be numbered. */
static bool find_row(const Reader *reader, const Layout *layout, Span field, bool *seen,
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
    else if (number != *row && number != *row + 1)
        return fail_expecting(reader, "a row named as one of the columns", field);
    if (seen[*row])
        return fail_at(reader, field.at, "there are two rows for '%.*s'", SHOWN(field));
    return seen[*row] = true;
}

static bool read_cells(Reader *reader, double *cells, int64_t first)
{
    Span field;
    for (int64_t column = 0; scan_field(&reader->scanner, &field); column++) {
        if (field.at == field.end)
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
    for (int64_t line = 0; line < n; line++) {
        Span label;
        int64_t row = line;
        scan_to_record(&reader->scanner);
        if (layout->labelled &&
            !(scan_field(&reader->scanner, &label) && find_row(reader, layout, label, seen, &row)))
            return false;
        if (!read_cells(reader, cells, row * n))
            return false;
    }
    return true;
}

static bool check_shape(const Reader *reader, const Layout *layout)
{
    const Matrix *matrix = reader->matrix;
    int64_t fewest = layout->shortest.count - layout->labelled;
    if (fewest < matrix->columns && layout->rows > 0)
        return fail_at(reader, layout->shortest.start.at, "expected %ld cells, found %ld",
                       matrix->columns, fewest);
    return matrix->rows == matrix->columns ||
           fail_at(reader, NULL,
                   "a table of %ld rows and %ld columns is not square; if each line is an edge, "
                   "say --format edges",
                   matrix->rows, matrix->columns);
}

bool read_table(Reader *reader, const Layout *layout)
{
    Matrix *matrix = reader->matrix;
    if (layout->headed && !read_header(reader, layout))
        return false;
    matrix->rows = layout->rows;
    matrix->columns = layout->headed ? matrix->nodes.count : layout->width - layout->labelled;
    double *cells = check_shape(reader, layout) ? reserve_cells(reader) : NULL;
    bool *seen = cells ? io_allocate(matrix->rows, sizeof *seen, reader->error) : NULL;
    bool read = seen && read_rows(reader, layout, cells, seen);
    free(seen);
    return read;
}
