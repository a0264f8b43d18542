/* A sparse matrix as scipy.sparse.save_npz writes it: an archive of arrays, in the COO, CSR, CSC,
 * BSR or DIA scheme. */
#include <math.h>

#include "io/reader.h"

typedef enum { COO, CSR, CSC, BSR, DIA } Scheme;

typedef struct {
    const Reader *reader;
    const Archive *archive;
    Array data;
} Npz;

bool is_sparse_npz(const Archive *archive)
{
    return archive_find(archive, "format.npy") && archive_find(archive, "data.npy");
}

static bool load(const Npz *npz, const char *name, char kind, int axes, Array *array)
{
    const Reader *reader = npz->reader;
    const Member *member = archive_find(npz->archive, name);
    if (!member)
        return fail_at(reader, nullptr, "expected %s in a sparse matrix", name);
    if (!npy_parse(reader->matrix->name, bytes_span(&member->bytes), array, reader->error))
        return false;
    char found = array->kind == 'u' ? 'i' : array->kind;
    return (array->axes == axes && (kind ? found == kind : found != 'S')) ||
           fail_at(reader, nullptr, "%s has the wrong type or number of axes", name);
}

static bool fail_to_fit(const Npz *npz)
{
    return fail_at(npz->reader, nullptr, "the index arrays do not fit the shape and the data");
}

/* Indices are doubles until they are known to be in range. */
static bool add_entry(const Npz *npz, double row, double column, int64_t offset)
{
    Matrix *matrix = npz->reader->matrix;
    if (row < 0 || row >= (double)matrix->rows || column < 0 || column >= (double)matrix->columns)
        return fail_to_fit(npz);
    matrix->from[matrix->entries] = (int32_t)row;
    matrix->to[matrix->entries] = (int32_t)column;
    return value_store(matrix->values, &matrix->rests, matrix->entries++,
                       array_value(&npz->data, offset), npz->reader->error);
}

static bool read_coordinates(const Npz *npz)
{
    Array rows, columns;
    if (!load(npz, "row.npy", 'i', 1, &rows) || !load(npz, "col.npy", 'i', 1, &columns))
        return false;
    if (rows.shape[0] != npz->data.shape[0] || columns.shape[0] != npz->data.shape[0])
        return fail_to_fit(npz);
    for (int64_t i = 0; i < rows.shape[0]; i++)
        if (!add_entry(npz, array_at(&rows, i), array_at(&columns, i), i))
            return false;
    return true;
}

/* A block's zeros are padding, not entries. */
static bool add_block(const Npz *npz, double row, double column, int64_t block)
{
    const int64_t *shape = npz->data.shape, *strides = npz->data.strides;
    for (int64_t cell = 0; cell < shape[1] * shape[2]; cell++) {
        int64_t i = cell / shape[2], j = cell % shape[2];
        int64_t offset = block * strides[0] + i * strides[1] + j * strides[2];
        if (!value_is(array_value(&npz->data, offset), 0) &&
            !add_entry(npz, row * shape[1] + i, column * shape[2] + j, offset))
            return false;
    }
    return true;
}

static bool read_compressed(const Npz *npz, Scheme scheme)
{
    Array starts, indices;
    if (!load(npz, "indptr.npy", 'i', 1, &starts) || !load(npz, "indices.npy", 'i', 1, &indices))
        return false;
    int64_t i = 0, count = indices.shape[0];
    if (count != npz->data.shape[0] || starts.shape[0] == 0 || array_at(&starts, 0) != 0)
        return fail_to_fit(npz);
    for (int64_t line = 0; line + 1 < starts.shape[0]; line++) {
        double end = array_at(&starts, line + 1);
        if (end < (double)i || end > (double)count)
            return fail_to_fit(npz);
        for (; i < (int64_t)end; i++) {
            double index = array_at(&indices, i);
            if (!(scheme == BSR   ? add_block(npz, line, index, i)
                  : scheme == CSR ? add_entry(npz, line, index, i)
                                  : add_entry(npz, index, line, i)))
                return false;
        }
    }
    return true;
}

/* data[k][j] is the entry in column j of diagonal k. Zeros and what overhangs are padding. */
static bool read_diagonals(const Npz *npz)
{
    const Matrix *matrix = npz->reader->matrix;
    Array offsets;
    if (!load(npz, "offsets.npy", 'i', 1, &offsets))
        return false;
    if (offsets.shape[0] != npz->data.shape[0])
        return fail_to_fit(npz);
    for (int64_t k = 0; k < offsets.shape[0]; k++)
        for (int64_t column = 0; column < smaller(npz->data.shape[1], matrix->columns); column++) {
            double row = column - array_at(&offsets, k);
            int64_t offset = k * npz->data.strides[0] + column * npz->data.strides[1];
            if (row >= 0 && row < (double)matrix->rows &&
                !value_is(array_value(&npz->data, offset), 0) &&
                !add_entry(npz, row, column, offset))
                return false;
        }
    return true;
}

static bool read_shape(const Npz *npz)
{
    Array shape;
    if (!load(npz, "shape.npy", 'i', 1, &shape))
        return false;
    if (shape.shape[0] != 2)
        return fail_at(npz->reader, nullptr, "expected 2 axes, found %ld", shape.shape[0]);
    double rows = array_at(&shape, 0), columns = array_at(&shape, 1);
    if (fmin(rows, columns) < 0 || fmax(rows, columns) > MOST_NODES)
        return fail_at(npz->reader, nullptr, "expected from 0 to %d nodes", MOST_NODES);
    npz->reader->matrix->rows = (int64_t)rows;
    npz->reader->matrix->columns = (int64_t)columns;
    return true;
}

bool read_sparse_npz(Reader *reader, const Archive *archive)
{
    Npz npz = {.reader = reader, .archive = archive};
    Array format;
    if (!load(&npz, "format.npy", 'S', 0, &format) || !read_shape(&npz))
        return false;
    Span name = {format.data, format.data + format.width};
    int scheme = span_among(name, "coo|csr|csc|bsr|dia");
    if (scheme < 0)
        return fail_at(reader, nullptr, "the sparse scheme '%.*s' is unknown", SHOWN(name));
    if (!load(&npz, "data.npy", 0, scheme == BSR ? 3 : 1 + (scheme == DIA), &npz.data) ||
        !matrix_reserve(reader->matrix, array_size(&npz.data), true, reader->error))
        return false;
    describe(reader, "scipy sparse %.*s", SHOWN(name));
    adopt_type(reader->matrix, &npz.data);
    return scheme == COO   ? read_coordinates(&npz)
           : scheme == DIA ? read_diagonals(&npz)
                           : read_compressed(&npz, scheme);
}
