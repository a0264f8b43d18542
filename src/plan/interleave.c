/* Interleaving a graph's rows. */
#include "plan/interleave.h"

#include <string.h>

#include "base/integers.h"

enum { WORTH_THREADS = 1 << 17, WORTH_ORDERING = 32, BANDS = 8 * 22 };

/* Rows come longest first, so the last of a bundle says how much would be padding. */
static Slice next_slice(const InEdges *graph, int row, int64_t first)
{
    int rows = (int)smaller(BUNDLE, graph->nodes - row);
    int64_t longest = row_length(graph, row);
    int64_t shortest = rows == BUNDLE ? row_length(graph, row + rows - 1) : 0;
    if (longest > 2 * BUNDLE && (8 * shortest < 7 * longest || longest > INT32_MAX))
        return (Slice){first, (int)divide_up(longest, BUNDLE), row, 1, BUNDLE};
    return (Slice){first, (int)longest, row, rows, 1};
}

/* Returns the row that comes next. */
static int append_slice(Arena *arena, Bundles *bundles, Slice slice)
{
    *APPEND(arena, bundles->slices, bundles->count) = slice;
    bundles->entries += (int64_t)slice.length * bundles->slots;
    return slice.row + slice.rows;
}

Bundles bundle_rows(Arena *arena, const InEdges *graph)
{
    Bundles bundles = {.slots = BUNDLE};
    for (int row = 0; row < graph->nodes;)
        row = append_slice(arena, &bundles, next_slice(graph, row, bundles.entries));
    return bundles;
}

Bundles spread_rows(Arena *arena, const InEdges *graph, int slots, int length)
{
    Bundles bundles = {.slots = slots};
    for (int row = 0; row < graph->nodes;)
        row = append_slice(arena, &bundles,
                           spread_slice(bundles.entries, row, graph->nodes - row,
                                        row_length(graph, row), slots, length));
    return bundles;
}

/* Eight to an octave: the busiest sources have the lowest numbers. */
static int band_of(int32_t source)
{
    uint32_t shifted = (uint32_t)source + 1024;
    int octave = 21 - __builtin_clz(shifted);
    return 8 * octave + (int)(shifted >> (octave + 7) & 7);
}

typedef struct {
    int32_t *sources;
    const double *values;
    Type type;
    void *into;
} Destination;

static inline void put(const InEdges *graph, Destination to, int64_t edge, int64_t entry)
{
    if (to.sources)
        to.sources[entry] = graph->sources[edge];
    else if (to.type == MATPOW_F32)
        ((float *)to.into)[entry] = (float)to.values[edge];
    else
        ((double *)to.into)[entry] = to.values[edge];
}

/* Where a row's entries go: across its group of slots, and then down. */
typedef struct {
    int64_t first;
    int group_bits, slots;
} Room;

static inline int64_t entry_in(Room room, int64_t index)
{
    return room.first + (index >> room.group_bits) * room.slots +
           (index & ((1 << room.group_bits) - 1));
}

/* A long row is put roughly in the order of its sources, so that the rows of a bundle sweep the
 * shares together, and each finds in L1 what another has fetched. */
static void place_row(const InEdges *graph, Destination to, int row, Room room)
{
    int64_t start = graph->offsets[row], end = graph->offsets[row + 1];
    if (end - start < WORTH_ORDERING) {
        for (int64_t edge = start; edge < end; edge++)
            put(graph, to, edge, entry_in(room, edge - start));
        return;
    }
    int64_t next[BANDS + 1] = {};
    for (int64_t edge = start; edge < end; edge++)
        next[band_of(graph->sources[edge]) + 1]++;
    for (int band = 0, bands = band_of((int32_t)graph->nodes); band < bands; band++)
        next[band + 1] += next[band];
    for (int64_t edge = start; edge < end; edge++)
        put(graph, to, edge, entry_in(room, next[band_of(graph->sources[edge])]++));
}

static void interleave(const InEdges *graph, Bundles bundles, Destination to)
{
#pragma omp parallel for schedule(dynamic, divide_up(512, bundles.slots)) if (bundles.entries >    \
                                                                                  WORTH_THREADS)
    for (int i = 0; i < bundles.count; i++) {
        Slice slice = bundles.slices[i];
        for (int64_t entry = 0; to.sources && entry < (int64_t)slice.length * bundles.slots;
             entry++)
            to.sources[slice.first + entry] = (int32_t)graph->nodes;
        Room room = {slice.first, __builtin_ctz(slice.group), bundles.slots};
        for (int within = 0; within < slice.rows; within++, room.first += slice.group)
            place_row(graph, to, slice.row + within, room);
    }
}

void interleave_sources(const InEdges *graph, Bundles bundles, int32_t *sources)
{
    interleave(graph, bundles, (Destination){sources});
}

void interleave_values(const InEdges *graph, Bundles bundles, const double *values, Type type,
                       void *into)
{
    interleave(graph, bundles, (Destination){nullptr, values, type, into});
}
