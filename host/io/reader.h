/* What the readers of the several formats share. */
#pragma once

#include "io/archive.h"
#include "io/matrix.h"
#include "io/scanner.h"

enum { MANY = 1 << 18 }; /* entries: fewer are not worth starting threads for */

typedef struct Reader {
    const ReadOptions *options;
    Matrix *matrix;
    Error *error;
    Bytes bytes;
    Scanner scanner;
    Scanner first_entry;  /* to find an entry's line again; unset for binary and dense formats */
    Nodes listed;         /* from the file of labels, until the matrix takes them */
    char decimal_mark;    /* the one seen so far, or 0 */
    int64_t lines_before; /* the bytes, where they are a piece of a stream */
} Reader;

/* ---- reader.c ---- */

int64_t line_number(const Reader *reader, const char *at);

/* Bad input on the line that holds `at` or, if that is null, in the file as a whole. */
[[gnu::format(printf, 3, 4)]] void reader_error(const Reader *reader, const char *at,
                                                const char *format, ...);
#define fail_at(...) (reader_error(__VA_ARGS__), false)

/* Adds a clause to the account of how the file was read. */
[[gnu::format(printf, 2, 3)]] void describe(const Reader *reader, const char *format, ...);

/* Says what the file may have meant otherwise. The first of these is kept. */
[[gnu::format(printf, 2, 3)]] void caution(const Reader *reader, const char *format, ...);

/* Points the scanner at the bytes, if they are text. */
bool begin_text(Reader *reader);

/* `what` completes "expected ...". */
bool fail_expecting(const Reader *reader, const char *what, Span found);
bool read_value(Reader *reader, Span field, const char *what, Value *value);

/* The same into the matrix's values or cells. A file may have said that its values are integers,
 * or that each takes two fields. */
typedef enum { ANY_VALUES, WHOLE_VALUES, PAIRED_VALUES } ValueKind;
bool read_into(Reader *reader, ValueKind kind, const Span *fields, const char *what,
               double *doubles, int64_t place);

bool read_size(const Reader *reader, Span field, const char *what, int64_t most, int64_t *size);

/* A field as a name, with doubled quotes undone; it may be written in `room`. */
bool read_name(const Reader *reader, Span *field, char room[LONGEST_NAME]);

/* The same, as a new node. */
bool add_label(const Reader *reader, Span field, Nodes *nodes);

/* Makes the matrix dense, and returns its cells, which are all its zero. */
double *reserve_cells(const Reader *reader);

/* ---- entries.c, plain_lines.c: a line for each entry ---- */

typedef enum {
    INDICES,     /* in a declared range */
    SMALL_IDS,   /* integers that fit an int32_t, stored as they are */
    SPELLED_IDS, /* any integers, stored as nodes with those names */
    NAMES,       /* anything */
    LISTED_NAMES /* only the nodes that the matrix already has */
} IdKind;

enum { NO_COLUMN = -1, UNDECLARED = -1 };

typedef struct EntryFormat {
    IdKind ids;
    int from, to, weight; /* columns */
    bool more_columns;    /* may follow, and are ignored */
    ValueKind weights;
    char tag;         /* the word that begins each line, or 0 */
    int64_t declared; /* the number of entries */
} EntryFormat;

/* Reads from the scanner to the end. SMALL_IDS give way to SPELLED_IDS if they must. */
bool read_entries(Reader *reader, EntryFormat *format);
bool check_entry_count(const Reader *reader, int64_t declared, int64_t found);
bool fail_on_fraction(const Reader *reader, Span id);
int32_t largest_id(const Matrix *matrix);

/* Among names, "#tag,other" is as likely an edge as a comment: only a lone word passes. */
bool is_hashtag(const Record *record);
bool check_hashtag(const Reader *reader, const Record *record);

/* Makes room for an entry a line, and reads in parallel for as long as lines are plain. */
bool read_plain_lines(Reader *reader, const EntryFormat *format);

/* ---- separator.c, layout.c: what delimited text holds ---- */

enum { SAMPLE = 24 }; /* records looked at, from the top */

typedef struct {
    Scanner top;
    Record typical; /* the commonest kind of record near the top */
    Record above;   /* the last record before the data; its count is 0 if there is none */
    bool headed;    /* that record names the columns */
    bool table;     /* the rest describes a table */
    bool labelled;  /* rows begin with their names */
    int64_t rows, width;
    Record shortest;
    const char *footnote; /* text under the rows, or null */
    bool totals;          /* the last column holds those */
} Layout;

char guess_separator(Scanner scanner);

/* An empty cell, or the dash that reports and accounting formats print for nothing. */
bool is_gap(Span field);

/* From `first` on there are numbers and gaps, and nothing else. */
bool is_numeric(const Record *record, int first);

/* Leaves the scanner at the data. */
bool find_layout(Reader *reader, Layout *layout);

/* The first column has no name: R and pandas number the rows there. */
bool has_index(const Layout *layout);

/* The first that has one of these "names|in any case", or NO_COLUMN. */
int column_named(const Record *header, const char *names);

/* Finds the columns of an edge list in a header that has the usual names for them. */
bool name_columns(const Record *header, EntryFormat *format);

/* ---- rates.c ---- */

/* Such as D or Withdrawn. */
bool is_final_state(Span name);

/* Whether the table's rows are shares of a whole. If so, percentages become fractions, and a state
 * whose row was not `seen` keeps all that reaches it. */
bool settle_rates(const Reader *reader, const Layout *layout, double *cells, const bool *seen);

/* ---- doubts.c ---- */

/* From the top of the text: it is not in a format that we can only misread. */
bool check_not_foreign(const Reader *reader);
bool check_typical_id(const Reader *reader, Span id);

/* Once a list of names is read: no header was taken for an edge, nor an edge for a header. */
bool check_names(const Reader *reader, const Layout *layout);
void add_cautions(const Reader *reader, const Layout *layout);

/* ---- One for each format ---- */

bool is_matrix_market(Scanner scanner);
bool is_dimacs(Scanner scanner);
bool is_sparse_npz(const Archive *archive);

bool read_matrix_market(Reader *reader);
bool read_dimacs(Reader *reader);
bool read_edge_list(Reader *reader, const Layout *layout);
bool read_table(Reader *reader, const Layout *layout);
bool read_sparse_npz(Reader *reader, const Archive *archive);

/* ---- read.c ---- */

/* Unpacks the bytes. If a format's own header then says what they hold, reads that, in any shape,
 * and sets `done`; otherwise leaves the scanner on plain text. */
bool read_declared(Reader *reader, bool *done);

/* Checks the shape, labels the nodes and applies the options. */
bool matrix_settle(Reader *reader);

/* Takes the kind of number from an array in the file. */
void adopt_type(Matrix *matrix, const Array *array);

/* ---- options.c, gaps.c, repeats.c: once the file is read ---- */

bool apply_options(const Reader *reader);

/* These give the matrix's zero to each value that the options take for no edge. */
bool mark_dense_gaps(const Reader *reader);
void mark_sparse_gaps(const Reader *reader);

/* Counts the entries that repeat an earlier one, and treats them as the options say. */
bool settle_repeats(const Reader *reader);
