/* A matrix, a stack of matrices or a graph, read from a file in any format. */
#pragma once

#include "io/array.h"
#include "io/bytes.h"
#include "io/nodes.h"
#include "io/portion.h"

typedef enum { FORMAT_AUTO, FORMAT_MTX, FORMAT_EDGES, FORMAT_TABLE, FORMAT_NPY } Format;
typedef enum { DUPLICATES_ADD, DUPLICATES_LAST, DUPLICATES_ERROR } Duplicates;
typedef enum { GENERAL, SYMMETRIC, SKEW_SYMMETRIC, HERMITIAN } Symmetry;
typedef enum { ZEROS_AS_USUAL, ZEROS_ARE_EDGES, ZEROS_ARE_GAPS } ZeroRule;

typedef enum {
    FOR_INFO,
    FOR_WALK, /* always sparse, and no weight is negative or complex */
    FOR_POWER /* a bare table that could be an edge list is a matrix */
} Purpose;

typedef struct {
    Purpose purpose;
    Format format;
    Duplicates duplicates;
    bool undirected, unweighted, transpose;
    const char *nodes; /* a file of labels, one a line */

    /* The arithmetic that the values are meant for. All 0 is that of the real numbers. */
    double zero;  /* what an absent entry or an empty cell stands for */
    bool exotic;  /* another semiring: infinities are values */
    bool lengths; /* in dense input any infinity is no edge, and a 0 may be meant as none */
    ZeroRule zeros;
    uint64_t modulus; /* reduces an integer that is too long to keep */

    Portion *portion; /* or null */
} ReadOptions;

/* Start it as {0}, and free it whether or not reading succeeded. */
typedef struct {
    const char *name;  /* of the file */
    char reading[400]; /* how it was read, such as "edge list, tab-separated" */
    char caution[256]; /* something that it may have meant otherwise, or "" */
    int64_t rows, columns;
    Nodes nodes;
    bool integers;     /* by its format's word or, in plain text, by how every value is written */
    matpow_type type;  /* f64, or complex or short floats if the file has those */
    double zero;       /* as in the options */
    Symmetry symmetry; /* as declared; the mirror images are among the entries */

    /* Sparse, as matpow_walk_job takes it. */
    int64_t entries;
    int32_t *from, *to;
    double *values;  /* null when every entry is 1 */
    void *weights;   /* the same from matrix_entries, in a type that is not a double */
    int64_t edges;   /* entries without their mirror images */
    int64_t repeats; /* edges that the file had already given */

    /* Or dense, when dense.data is set: [matrix][row][column]. */
    Array dense;
    bool stacked; /* the file had that first axis */
    Bytes storage;

    Rests rests; /* of the values, or of dense cells that were read from text */
} Matrix;

/* Reads a square matrix. The path "-" is standard input. */
bool matrix_read(const char *path, const ReadOptions *options, Matrix *matrix, Error *error);

/* The same from bytes in memory, which it takes over. */
bool matrix_parse(const char *name, Bytes bytes, const ReadOptions *options, Matrix *matrix,
                  Error *error);

void matrix_free(Matrix *matrix);

static inline int64_t matrix_count(const Matrix *matrix)
{
    return matrix->stacked ? matrix->dense.shape[0] : 1;
}

static inline double matrix_value(const Matrix *matrix, int64_t entry)
{
    return matrix->values ? matrix->values[entry] : 1;
}

static inline int64_t matrix_offset(const Matrix *matrix, int64_t layer, int64_t row,
                                    int64_t column)
{
    const int64_t *strides = matrix->dense.strides;
    return layer * strides[0] + row * strides[1] + column * strides[2];
}

static inline double matrix_cell(const Matrix *matrix, int64_t layer, int64_t row, int64_t column)
{
    return array_at(&matrix->dense, matrix_offset(matrix, layer, row, column));
}

/* Those two give the nearest double, and these every digit and any imaginary part. */
static inline Value matrix_entry(const Matrix *matrix, int64_t entry)
{
    return matrix->values ? value_load(matrix->values, &matrix->rests, entry) : (Value){1};
}

static inline Value matrix_whole_cell(const Matrix *matrix, int64_t layer, int64_t row,
                                      int64_t column)
{
    const Array *dense = &matrix->dense;
    int64_t offset = matrix_offset(matrix, layer, row, column);
    if (matrix->rests.data)
        return value_load((const double *)dense->data, &matrix->rests, offset);
    return array_value(dense, offset);
}

/* The entry across the diagonal from this one. */
static inline Value mirror_image(Symmetry symmetry, Value value)
{
    if (symmetry == SKEW_SYMMETRIC)
        value.real = -value.real;
    if (symmetry == SKEW_SYMMETRIC || symmetry == HERMITIAN)
        value.imaginary = -value.imaginary;
    return value;
}

/* Makes it dense, with these floats of `width` bytes, which it takes over. */
void matrix_set_cells(Matrix *matrix, void *cells, int width);

/* Makes one dense matrix sparse, with all its cells but the zero, or those up to the diagonal. */
bool matrix_make_sparse(Matrix *matrix, bool triangle, Error *error);

/* Room for this many entries in all. */
bool matrix_reserve(Matrix *matrix, int64_t count, bool weighted, Error *error);

/* Spells out the weights of a sparse matrix whose entries are all 1. */
bool matrix_weigh(Matrix *matrix, Error *error);

typedef struct {
    matpow_type type;
    bool normalize;  /* scale each row that is not empty to sum 1 */
    bool boolean;    /* all but 0 is 1 */
    bool infinities; /* are values */
    uint64_t modulus;
} CellOptions;

/* Makes the value one of the type's. Returns what rules it out, as a clause; or null. `integers`
 * is what its file says of its values. */
const char *value_fit(CellOptions options, bool integers, Value *value);

/* Every cell of a dense matrix, as matpow_run_power takes them. The matrix owns the array. */
const void *matrix_cells(Matrix *matrix, CellOptions options, Error *error);

/* Some rows of its first matrix, into [count][columns]. */
bool matrix_rows(const Matrix *matrix, CellOptions options, int64_t first, int64_t count,
                 void *cells, Error *error);

/* Makes one matrix's entries what matpow_run_sparse takes. It is sparse from now on. */
bool matrix_entries(Matrix *matrix, CellOptions options, Error *error);

static inline const void *matrix_weights(const Matrix *matrix)
{
    return matrix->weights ? matrix->weights : matrix->values;
}

typedef struct {
    double least, most;
} Range;

typedef struct {
    int64_t entries; /* of a dense matrix, those that are not its zero */
    int64_t loops;
    int64_t dangling; /* rows with no weight */
    bool fractional;  /* some weight is not a whole number */
    Range weights;
    Range sums; /* of the rows */
} Summary;

/* With `transposed`, rows stand for columns. A complex number counts as its size. */
bool matrix_summarise(const Matrix *matrix, bool transposed, Summary *summary, Error *error);
