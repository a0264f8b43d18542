/* Following a few panels through their steps, to learn whether the kernel should. */
#include "plan/reach.h"

#include <string.h>

#include "base/integers.h"
#include "kernels/reach.h"

Readers list_readers(Arena *arena, const Pieces *pieces)
{
    Pattern pattern = pieces->pattern;
    Readers readers = {NEW(arena, long long, pattern.nodes + 1), NEW(arena, int, pattern.edges)};
    int64_t *next = NEW(arena, int64_t, pattern.nodes);
    for (int64_t edge = 0; edge < pattern.edges; edge++)
        next[pattern.columns[edge]]++;
    for (int64_t place = 0; place < pattern.nodes; place++) {
        readers.first[place + 1] = readers.first[place] + next[pieces->node_at[place]];
        next[pieces->node_at[place]] = readers.first[place];
    }
    for (int64_t edge = 0; edge < pattern.edges; edge++)
        readers.rows[next[pattern.columns[edge]]++] = pieces->row_of[pattern.rows[edge]];
    return readers;
}

/* Finding and clearing a row costs about two steps of it, and each panel clears all the bits. */
static double reached_terms(const Pieces *pieces, Reach reach, int64_t steps)
{
    double terms = pieces->pieces->nodes / 200.0;
    for (int64_t left = steps; left > 0 && reach.spread < reach.count; left--) {
        int first = left == steps ? 0 : reach.count;
        reach = spread(reach);
        for (const int *row = reach.rows + first; row < reach.rows + reach.count; row++)
            terms += (double)(pieces->lengths[pieces->node_at[*row]] + TERMS_A_ROW) *
                     (double)(2 + left * (*row < pieces->pieces->live));
    }
    return terms;
}

double reached_share(Arena *arena, const Pieces *pieces, Readers readers, int columns,
                     int64_t steps)
{
    enum { SAMPLES = 8 };
    const Piece *piece = pieces->pieces;
    int words = piece->nodes / 32 + 1;
    const Reach none = {readers.first, readers.rows, NEW(arena, unsigned, words),
                        NEW(arena, int, piece->nodes + 1LL)};
    double terms = 0;
    for (int sample = 0; sample < SAMPLES; sample++) {
        Reach reach = none;
        memset(reach.reached, 0, words * sizeof *reach.reached);
        int64_t first = (int64_t)piece->live * sample / SAMPLES;
        for (int64_t column = first; column < smaller(first + columns, piece->live); column++)
            reach_row(&reach, pieces->live_rows[column]);
        terms += reached_terms(pieces, reach, steps);
    }
    return terms / SAMPLES / (double)steps /
           (double)(piece->live_edges + (int64_t)TERMS_A_ROW * piece->live);
}
