/* Vectors from a file: a block of numbers in the nodes' order, or lines that begin with a node. */
#include <math.h>

#include "io/allocate.h"
#include "io/reader.h"
#include "io/vector.h"

typedef struct {
    Reader reader;
    const Nodes *nodes;
    VectorUse use;
    Vectors *vectors;
    bool in_rows; /* each row of the file is a vector, as against each column */
} Loader;

static bool reserve_vectors(const Loader *loader, int64_t count)
{
    double *values = nullptr;
    Error *error = loader->reader.error;
    if (io_has_room((double)count * (double)loader->nodes->count * sizeof *values, error))
        values = io_allocate(count * loader->nodes->count, sizeof *values, error);
    *loader->vectors = (Vectors){count, loader->nodes->count, values, .batched = count > 1,
                                 .rests.room = count * loader->nodes->count};
    double zero = loader->reader.options->zero;
    for (int64_t i = 0; values && zero != 0 && i < count * loader->nodes->count; i++)
        values[i] = zero;
    return values;
}

/* A lone vector may lie either way. */
static bool reserve_block(Loader *loader, int64_t rows, int64_t columns)
{
    int64_t n = loader->nodes->count;
    bool rows_wanted = loader->use != COLUMN_VECTORS;
    bool as_wanted = (rows_wanted ? columns : rows) == n && rows * columns > 0;
    if (!as_wanted && !(smaller(rows, columns) == 1 && larger(rows, columns) == n))
        return fail_at(&loader->reader, nullptr,
                       "expected a %s for each of %ld nodes, found %ld x %ld",
                       rows_wanted ? "column" : "row", n, rows, columns);
    loader->in_rows = rows_wanted == as_wanted;
    return reserve_vectors(loader, loader->in_rows ? rows : columns);
}

/* Only the library knows another semiring's addition. */
static bool add_value(const Loader *loader, int64_t row, int64_t column, Value value)
{
    Vectors *vectors = loader->vectors;
    const Reader *reader = &loader->reader;
    int64_t node = loader->in_rows ? column : row;
    int64_t place = (loader->in_rows ? row : column) * vectors->length + node;
    Value before = value_load(vectors->values, &vectors->rests, place);
    char room[NUMBER_ROOM];
    if (!value_is(before, reader->options->zero)) {
        value = (Value){before.real + value.real, before.imaginary + value.imaginary};
        if (reader->options->exotic || (reader->options->modulus && fabsl(value.real) >= 0x1p64L))
            return fail_at(reader, nullptr, "node %.60s is given twice in one vector",
                           node_label(loader->nodes, node, room));
    }
    return value_store(vectors->values, &vectors->rests, place, value, reader->error);
}

static bool copy_matrix(Loader *loader)
{
    const Matrix *matrix = loader->reader.matrix;
    if (matrix->stacked)
        return fail_at(&loader->reader, nullptr, "expected one or two axes, found three");
    if (!reserve_block(loader, matrix->rows, matrix->columns))
        return false;
    for (int64_t row = 0; matrix->dense.data && row < matrix->rows; row++)
        for (int64_t column = 0; column < matrix->columns; column++)
            if (!add_value(loader, row, column, matrix_whole_cell(matrix, 0, row, column)))
                return false;
    for (int64_t i = 0; i < matrix->entries; i++) {
        int32_t row = matrix->from[i], column = matrix->to[i];
        Value value = matrix_entry(matrix, i);
        if (!add_value(loader, row, column, value) ||
            (matrix->symmetry != GENERAL && row != column &&
             !add_value(loader, column, row, mirror_image(matrix->symmetry, value))))
            return false;
    }
    bool two_axes = matrix->dense.data && matrix->dense.strides[1];
    loader->vectors->batched |= two_axes && loader->in_rows == (loader->use != COLUMN_VECTORS);
    return true;
}

/* ---- Text ---- */

typedef struct {
    Record header, first; /* the header's count is 0 if there is none */
    int64_t rows, width;
    bool lists_nodes; /* the first column holds every node, in order */
} Block;

static bool is_node(const Loader *loader, Span label)
{
    return node_find(loader->nodes, label) >= 0;
}

/* A node with a faulty weight is no header. */
static bool is_header(const Loader *loader, const Record *record)
{
    Span corner = record_field(record, 0);
    Span last = record_field(record, smaller(record->width, KEPT_FIELDS) - 1);
    return span_size(corner) == 0 ||
           (!is_literal(last) && (!is_node(loader, corner) || is_node(loader, last)));
}

/* Leaves the scanner past any header. */
static Block survey(Loader *loader)
{
    Block block = {.lists_nodes = true};
    Scanner *scanner = &loader->reader.scanner, ahead = *scanner;
    if (scan_record(&ahead, &block.first) && is_header(loader, &block.first)) {
        block.header = block.first;
        *scanner = ahead;
        scan_record(&ahead, &block.first);
    }
    ahead = *scanner;
    for (Record record; scan_record(&ahead, &record); block.rows++) {
        block.width = larger(block.width, record.width);
        block.lists_nodes &= node_find(loader->nodes, record.fields[0]) == block.rows;
    }
    block.lists_nodes &= block.rows == loader->nodes->count;
    return block;
}

