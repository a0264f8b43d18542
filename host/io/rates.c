/* Tables of transition rates, as reports print them: in percent with no sign in the cells, and
 * with no row for a state that nothing leaves. */
#include "io/reader.h"

bool is_final_state(Span name)
{
    return span_is(name, "d|def|default|defaults|defaulted|nr|n.r.|not rated|wr|wd|withdrawn|"
                         "dead|death|exit");
}

static bool has_entries(const double *row, int64_t n)
{
    for (int64_t column = 0; column < n; column++)
        if (row[column] != 0)
            return true;
    return false;
}

/* Every row that has entries does, as nearly as figures rounded for print can. */
static bool rows_sum_to(const Matrix *matrix, const double *cells, double whole)
{
    int64_t n = matrix->rows, full = 0;
    for (const double *row = cells; row < cells + n * n; row += n) {
        double sum = 0;
        for (int64_t column = 0; column < n; column++)
            sum += row[column] < 0 ? NAN : row[column];
        if (sum != 0 && !(fabs(sum / whole - 1) <= 0.025))
            return false;
        full += sum != 0;
    }
    return full > 0;
}

static bool title_says_percent(const Reader *reader, const Layout *layout)
{
    Scanner scanner = layout->top;
    scanner.separator = reader->scanner.separator;
    Record record;
    while (layout->above.count && scan_record(&scanner, &record) &&
           record.start.at <= layout->above.start.at) {
        size_t size = scanner.at - record.start.at;
        if (memchr(record.start.at, '%', size) || memmem(record.start.at, size, "ercent", 6))
            return true;
    }
    return false;
}

static void scale_percentages(const Reader *reader, double *cells)
{
    Matrix *matrix = reader->matrix;
    for (int64_t i = 0; i < matrix->rows * matrix->rows; i++)
        cells[i] /= 100;
    matrix->integers = false;
    describe(reader, "in percent");
}

static void settle_final_states(const Reader *reader, double *cells, const bool *seen)
{
    const Nodes *nodes = &reader->matrix->nodes;
    for (int64_t node = 0, n = nodes->count; nodes->names && node < n; node++) {
        const char *name = nodes->names[node];
        if (!seen[node]) {
            cells[node * n + node] = 1;
            describe(reader, "%s absorbing as it has no row", name);
        } else if (is_final_state(span_of(name)) && !has_entries(cells + node * n, n)) {
            caution(reader,
                    "the row of '%s' is empty, so what reaches it leaves the chain; to keep it "
                    "there, take that row out",
                    name);
        }
    }
}

bool settle_rates(const Reader *reader, const Layout *layout, double *cells, const bool *seen)
{
    const Matrix *matrix = reader->matrix;
    bool lacks_rows = layout->rows < matrix->rows;
    bool shares = matrix->zero == 0 && !matrix->rests.data && !reader->options->modulus;
    bool hundreds = shares && rows_sum_to(matrix, cells, 100);
    if (hundreds && (lacks_rows || title_says_percent(reader, layout)))
        scale_percentages(reader, cells);
    else if (hundreds && !matrix->integers)
        caution(reader, "its rows sum to 100; if they are percentages, put %% in a title above "
                        "them, or use --normalize");
    bool rates = shares && rows_sum_to(matrix, cells, 1);
    if (rates)
        settle_final_states(reader, cells, seen);
    return rates;
}
