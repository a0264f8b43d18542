/* Ordering a sparse pattern, and cutting it into slices. */
#include "plan/pieces.h"

#include <string.h>

#include "base/integers.h"

static int32_t find_root(int32_t *parents, int32_t node)
{
    while (parents[node] != node)
        node = parents[node] = parents[parents[node]];
    return node;
}

static int32_t *find_roots(Arena *arena, Pattern pattern, bool apart)
{
    int32_t *parents = NEW(arena, int32_t, pattern.nodes);
    if (!apart)
        return parents;
    for (int32_t node = 0; node < pattern.nodes; node++)
        parents[node] = node;
    for (int64_t edge = 0; edge < pattern.edges; edge++) {
        int32_t a = find_root(parents, pattern.rows[edge]),
                b = find_root(parents, pattern.columns[edge]);
        parents[larger(a, b)] = (int32_t)smaller(a, b);
    }
    for (int32_t node = 0; node < pattern.nodes; node++)
        parents[node] = parents[parents[node]];
    return parents;
}

/* A counting sort, so that the order is stable and the time linear. */
int32_t *order_by(Arena *arena, const int32_t *order, const int64_t *keys, int64_t nodes)
{
    int64_t highest = 0;
    for (int64_t node = 0; node < nodes; node++)
        highest = larger(highest, keys[node]);
    int32_t *next = NEW(arena, int32_t, highest + 2), *sorted = NEW(arena, int32_t, nodes);
    for (int64_t node = 0; node < nodes; node++)
        next[highest - keys[node] + 1]++;
    for (int64_t rank = 0; rank < highest; rank++)
        next[rank + 1] += next[rank];
    for (int32_t place = 0; place < nodes; place++) {
        int32_t node = order ? order[place] : place;
        sorted[next[highest - keys[node]]++] = node;
    }
    return sorted;
}

/* From the key that matters least to that which matters most. */
static int32_t *order_nodes(Arena *arena, int64_t nodes, const int32_t *roots, const bool *live,
                            const int64_t *lengths)
{
    int64_t *keys = NEW(arena, int64_t, nodes);
    for (int32_t node = 0; node < nodes; node++)
        keys[node] = 2 * (nodes - roots[node]) + live[node];
    int32_t *order = order_by(arena, order_by(arena, nullptr, lengths, nodes), keys, nodes);
    memset(keys, 0, nodes * sizeof *keys);
    for (int32_t node = 0; node < nodes; node++)
        keys[roots[node]]++;
    for (int32_t node = 0; node < nodes; node++)
        keys[node] = keys[roots[node]];
    return order_by(arena, order, keys, nodes);
}

/* Going through the nodes in the caller's order fills each piece's list in that order. */
static void list_live_rows(Arena *arena, Pieces *pieces, const int32_t *piece_of)
{
    int32_t *listed = NEW(arena, int32_t, pieces->count);
    for (int32_t node = 0; node < pieces->pattern.nodes; node++) {
        const Piece *piece = &pieces->pieces[piece_of[node]];
        if (pieces->row_of[node] >= piece->live)
            continue;
        int32_t column = listed[piece_of[node]]++;
        pieces->live_rows[piece->first + column] = pieces->row_of[node];
        pieces->unit_columns[piece->first + pieces->row_of[node]] = column;
    }
}

Pieces find_pieces(Arena *arena, Pattern pattern, bool apart)
{
    int64_t nodes = pattern.nodes;
    const int32_t *roots = find_roots(arena, pattern, apart);
    bool *live = NEW(arena, bool, nodes);
    int64_t *lengths = NEW(arena, int64_t, nodes);
    for (int64_t edge = 0; edge < pattern.edges; edge++)
        lengths[pattern.rows[edge]]++, live[pattern.columns[edge]] = true;
    int32_t *piece_of = NEW(arena, int32_t, nodes);
    Pieces pieces = {pattern,
                     .node_at = order_nodes(arena, nodes, roots, live, lengths),
                     NEW(arena, int32_t, nodes),
                     NEW(arena, int32_t, nodes),
                     NEW(arena, int32_t, nodes),
                     lengths};
    for (int32_t place = 0; place < nodes; place++) {
        int32_t node = pieces.node_at[place];
        if (place == 0 || roots[node] != roots[pieces.node_at[place - 1]])
            *APPEND(arena, pieces.pieces, pieces.count) = (Piece){place};
        Piece *piece = &pieces.pieces[piece_of[node] = pieces.count - 1];
        pieces.row_of[node] = piece->nodes++;
        piece->live += live[node];
        piece->live_edges += live[node] * lengths[node];
        piece->edges += lengths[node];
    }
    if (pieces.count)
        list_live_rows(arena, &pieces, piece_of);
    return pieces;
}

