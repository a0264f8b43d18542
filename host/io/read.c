/* From a path to a matrix: unpack it, tell its format, read it, and apply the options. */
#include "io/reader.h"

enum { MOST_LAYERS = 3 }; /* of packing, as a .tar.gz in a .zip */

void adopt_type(Matrix *matrix, const Array *array)
{
    bool pairs = array->kind == 'c', short_floats = array->width < (pairs ? 16 : 8);
    matrix->integers = array->kind != 'f' && !pairs;
    if (pairs)
        matrix->type = short_floats ? MATPOW_C64 : MATPOW_C128;
    else
        matrix->type = short_floats && !matrix->integers ? MATPOW_F32 : MATPOW_F64;
}

/* The matrix is a view of the file's own bytes, with axes of length 1 added in front. */
static bool read_npy(Reader *reader)
{
    Matrix *matrix = reader->matrix;
    Array array;
    if (!npy_parse(matrix->name, bytes_span(&reader->bytes), &array, reader->error))
        return false;
    if (array.kind == 'S' || array.axes < 1 || array.axes > 3)
        return fail_at(reader, nullptr, "expected a matrix of numbers or a stack of them, found %s",
                       array.kind == 'S' ? "strings"
                       : array.axes      ? "4 axes"
                                         : "one number");
    matrix->dense = array;
    matrix->dense.axes = 3;
    for (int axis = 0, own = array.axes - 3; axis < 3; axis++, own++) {
        matrix->dense.shape[axis] = own < 0 ? 1 : array.shape[own];
        matrix->dense.strides[axis] = own < 0 ? 0 : array.strides[own];
    }
    matrix->stacked = array.axes == 3;
    matrix->rows = matrix->dense.shape[1];
    matrix->columns = matrix->dense.shape[2];
    matrix->storage = reader->bytes;
    reader->bytes = (Bytes){};
    adopt_type(matrix, &array);
    describe(reader, ".npy array of %c%d", array.kind, 8 * array.width);
    if (reader->options->portion)
        reader->options->portion->taken = true;
    return true;
}

/* Replaces the bytes by the member that matters, or reads a sparse .npz and sets `done`. */
static bool unpack(Reader *reader, bool *done)
{
    const char *name = reader->matrix->name;
    Archive archive = {};
    Member *member = nullptr;
    bool unpacked = archive_unpack(name, bytes_span(&reader->bytes), &archive, reader->error);
    *done = unpacked && is_sparse_npz(&archive);
    if (*done)
        unpacked = read_sparse_npz(reader, &archive);
    else if (unpacked)
        unpacked = (member = archive_choose(name, &archive, reader->error));
    if (member) {
        describe(reader, "%s%s%s", member->name, *member->name ? " from " : "",
                 packing_of(bytes_span(&reader->bytes)));
        bytes_free(&reader->bytes);
        reader->bytes = member->bytes;
        member->bytes = (Bytes){};
    }
    archive_release(&archive);
    return unpacked;
}

static bool unpack_all(Reader *reader, bool *done)
{
    *done = false;
    for (int layer = 0; !*done && packing_of(bytes_span(&reader->bytes)); layer++) {
        if (layer == MOST_LAYERS)
            return fail_at(reader, nullptr, "it is damaged, or archives nest more than %d deep",
                           MOST_LAYERS);
        if (!unpack(reader, done))
            return false;
    }
    return true;
}

bool read_declared(Reader *reader, bool *done)
{
    if (!unpack_all(reader, done))
        return false;
    if (*done)
        return true;
    *done = true;
    if (reader->options->format == FORMAT_NPY || span_starts(bytes_span(&reader->bytes), NPY_MAGIC))
        return read_npy(reader);
    if (!begin_text(reader))
        return false;
    if (is_matrix_market(reader->scanner))
        return read_matrix_market(reader);
    if (is_dimacs(reader->scanner))
        return read_dimacs(reader);
    *done = false;
    return true;
}

static bool read_delimited(Reader *reader)
{
    static const char separators[] = " \t,;|";
    static const char *const words[] = {"space", "tab", "comma", "semicolon", "bar"};
    Layout layout;
    if (!check_not_foreign(reader) || !find_layout(reader, &layout))
        return false;
    describe(reader, "%s, %s-separated", layout.table ? "dense table" : "edge list",
             words[strchr(separators, reader->scanner.separator) - separators]);
    if (layout.above.count)
        describe(reader, "with a %s on line %ld", layout.headed ? "header" : "title",
                 line_number(reader, layout.above.start.at));
    if (!(layout.table ? read_table : read_edge_list)(reader, &layout))
        return false;
    if (reader->decimal_mark == ',')
        describe(reader, "decimal commas");
    add_cautions(reader, &layout);
    return true;
}

static bool read_labels(const char *path, Nodes *labels, Error *error)
{
    Matrix file = {.name = input_name(path)};
    Reader reader = {.matrix = &file, .error = error};
    bool read = bytes_load(path, &reader.bytes, error) && begin_text(&reader);
    for (Span line; read && scan_line(&reader.scanner, &line);)
        read = add_label(&reader, line, labels);
    read = read && (labels->count || fail_at(&reader, nullptr, "expected a node on each line"));
    bytes_free(&reader.bytes);
    return read;
}

static bool check_square(const Reader *reader)
{
    const Matrix *matrix = reader->matrix;
    if (matrix->rows != matrix->columns)
        return fail_at(reader, nullptr, "the matrix is %ld x %ld, which is not square",
                       matrix->rows, matrix->columns);
    return (matrix->rows > 0 && matrix_count(matrix) > 0) ||
           fail_at(reader, nullptr, "expected a matrix or edges, found no data");
}

static bool label_nodes(Reader *reader)
{
    Matrix *matrix = reader->matrix;
    if (reader->listed.count && reader->listed.count != matrix->rows)
        return fail_at(reader, nullptr, "it has %ld nodes, and %s names %ld", matrix->rows,
                       input_name(reader->options->nodes), reader->listed.count);
    if (reader->listed.count) {
        nodes_free(&matrix->nodes);
        matrix->nodes = reader->listed;
        reader->listed = (Nodes){};
    }
    matrix->nodes.count = matrix->rows;
    if (matrix->nodes.twins[0])
        caution(reader, "'%.60s' and '%.60s' are different nodes", matrix->nodes.twins[0],
                matrix->nodes.twins[1]);
    return true;
}

bool matrix_settle(Reader *reader)
{
    return check_square(reader) && label_nodes(reader) && apply_options(reader);
}

bool matrix_parse(const char *name, Bytes bytes, const ReadOptions *options, Matrix *matrix,
                  Error *error)
{
    *matrix = (Matrix){.name = name, .nodes.first = 1, .integers = true, .zero = options->zero};
    Reader reader = {.options = options, .matrix = matrix, .error = error, .bytes = bytes};
    bool done;
    bool read = (!options->nodes || read_labels(options->nodes, &reader.listed, error)) &&
                read_declared(&reader, &done) && (done || read_delimited(&reader)) &&
                ((options->portion && options->portion->taken) || matrix_settle(&reader));
    bytes_free(&reader.bytes);
    nodes_free(&reader.listed);
    return read;
}

bool matrix_read(const char *path, const ReadOptions *options, Matrix *matrix, Error *error)
{
    Bytes bytes = {};
    if (bytes_load(path, &bytes, error))
        return matrix_parse(input_name(path), bytes, options, matrix, error);
    bytes_free(&bytes);
    return false;
}
