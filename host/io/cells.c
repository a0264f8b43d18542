/* A result's cells one by one, and as a run of tables. */
#include "io/cells.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static const uint64_t *words_of(const Cells *cells, int64_t index)
{
    return (const uint64_t *)cells->data + index * cells->words;
}

/* Without those that only repeat the sign. */
static int64_t count_words(const Cells *cells, int64_t index)
{
    const uint64_t *words = words_of(cells, index);
    int64_t count = cells->words;
    while (count > 1 && words[count - 1] == -(words[count - 2] >> 63))
        count--;
    return count;
}

bool cell_fits_a_word(const Cells *cells, int64_t index)
{
    return cells->words <= 1 || count_words(cells, index) == 1;
}

Value cell_value(const Cells *cells, int64_t index)
{
    if (cells->entries)
        return load_typed(cells->entries->values, weight_type(cells->type), index);
    if (cells->words <= 1)
        return load_typed(cells->data, cells->type, index);
    const uint64_t *words = words_of(cells, index);
    int64_t top = count_words(cells, index) - 1;
    long double leading = (int64_t)words[top] + (top ? words[top - 1] * 0x1p-64L : 0);
    return (Value){scalblnl(leading, 64 * top)};
}

double cell_as_double(const Cells *cells, int64_t index)
{
    Value value = cell_value(cells, index);
    return has_two_parts(cells->type) ? hypot((double)value.real, value.imaginary)
                                      : (double)value.real;
}

int64_t cell_room(const Cells *cells)
{
    enum { DIGITS_A_WORD = 20 };
    return 2 * NUMBER_ROOM + DIGITS_A_WORD * cells->words;
}

static inline char *print_part(char *out, const Cells *cells, double value)
{
    if (cells->integers && fabs(value) < EXACT_LIMIT && value == (double)(int64_t)value)
        return print_integer(out, (int64_t)value);
    return has_short_floats(cells->type) ? print_float(out, (float)value)
                                         : print_double(out, value);
}

static char *print_complex(char *out, const Cells *cells, Value value, char gap)
{
    out = print_part(out, cells, (double)value.real);
    *out = gap ? gap : '+';
    out = print_part(out + (gap || !signbit(value.imaginary)), cells, value.imaginary);
    *out = 'j';
    return out + !gap;
}

static char *print_long(char *out, const Cells *cells, int64_t index)
{
    matpow_integers one = {1, count_words(cells, index), (uint64_t *)words_of(cells, index)};
    if (one.length == 1)
        return print_integer(out, (int64_t)*one.words);
    char *digits = matpow_spell_integer(&one, 0, &(Error){});
    out = digits ? stpcpy(out, digits) : nullptr;
    free(digits);
    return out;
}

char *print_cell(char *out, const Cells *cells, int64_t index, char gap)
{
    if (has_two_parts(cells->type))
        return print_complex(out, cells, cell_value(cells, index), gap);
    if (cells->words > 1)
        return print_long(out, cells, index);
    if (cells->type == MATPOW_I64)
        return print_integer(
            out, ((const int64_t *)(cells->entries ? cells->entries->values : cells->data))[index]);
    return print_part(out, cells,
                      cells->entries ? ((const double *)cells->entries->values)[index]
                                     : cell_at(cells, index));
}

Axis cells_rows(const Cells *cells)
{
    return cells->axes[larger(cells->axis_count - 2, 0)];
}

Axis cells_columns(const Cells *cells)
{
    return cells->axis_count > 1 ? cells->axes[cells->axis_count - 1] : (Axis){1};
}

int64_t cells_tables(const Cells *cells)
{
    int64_t tables = 1;
    for (int axis = 0; axis < cells->axis_count - 2; axis++)
        tables *= cells->axes[axis].length;
    return tables;
}

int64_t cells_count(const Cells *cells)
{
    return cells_tables(cells) * cells_rows(cells).length * cells_columns(cells).length;
}

double cells_bytes(const Cells *cells)
{
    double bytes = (double)cell_width(cells);
    for (int axis = 0; axis < cells->axis_count; axis++)
        bytes *= (double)cells->axes[axis].length;
    return bytes;
}

const char *cells_label(const Cells *cells, Axis axis, int64_t place, char room[NUMBER_ROOM])
{
    if (axis.of_nodes)
        return node_label(cells->nodes, axis.chosen ? axis.chosen[place] : place, room);
    uint64_t number = axis.exponents ? axis.exponents[place] : place + 1UL;
    snprintf(room, NUMBER_ROOM, "%s%lu", axis.negative && number ? "-" : "", number);
    return room;
}

Cells cells_without_lone_node(Cells cells)
{
    if (cells.axis_count != 3 || !cells.axes[0].exponents)
        return cells;
    for (int axis = 1; axis <= 2 && cells.axis_count == 3; axis++)
        if (cells.axes[axis].chosen && cells.axes[axis].length == 1)
            cells.axes[1] = cells.axes[3 - axis], cells.axis_count = 2;
    return cells;
}
