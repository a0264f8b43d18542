/* Helpers for tests of the readers and writers. */
#include "support/reading.h"

#include <stdio.h>
#include <stdlib.h>

#include "io/archive.h"
#include "io/vector.h"
#include "support/check.h"

const char *scratch_path(const char *name)
{
    static char paths[8][256];
    static int used;
    char *path = paths[used++ % LENGTH(paths)];
    snprintf(path, sizeof *paths, "%s/%s", check_folder(), name);
    return path;
}

const char *scratch_file(const char *name, const void *bytes, size_t size)
{
    const char *path = scratch_path(name);
    FILE *file = fopen(path, "w");
    CHECK(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
    return path;
}

const char *scratch_text(const char *name, const char *text)
{
    return scratch_file(name, text, strlen(text));
}

const char *scratch_npy(const char *name, const char *header, const void *data, size_t size)
{
    char bytes[1024];
    int used = sprintf(bytes, NPY_MAGIC "%c%c%c%c%s", 1, 0, (int)strlen(header), 0, header);
    CHECK(used + size <= sizeof bytes);
    memcpy(bytes + used, data, size);
    return scratch_file(name, bytes, used + size);
}

Matrix read_matrix(const char *path, ReadOptions options)
{
    Matrix matrix = {};
    Error error = {};
    CHECK_THAT(matrix_read(path, &options, &matrix, &error), "%s", error.message);
    return matrix;
}

const void *dense_cells(Matrix *matrix, CellOptions options, Error *error)
{
    if (matrix->dense.data)
        return matrix_cells(matrix, options, error);
    if (!matrix_entries(matrix, options, error))
        return nullptr;
    double *cells = calloc(matrix->rows * matrix->rows, sizeof *cells);
    CHECK(cells);
    for (int64_t i = 0; i < matrix->entries; i++)
        cells[matrix->from[i] * matrix->rows + matrix->to[i]] += matrix_value(matrix, i);
    matrix_set_cells(matrix, cells, sizeof *cells);
    return matrix_cells(matrix, (CellOptions){options.type}, error);
}

double *read_distribution(const char *given, const Nodes *nodes)
{
    Error error = {};
    Vectors vectors;
    CHECK_THAT(vectors_read(given, nodes, DISTRIBUTIONS, &vectors, &error), "%s", error.message);
    CHECK(vectors.count == 1);
    return vectors.values;
}

static void spell_matrix(Matrix *matrix, FILE *text)
{
    Error error = {};
    char room[NUMBER_ROOM];
    int64_t n = matrix->rows;
    for (int64_t node = 0; matrix->nodes.labelled && node < n; node++)
        fprintf(text, "%s%s", node_label(&matrix->nodes, node, room), node + 1 < n ? " " : ": ");
    const double *cells = dense_cells(matrix, (CellOptions){}, &error);
    CHECK_THAT(cells, "%s", error.message);
    for (int64_t i = 0; i < matrix_count(matrix) * n * n; i++)
        fprintf(text, "%s%.12g", i == 0 ? "" : i % n ? " " : "; ", cells[i]);
}

static void expect_reading(const char *path, const char *shown, ReadOptions options,
                           const char *expected)
{
    char found[4096] = "";
    Matrix matrix = {};
    Error error = {};
    CHECK_THAT(matrix_read(path, &options, &matrix, &error), "%s\n%s", shown, error.message);
    FILE *text = fmemopen(found, sizeof found, "w");
    CHECK(text);
    spell_matrix(&matrix, text);
    fclose(text);
    CHECK_THAT(strcmp(found, expected) == 0, "%s\nwas read as %s (%s)\n    and not %s", shown,
               found, matrix.reading, expected);
    matrix_free(&matrix);
}

void expect_file(const char *path, ReadOptions options, const char *expected)
{
    expect_reading(path, path, options, expected);
}

void expect_text(const char *text, ReadOptions options, const char *expected)
{
    expect_reading(scratch_text("in", text), text, options, expected);
}

void expect_bad_file(const char *path, ReadOptions options, const char *part)
{
    Matrix matrix = {};
    Error error = {};
    CHECK_THAT(!matrix_read(path, &options, &matrix, &error),
               "read as %s, and not refused with: %s", matrix.reading, part);
    CHECK_THAT(error.status == MATPOW_BAD_INPUT && strstr(error.message, part),
               "refused with: %s\nand not with: %s", error.message, part);
    matrix_free(&matrix);
}

void expect_bad_text(const char *text, ReadOptions options, const char *part)
{
    expect_bad_file(scratch_text("in", text), options, part);
}

void need_libarchive()
{
    if (!archive_available())
        check_skip("libarchive is not installed");
}
