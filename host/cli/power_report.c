/* What a person reads after a power: as much of the result as suits a screen. */
#include "cli/power.h"

enum { MOST_SHOWN = 8, MOST_LINES = 100 };

static Figure figure_of(const Cells *cells, double value)
{
    Figure figure;
    int digits = cells->type == MATPOW_F64 && cells_columns(cells).length <= 4 ? 15 : 6;
    if (cells->integers)
        *print_integer(figure.text, (int64_t)value) = '\0';
    else
        snprintf(figure.text, sizeof figure.text, "%.*g", digits, value);
    return figure;
}

/* A plain matrix with no labels of its own speaks for itself. */
static bool shows_labels(const Cells *cells)
{
    Axis rows = cells_rows(cells), columns = cells_columns(cells);
    return cells->nodes->labelled || !rows.of_nodes || !columns.of_nodes || rows.chosen ||
           columns.chosen;
}

/* The place -1 is that of the labels. */
static const char *text_at(const Cells *cells, int64_t table, int row, int column, Figure *room)
{
    Axis rows = cells_rows(cells), columns = cells_columns(cells);
    if (row < 0 && column < 0)
        return rows.exponents ? "K" : "";
    if (row < 0 || column < 0)
        return cells_label(cells, row < 0 ? columns : rows, larger(row, column), room->text);
    *room = figure_of(cells, cell_at(cells, (table * rows.length + row) * columns.length + column));
    return room->text;
}

/* Returns whether that was all of it. */
static bool print_corner(const Cells *cells, int64_t table, FILE *report)
{
    Figure room;
    int64_t height = cells_rows(cells).length, width = cells_columns(cells).length;
    int rows = smaller(height, MOST_SHOWN), columns = smaller(width, MOST_SHOWN);
    int left = -shows_labels(cells), top = cells->axis_count > 1 ? left : 0;
    int widths[1 + MOST_SHOWN] = {0};
    for (int column = left; column < columns; column++)
        for (int row = top; row < rows; row++)
            widths[1 + column] = larger(
                widths[1 + column], print_plain(NULL, text_at(cells, table, row, column, &room)));
    for (int row = top; row < rows; row++) {
        for (int column = left; column < columns; column++)
            print_aligned(report, text_at(cells, table, row, column, &room),
                          widths[1 + column] + (column < 0 ? 0 : 2));
        fputs(columns < width ? "  ...\n" : "\n", report);
    }
    fputc('\n', report);
    return rows == height && columns == width;
}

static void print_heading(const Cells *result, int64_t table, FILE *report)
{
    char room[NUMBER_ROOM];
    int64_t tables = cells_tables(result);
    for (int i = 0; i < result->axis_count - 2; i++) {
        Axis axis = result->axes[i];
        tables /= axis.length;
        fprintf(report, "%s%s",
                axis.exponents ? "A^"
                : i            ? " of matrix "
                               : "Matrix ",
                cells_label(result, axis, table / tables % axis.length, room));
    }
    fputs(result->axis_count > 2 ? "\n" : "", report);
}

static bool print_tables(const Cells *result, FILE *report)
{
    int64_t tables = cells_tables(result);
    int64_t shown =
        smaller(tables, MOST_LINES / (smaller(cells_rows(result).length, MOST_SHOWN) + 2));
    bool all = shown == tables;
    for (int64_t table = 0; table < shown; table++) {
        print_heading(result, table, report);
        all &= print_corner(result, table, report);
    }
    return all;
}

static bool print_entries(const Cells *result, FILE *report)
{
    char room[NUMBER_ROOM];
    const matpow_entries *entries = result->entries;
    for (int64_t i = 0; i < smaller(entries->count, MOST_SHOWN); i++) {
        fputs("  (", report);
        print_plain(report, node_label(result->nodes, entries->from[i], room));
        fputs(", ", report);
        print_plain(report, node_label(result->nodes, entries->to[i], room));
        fprintf(report, ")  %s\n", figure_of(result, ((double *)entries->values)[i]).text);
    }
    fputc('\n', report);
    return entries->count <= MOST_SHOWN;
}

static void print_entry_count(int64_t count, FILE *report)
{
    fprintf(report, "%s entr%s\n", with_commas(count).text, count == 1 ? "y" : "ies");
}

static void print_title(const Run *run, FILE *report)
{
    const Request *request = run->request;
    fprintf(report, "%s%s", request->exponent_count > 1 ? "Powers " : "A^", request->exponent_text);
    print_clause(report, " of ", run->matrix.name);
    fputs(request->normalize ? ", its rows scaled to sum 1" : "", report);
    print_clause(report, ", from ", request->start);
    print_clause(report, ", to ", request->targets);
    print_clause(report, ", times ", request->times);
    fputs(request->diagonal ? ", only the diagonal\n" : "\n", report);
}

void report_power(const Run *run, const Cells *result, FILE *report)
{
    const Matrix *matrix = &run->matrix;
    print_title(run, report);
    if (matrix->stacked)
        fprintf(report, "%s of ", with_commas(matrix_count(matrix)).text);
    fprintf(report, "%ld x %ld, ", matrix->rows, matrix->rows);
    print_entry_count(run->summary.entries, report);
    run_print_reading(run, report);
    if (result->entries) {
        fputs("The result stays sparse, with ", report);
        print_entry_count(result->entries->count, report);
    }
    if (!run->request->output && !(result->entries ? print_entries : print_tables)(result, report))
        fprintf(report, "That is a part of it; -o FILE%s writes it all.\n",
                result->entries ? ".mtx" : "");
    run_print_costs(run, report);
}
