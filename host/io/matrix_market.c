/* Matrix Market: a banner, a size line, then entries (coordinate) or columns of values (array). */
#include "io/reader.h"

typedef enum { REAL, DOUBLE, INTEGER, UNSIGNED, PATTERN, COMPLEX } Field;

typedef struct {
    bool vector, array;
    Field field;
} Banner;

/* A damaged banner counts too: taken as a comment, it would leave the size line as an edge. */
static bool scan_banner(Scanner *scanner, Record *words)
{
    while (scan_comment(scanner, words)) {
        if (span_is(record_field(words, 0), "MatrixMarket"))
            return true;
        for (int i = 0; i < 4; i++)
            if (span_is(record_field(words, i), "matrix") &&
                span_is(record_field(words, i + 1), "coordinate|array"))
                return true;
    }
    return false;
}

bool is_matrix_market(Scanner scanner)
{
    Record words;
    return scan_banner(&scanner, &words);
}

static bool read_banner(Reader *reader, Banner *banner)
{
    static const struct {
        const char *choices, *expected;
    } parts[] = {
        {"MatrixMarket", "%%MatrixMarket"},
        {"matrix|vector", "'matrix' in the banner"},
        {"coordinate|array", "'coordinate' or 'array' in the banner"},
        {"real|double|integer|unsigned-integer|pattern|complex",
         "'real', 'integer', 'complex' or 'pattern' in the banner"},
        {"general|symmetric|skew-symmetric|hermitian",
         "'general', 'symmetric', 'skew-symmetric' or 'hermitian' in the banner"},
    };
    Record words;
    int chosen[LENGTH(parts)];
    scan_banner(&reader->scanner, &words);
    for (int i = 0; i < LENGTH(parts); i++)
        if ((chosen[i] = span_among(record_field(&words, i), parts[i].choices)) < 0)
            return fail_expecting(reader, parts[i].expected, record_field(&words, i));
    *banner = (Banner){.vector = chosen[1], .array = chosen[2], .field = chosen[3]};
    if (banner->field != COMPLEX && chosen[4] == HERMITIAN)
        return fail_at(reader, words.start.at, "only a complex matrix can be Hermitian");
    if (banner->field == COMPLEX && reader->options->purpose == FOR_WALK &&
        !reader->options->unweighted)
        return fail_at(reader, words.start.at,
                       "a walk cannot take complex weights; --unweighted ignores weights");
    reader->matrix->symmetry = chosen[4];
    if (banner->field == PATTERN && (banner->array || chosen[4] == SKEW_SYMMETRIC))
        return fail_at(reader, words.start.at, "a pattern cannot be an array or skew-symmetric");
    describe(reader, "Matrix Market, %.*s %.*s %.*s", SHOWN(words.fields[2]),
             SHOWN(words.fields[3]), SHOWN(words.fields[4]));
    return true;
}

static bool read_sizes(Reader *reader, Banner banner, int64_t *declared)
{
    Matrix *matrix = reader->matrix;
    Record line;
    scan_record(&reader->scanner, &line);
    int expected = 1 + !banner.vector + !banner.array;
    if (line.width != expected)
        return fail_at(reader, line.start.at, "expected a size line of %d numbers, found %ld",
                       expected, line.width);
    matrix->columns = 1;
    if (!read_size(reader, line.fields[0], "the number of rows", MOST_NODES, &matrix->rows) ||
        !(banner.vector ||
          read_size(reader, line.fields[1], "the number of columns", MOST_NODES, &matrix->columns)))
        return false;
    int64_t n = matrix->rows;
    if (matrix->symmetry != GENERAL && n != matrix->columns)
        return fail_at(reader, line.start.at, "%ld x %ld is not square, so it cannot be symmetric",
                       n, matrix->columns);
    *declared = matrix->symmetry == GENERAL          ? n * matrix->columns
                : matrix->symmetry == SKEW_SYMMETRIC ? n * (n - 1) / 2
                                                     : n * (n + 1) / 2;
    return banner.array || read_size(reader, line.fields[expected - 1], "the number of entries",
                                     INT64_MAX - 1, declared);
}

static bool scan_next_field(Scanner *scanner, Span *field)
{
    return scan_field(scanner, field) || (scan_to_record(scanner) && scan_field(scanner, field));
}

static bool read_cell(Reader *reader, ValueKind kind, int64_t row, int64_t column, double *cells)
{
    Matrix *matrix = reader->matrix;
    int64_t width = matrix->columns;
    Span fields[2] = {};
    for (int i = 0; i <= (kind == PAIRED_VALUES); i++)
        scan_next_field(&reader->scanner, &fields[i]); /* they have been counted */
    if (!read_into(reader, kind, fields, "a finite number", cells, row * width + column))
        return false;
    if (matrix->symmetry == GENERAL || row == column)
        return true;
    Value value = value_load(cells, &matrix->rests, row * width + column);
    return value_store(cells, &matrix->rests, column * width + row,
                       mirror_image(matrix->symmetry, value), reader->error);
}

static bool read_array(Reader *reader, ValueKind kind, int64_t declared)
{
    const Matrix *matrix = reader->matrix;
    int64_t found = 0, parts = 1 + (kind == PAIRED_VALUES);
    Scanner ahead = reader->scanner;
    for (Span field; scan_next_field(&ahead, &field);)
        found++;
    if (found % parts)
        return fail_at(reader, nullptr, "a complex number lacks its imaginary part");
    double *cells =
        check_entry_count(reader, declared, found / parts) ? reserve_cells(reader) : nullptr;
    for (int64_t column = 0; cells && found && column < matrix->columns; column++) {
        int64_t top =
            matrix->symmetry == GENERAL ? 0 : column + (matrix->symmetry == SKEW_SYMMETRIC);
        for (int64_t row = top; row < matrix->rows; row++)
            if (!read_cell(reader, kind, row, column, cells))
                return false;
    }
    return cells;
}

bool read_matrix_market(Reader *reader)
{
    Banner banner = {};
    int64_t declared = 0;
    if (!read_banner(reader, &banner) || !read_sizes(reader, banner, &declared))
        return false;
    bool unweighted = reader->options->unweighted;
    EntryFormat format = {
        .ids = INDICES,
        .to = banner.vector ? NO_COLUMN : 1,
        .weight = banner.field == PATTERN || unweighted ? NO_COLUMN : 2 - banner.vector,
        .more_columns = unweighted,
        .weights = banner.field == COMPLEX   ? PAIRED_VALUES
                   : banner.field >= INTEGER ? WHOLE_VALUES
                                             : ANY_VALUES,
        .declared = declared,
    };
    bool read =
        banner.array ? read_array(reader, format.weights, declared) : read_entries(reader, &format);
    if (banner.field == COMPLEX)
        reader->matrix->type = MATPOW_C128;
    reader->matrix->integers = format.weights == WHOLE_VALUES;
    return read;
}
