/* A result: an array of numbers, and what each of its axes runs over. */
#pragma once

#include "io/array.h"
#include "io/nodes.h"

/* One that runs over neither nodes nor powers is numbered from 1. */
typedef struct {
    int64_t length;
    bool of_nodes;
    const int32_t *chosen; /* those nodes, if they are not all there in order */
    const uint64_t *exponents;
    bool negative; /* they are -K */
} Axis;

/* As a table, its last two axes are the rows and the columns, and a lone axis is a column. */
typedef struct {
    const void *data;
    const matpow_entries *entries; /* in place of the data, for one matrix that is kept sparse */
    matpow_type type;
    bool integers; /* floats that are whole are written with no point */
    const Nodes *nodes;
    int axis_count;
    Axis axes[MOST_AXES];
    int64_t words; /* in each integer, as matpow_integers has them, where that is more than 1 */
    double zero;   /* what a .mtx file leaves out */
    bool boolean;
} Cells;

static inline size_t cell_width(const Cells *cells)
{
    return type_width(cells->type) * larger(cells->words, 1);
}

/* An integer of several words is rounded, to an infinity if need be. Of a result that is kept
 * sparse, this and print_cell take the index of an entry. */
Value cell_value(const Cells *cells, int64_t index);

/* The nearest double; for a complex number, its size. */
double cell_as_double(const Cells *cells, int64_t index);

static inline double cell_at(const Cells *cells, int64_t index)
{
    return cells->type == MATPOW_F64   ? ((const double *)cells->data)[index]
           : cells->type == MATPOW_F32 ? ((const float *)cells->data)[index]
                                       : cell_as_double(cells, index);
}

/* It is no integer that is too long for int64_t. */
bool cell_fits_a_word(const Cells *cells, int64_t index);

/* The bytes that print_cell may touch. */
int64_t cell_room(const Cells *cells);

/* Every digit, or enough to read back to the same bits. `gap` comes between the parts of a complex
 * number; with 0 it is such as 1.0+2.0j. Returns the end, or null for want of memory. */
char *print_cell(char *out, const Cells *cells, int64_t index, char gap);

static inline Axis every_node(const Nodes *nodes)
{
    return (Axis){nodes->count, .of_nodes = true};
}

static inline void cells_add_axis(Cells *cells, Axis axis)
{
    cells->axes[cells->axis_count++] = axis;
}

Axis cells_rows(const Cells *cells);
Axis cells_columns(const Cells *cells);
int64_t cells_tables(const Cells *cells);
int64_t cells_count(const Cells *cells);

/* A double, because it is asked of results far too large to exist. */
double cells_bytes(const Cells *cells);

/* The label of a place along an axis, which may be written in `room`. */
const char *cells_label(const Cells *cells, Axis axis, int64_t place, char room[NUMBER_ROOM]);

/* Where a list of powers is asked about one node, its axis can go, and they share a table. */
Cells cells_without_lone_node(Cells cells);