/* Where a node's next edge goes. */
typedef struct {
    int64_t first;
    int group, placed, room;
} Cursor;

typedef struct {
    Arena *arena;
    const Pieces *pieces;
    int slots;
    Slices slices;
    Cursor *cursors;
} Cutter;

Slice spread_slice(int64_t first, int row, int64_t left, int64_t length, int slots, int wanted)
{
    int group = 1;
    while (group < slots && length > (int64_t)wanted * group)
        group *= 2;
    return (Slice){first, (int)divide_up(length, group), row, (int)smaller(slots / group, left),
                   group};
}

static void cut_rows(Cutter *cutter, const Piece *piece, int row, int end)
{
    enum { LENGTH_WANTED = 16 };
    const int32_t *node_at = cutter->pieces->node_at + piece->first;
    Slices *slices = &cutter->slices;
    while (row < end) {
        Slice slice =
            spread_slice(slices->entries, row, end - row, cutter->pieces->lengths[node_at[row]],
                         cutter->slots, LENGTH_WANTED);
        while (slice.length && !cutter->pieces->lengths[node_at[row + slice.rows - 1]])
            slice.rows--; /* an empty row has nothing to be padded with */
        *APPEND(cutter->arena, slices->slices, slices->count) = slice;
        for (int i = 0; i < slice.rows; i++)
            cutter->cursors[node_at[row++]] =
                (Cursor){slice.first + i * slice.group, slice.group, 0, slice.length * slice.group};
        slices->entries += (int64_t)slice.length * cutter->slots;
    }
}

static int64_t next_entry(Cursor *cursor, int slots)
{
    int placed = cursor->placed++;
    return cursor->first + (int64_t)(placed / cursor->group) * slots + placed % cursor->group;
}

Slices cut_slices(Arena *arena, const Pieces *pieces, int slots)
{
    Pattern pattern = pieces->pattern;
    Cutter cutter = {arena, pieces, slots, .cursors = NEW(arena, Cursor, pattern.nodes)};
    Slices *slices = &cutter.slices;
    slices->of_piece = NEW(arena, Panel, pieces->count);
    for (int i = 0; i < pieces->count; i++) {
        const Piece *piece = &pieces->pieces[i];
        Panel *panel = &slices->of_piece[i];
        *panel =
            (Panel){.first_slice = slices->count, .first_row = piece->first, .live = piece->live};
        cut_rows(&cutter, piece, 0, piece->live);
        panel->live_end = slices->count;
        cut_rows(&cutter, piece, piece->live, piece->nodes);
        panel->end_slice = slices->count;
    }
    slices->sources = NEW(arena, int32_t, slices->entries);
    slices->entry_of = NEW(arena, int64_t, pattern.edges);
    for (int64_t edge = 0; edge < pattern.edges; edge++) {
        slices->entry_of[edge] = next_entry(&cutter.cursors[pattern.rows[edge]], slots);
        slices->sources[slices->entry_of[edge]] = pieces->row_of[pattern.columns[edge]];
    }
    /* Padding repeats a source of its own row: ZERO times some other row's overflow would be NaN.
     */
    for (Cursor *cursor = cutter.cursors; cursor < cutter.cursors + pattern.nodes; cursor++)
        while (cursor->placed < cursor->room)
            slices->sources[next_entry(cursor, slots)] = slices->sources[cursor->first];
    return *slices;
}
