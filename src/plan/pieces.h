/* A sparse matrix's pattern, put in the order and the form that the panel kernels read. */
#pragma once

#include <stdint.h>

#include "base/arena.h"
#include "kernels/flags.h"
#include "kernels/sparse.h"

typedef struct {
    int64_t nodes, edges;
    const int32_t *rows, *columns;
} Pattern;

static inline Pattern transposed(Pattern pattern)
{
    return (Pattern){pattern.nodes, pattern.edges, pattern.columns, pattern.rows};
}

/* The nodes from highest key to lowest, and otherwise in `order`, or by number if that is null. */
int32_t *order_by(Arena *arena, const int32_t *order, const int64_t *keys, int64_t nodes);

/* Nodes that no edge joins to the rest. A node is live if its column has an entry: no other row of
 * X is ever read, and no other column of A^K is ever more than zero. */
typedef struct {
    int first, nodes, live;    /* places */
    int64_t live_edges, edges; /* in its live rows, and in all */
} Piece;

/* Pieces go from largest to smallest. In each, live rows come first, and long ones before short. */
typedef struct {
    Pattern pattern;
    Piece *pieces;
    int count;
    int32_t *node_at;      /* [nodes] */
    int32_t *row_of;       /* [nodes]: each node's place, counted from its piece's first */
    int32_t *live_rows;    /* from each piece's first place: its live rows, in the caller's order */
    int32_t *unit_columns; /* likewise, each live row's place in that list */
    int64_t *lengths;      /* [nodes], of each node's row */
} Pieces;

/* Unless `apart`, there is one piece. */
Pieces find_pieces(Arena *arena, Pattern pattern, bool apart);

typedef struct {
    Slice *slices;
    int count;
    Panel *of_piece;   /* with its slices and rows filled in */
    int64_t entries;   /* padding included */
    int32_t *sources;  /* [entries] */
    int64_t *entry_of; /* [edges] */
} Slices;

/* The slice that starts at `row`, the longest of the `left` that remain. A long row takes the
 * fewest slots that bring it down to `wanted` entries, so that no warp finishes long after the
 * others. */
Slice spread_slice(int64_t first, int row, int64_t left, int64_t length, int slots, int wanted);

/* With one slot, this is compressed sparse rows. */
Slices cut_slices(Arena *arena, const Pieces *pieces, int slots);
