/* Helpers for tests of the readers and writers. */
#pragma once

#include "io/matrix.h"

/* A path in the test's folder. It lasts for the next seven calls. */
const char *scratch_path(const char *name);
const char *scratch_file(const char *name, const void *bytes, size_t size);
const char *scratch_text(const char *name, const char *text);

/* A version 1 .npy file around a header and data. */
const char *scratch_npy(const char *name, const char *header, const void *data, size_t size);

/* Fails the test unless it can be read. */
Matrix read_matrix(const char *path, ReadOptions options);

/* What `power` would hand to the library, but always dense. null if the values are refused. */
const void *dense_cells(Matrix *matrix, CellOptions options, Error *error);

/* One distribution, for free(). Fails the test unless it can be read. */
double *read_distribution(const char *given, const Nodes *nodes);

/* `expected` is such as "a b: 0 1; 2.5 0", with the labels only if the file has some. */
void expect_file(const char *path, ReadOptions options, const char *expected);
void expect_text(const char *text, ReadOptions options, const char *expected);

/* It is bad input, and the message has this in it. Text is read from a file named "in". */
void expect_bad_file(const char *path, ReadOptions options, const char *part);
void expect_bad_text(const char *text, ReadOptions options, const char *part);

void need_libarchive();
