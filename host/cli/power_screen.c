/* As much of a result as suits a screen. */
#include <math.h>
#include <stdlib.h>

#include "cli/power.h"
#include "io/allocate.h"

enum { MOST_SHOWN = 8, MOST_LINES = 100, MOST_DIGITS = 1000, END_DIGITS = 30 };

typedef struct {
    const Cells *cells;
    FILE *report;
    const char *power; /* what comes before K in a heading */
    char *room;        /* for any one cell or label */
    bool partial, abbreviated, starved;
} Screen;

static const char *spell_integer(Screen *screen, int64_t index)
{
    char *text = screen->room, *end = print_cell(text, screen->cells, index, 0);
    screen->starved |= !end;
    if (!end)
        return "";
    *end = '\0';
    int64_t digits = end - text - (*text == '-');
    if (digits > MOST_DIGITS) {
        char last[END_DIGITS + 1];
        memcpy(last, end - END_DIGITS, sizeof last);
        sprintf(text + END_DIGITS, "...%s (%s digits)", last, with_commas(digits).text);
        screen->abbreviated = true;
    }
    return text;
}

static const char *spell_cell(Screen *screen, int64_t index)
{
    const Cells *cells = screen->cells;
    if (cells->type == MATPOW_I64)
        return spell_integer(screen, index);
    Value value = cell_value(cells, index);
    double real = (double)value.real;
    int64_t numbers = cells_columns(cells).length << has_two_parts(cells->type);
    int digits = !has_short_floats(cells->type) && numbers <= 4 ? 15 : 6;
    if (cells->integers && fabs(real) < EXACT_LIMIT && real == trunc(real))
        *print_integer(screen->room, (int64_t)real) = '\0';
    else if (has_two_parts(cells->type))
        sprintf(screen->room, "%.*g%+.*gj", digits, real, digits, value.imaginary);
    else
        sprintf(screen->room, "%.*g", digits, real);
    return screen->room;
}

/* A plain matrix with no labels of its own speaks for itself. */
static bool shows_labels(const Cells *cells)
{
    Axis rows = cells_rows(cells), columns = cells_columns(cells);
    return cells->nodes->labelled || !rows.of_nodes || !columns.of_nodes || rows.chosen ||
           columns.chosen;
}

/* The place -1 is that of the labels. */
static const char *text_at(Screen *screen, int64_t table, int row, int column)
{
    const Cells *cells = screen->cells;
    Axis rows = cells_rows(cells), columns = cells_columns(cells);
    if (row < 0 && column < 0)
        return rows.exponents ? "K" : "";
    if (row < 0 || column < 0)
        return cells_label(cells, row < 0 ? columns : rows, larger(row, column), screen->room);
    return spell_cell(screen, (table * rows.length + row) * columns.length + column);
}

static void print_grid(Screen *screen, int64_t table, int rows, int columns)
{
    const Cells *cells = screen->cells;
    int left = -shows_labels(cells), top = cells->axis_count > 1 ? left : 0;
    int widths[1 + MOST_SHOWN] = {};
    for (int column = left; column < columns; column++)
        for (int row = top; row < rows; row++)
            widths[1 + column] = larger(widths[1 + column],
                                        print_plain(nullptr, text_at(screen, table, row, column)));
    for (int row = top; row < rows; row++) {
        for (int column = left; column < columns; column++)
            print_aligned(screen->report, text_at(screen, table, row, column),
                          widths[1 + column] + (column < 0 ? 0 : 2));
        fputs(columns < cells_columns(cells).length ? "  ...\n" : "\n", screen->report);
    }
}

static void print_listed(Screen *screen, int64_t row, int64_t column, int64_t index)
{
    const Cells *cells = screen->cells;
    print_clause(screen->report, "  (", cells_label(cells, cells_rows(cells), row, screen->room));
    if (cells->axis_count > 1)
        print_clause(screen->report, ", ",
                     cells_label(cells, cells_columns(cells), column, screen->room));
    fprintf(screen->report, ")  %s\n", spell_cell(screen, index));
}

/* Long integers side by side would wrap, so each has a line. */
static bool is_listed(const Cells *cells)
{
    enum { WORDS_A_LINE = 8 };
    return cells->words * smaller(cells_columns(cells).length, MOST_SHOWN) > WORDS_A_LINE;
}

static void print_corner(Screen *screen, int64_t table, int rows, int columns)
{
    int64_t height = cells_rows(screen->cells).length, width = cells_columns(screen->cells).length;
    if (is_listed(screen->cells))
        for (int row = 0; row < rows; row++)
            for (int column = 0; column < columns; column++)
                print_listed(screen, row, column, (table * height + row) * width + column);
    else
        print_grid(screen, table, rows, columns);
    fputc('\n', screen->report);
    screen->partial |= rows < height || columns < width;
}

static void print_heading(const Screen *screen, int64_t table)
{
    const Cells *cells = screen->cells;
    int64_t tables = cells_tables(cells);
    for (int i = 0; i < cells->axis_count - 2; i++) {
        Axis axis = cells->axes[i];
        tables /= axis.length;
        fprintf(screen->report, "%s%s",
                axis.exponents ? screen->power
                : i            ? " of matrix "
                               : "Matrix ",
                cells_label(cells, axis, table / tables % axis.length, screen->room));
    }
    fputs(cells->axis_count > 2 ? "\n" : "", screen->report);
}

static void print_tables(Screen *screen)
{
    const Cells *cells = screen->cells;
    int rows = smaller(cells_rows(cells).length, MOST_SHOWN);
    int columns = smaller(cells_columns(cells).length, MOST_SHOWN);
    int lines = 2 + rows * (is_listed(cells) ? columns : 1);
    int64_t tables = cells_tables(cells), shown = smaller(tables, MOST_LINES / lines);
    for (int64_t table = 0; table < shown; table++) {
        print_heading(screen, table);
        print_corner(screen, table, rows, columns);
    }
    screen->partial |= shown < tables;
}

static void print_entries(Screen *screen)
{
    const matpow_entries *entries = screen->cells->entries;
    for (int64_t i = 0; i < smaller(entries->count, MOST_SHOWN); i++)
        print_listed(screen, entries->from[i], entries->to[i], i);
    fputc('\n', screen->report);
    screen->partial = entries->count > MOST_SHOWN;
}

bool show_result(const Run *run, const Cells *result, FILE *report, Error *error)
{
    Cells shown = cells_without_lone_node(*result);
    Screen screen = {&shown, report, run->request->sum ? "Sum to A^" : "A^",
                     io_allocate(cell_room(result), 1, error)};
    if (!screen.room)
        return false;
    (result->entries ? print_entries : print_tables)(&screen);
    free(screen.room);
    if (screen.abbreviated)
        fputs("Long integers are abbreviated; -q or -o FILE.tsv gives every digit.\n", report);
    if (screen.partial)
        fprintf(report, "That is a part of it; -o FILE%s writes it all.\n",
                result->entries ? ".mtx" : "");
    return !screen.starved || out_of_memory(error);
}
