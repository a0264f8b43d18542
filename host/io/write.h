/* Results as .tsv, .csv, .npy or .mtx, by the path's extension; "-" is TSV on standard output. */
#pragma once

#include <stdio.h>

#include "io/cells.h"

typedef enum { AS_TSV, AS_CSV, AS_NPY, AS_MTX, AS_UNKNOWN } OutputKind;

typedef struct {
    double score;
    int64_t node;
} Rank;

/* ---- write.c ---- */

OutputKind output_kind(const char *path);

/* Fails now if the path will not do for this many tables. */
bool write_check(const char *path, int64_t tables, Error *error);

/* A sparse result can only be written as .mtx. */
bool write_cells(const char *path, const Cells *cells, Error *error);

/* A walk's scores, or a row of them for each query. Text is best first, and the others in the
 * nodes' order. */
bool write_scores(const char *path, const Cells *scores, Error *error);

/* The two parts of a .npy file, for a result that is never in memory all at once. These and the
 * next three leave a failed write for output_write to find. */
void put_npy_header(FILE *file, const Cells *cells);
void put_npy_data(FILE *file, const Cells *cells, int64_t first, int64_t count);

/* The bytes of one cell there. */
size_t npy_width(const Cells *cells);

/* For an integer that is too long for it. */
bool fail_to_fit_npy(Error *error);

/* ---- write_text.c ---- */

bool put_tables(FILE *file, const Cells *cells, char separator, Error *error);
bool put_ranks(FILE *file, const Cells *scores, char separator, Error *error);
bool put_matrix_market(FILE *file, const Cells *cells, Error *error);

/* ---- rank.c ---- */

/* The `top` best, or all if there are fewer, for free(). Ties go to the earlier node. */
Rank *rank_scores(const double *scores, int64_t count, int64_t top, Error *error);