static bool begins_with_nodes(const Loader *loader, const Block *block)
{
    int64_t n = loader->nodes->count;
    bool columns = loader->use == COLUMN_VECTORS;
    if (block->width < 2 || (block->width > 2 && !columns))
        return false;
    if (!is_literal(block->first.fields[0]) ||
        (block->header.count && span_is(block->header.fields[0], "|node|id|name")))
        return true;
    if (columns)
        return block->width == 2 && block->rows != n && !(block->rows == 1 && n == 2);
    return n != 2 || (block->lists_nodes && !block->header.count);
}

static bool read_node(const Loader *loader, Span field, int64_t *node)
{
    char room[LONGEST_NAME];
    Span name = field;
    if (!read_name(&loader->reader, &name, room))
        return false;
    *node = node_find(loader->nodes, name);
    if (*node < 0 && *name.at == '\'') /* as we write a name that looks like a formula */
        *node = node_find(loader->nodes, (Span){name.at + 1, name.end});
    return *node >= 0 || fail_expecting(&loader->reader, "a node of the graph", field);
}

/* Adds the next fields to a row. `header`, if it is in a record, names their nodes. */
static bool read_row(Loader *loader, Scanner header, int64_t row, int64_t width)
{
    Reader *reader = &loader->reader;
    Span field, label;
    for (int64_t i = 0; i < width; i++) {
        int64_t column = i;
        Value value;
        if (!scan_field(&reader->scanner, &field))
            field = (Span){reader->scanner.at, reader->scanner.at};
        if ((scan_field(&header, &label) && !read_node(loader, label, &column)) ||
            !read_value(reader, field, "a number", &value) ||
            !add_value(loader, row, column, value))
            return false;
    }
    while (scan_field(&reader->scanner, &field)) /* empty, by the survey */
        continue;
    return true;
}

static bool read_text(Loader *loader)
{
    Reader *reader = &loader->reader;
    reader->scanner.separator = guess_separator(reader->scanner);
    Block block = survey(loader);
    bool keyed = begins_with_nodes(loader, &block);
    if (!(keyed ? reserve_vectors(loader, block.width - 1)
                : reserve_block(loader, block.rows, block.width)))
        return false;
    Scanner header = {};
    if (loader->in_rows && block.header.count && block.width > 1) {
        if (block.header.width != block.width)
            return fail_at(reader, block.header.start.at, "expected a node above each column");
        header = block.header.start;
    }
    if (!keyed && !loader->in_rows && block.width > 1 && block.lists_nodes)
        loader->vectors->caution = "its first column was read as values; if they are nodes, give "
                                   "it a header that begins with 'node'";
    for (int64_t line = 0; scan_to_record(&reader->scanner); line++) {
        int64_t row = line;
        Span label;
        if ((keyed && scan_field(&reader->scanner, &label) && !read_node(loader, label, &row)) ||
            !read_row(loader, header, row, block.width - keyed))
            return false;
    }
    return true;
}

/* ---- Either ---- */

static bool check_vector(const Loader *loader, int64_t index)
{
    const Vectors *vectors = loader->vectors;
    const double *values = vectors->values + index * vectors->length;
    bool weights = loader->use == DISTRIBUTIONS, any = false,
         exotic = loader->reader.options->exotic;
    char room[NUMBER_ROOM];
    for (int64_t node = 0; node < vectors->length; node++) {
        Value value = value_load(vectors->values, &vectors->rests, index * vectors->length + node);
        bool allowed =
            exotic ? !isnan(value.real) : isfinite(value.real) && isfinite(value.imaginary);
        if (!allowed || (weights && values[node] < 0))
            return fail_at(&loader->reader, nullptr, "expected %s for node %.60s, found %g",
                           weights ? "a weight of 0 or more" : "a finite number",
                           node_label(loader->nodes, node, room),
                           isfinite(value.imaginary) ? values[node] : value.imaginary);
        any |= values[node] != 0;
    }
    return any || !weights ||
           fail_at(&loader->reader, nullptr, "every weight is 0 in vector %ld", index + 1);
}

bool vectors_load(const ReadOptions *options, const char *path, const Nodes *nodes, VectorUse use,
                  Vectors *vectors, Error *error)
{
    Matrix matrix = {.name = input_name(path), .nodes.first = 1, .integers = true};
    ReadOptions arithmetic = {
        .zero = options->zero, .exotic = options->exotic, .modulus = options->modulus};
    Loader loader = {{&arithmetic, &matrix, error}, nodes, use, vectors};
    bool declared;
    bool read = bytes_load(path, &loader.reader.bytes, error) &&
                read_declared(&loader.reader, &declared) &&
                (declared ? copy_matrix(&loader) : read_text(&loader));
    vectors->pairs = has_two_parts(matrix.type);
    if (read && vectors->pairs && use == DISTRIBUTIONS)
        read = fail_at(&loader.reader, nullptr, "a walk cannot take complex weights");
    for (int64_t i = 0; read && i < vectors->count; i++)
        read = check_vector(&loader, i);
    vectors->integers = matrix.integers;
    bytes_free(&loader.reader.bytes);
    matrix_free(&matrix);
    return read;
}
