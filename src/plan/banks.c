/* Ordering the entries of slices, greedily, to avoid bank conflicts. */
#include "plan/banks.h"

#include "base/integers.h"

enum { BANK_BYTES = 128, MOST_ABREAST = 32, LOOK_AHEAD = 32 };

typedef struct {
    Slices *slices;
    int slots, abreast; /* in a slice, and served at once */
    int64_t *edge_at;   /* for each entry: one more than its edge, or 0 for padding */
} Orderer;

/* From here down its slot, an entry whose bank is free and is the commonest there; else this one.
 */
static int64_t best_entry(const Orderer *orderer, int64_t entry, int64_t end, unsigned taken)
{
    int counts[MOST_ABREAST] = {}, most = 0;
    int64_t best = entry;
    for (end = smaller(end, entry + LOOK_AHEAD * orderer->slots); entry < end;
         entry += orderer->slots) {
        int bank = orderer->slices->sources[entry] & (orderer->abreast - 1);
        if (!(taken >> bank & 1) && ++counts[bank] > most)
            most = counts[bank], best = entry;
    }
    return best;
}

static void swap_entries(const Orderer *orderer, int64_t a, int64_t b)
{
    int32_t *sources = orderer->slices->sources, source = sources[a];
    int64_t *edge_at = orderer->edge_at, edge = edge_at[a];
    sources[a] = sources[b], edge_at[a] = edge_at[b];
    sources[b] = source, edge_at[b] = edge;
}

/* The slots take turns at choosing first. */
static void order_slice(const Orderer *orderer, Slice slice)
{
    int64_t end = slice.first + (int64_t)slice.length * orderer->slots;
    for (int64_t first = slice.first; first < end; first += orderer->abreast) {
        unsigned taken = 0;
        for (int turn = 0; turn < orderer->abreast; turn++) {
            int64_t entry = first + (turn + first / orderer->slots) % orderer->abreast;
            swap_entries(orderer, entry, best_entry(orderer, entry, end, taken));
            taken |= 1U << orderer->slices->sources[entry] % orderer->abreast;
        }
    }
}

void order_for_banks(Arena *arena, Slices *slices, int64_t edges, int slots, int row_bytes)
{
    if (row_bytes >= BANK_BYTES)
        return;
    Orderer orderer = {slices, slots, BANK_BYTES / row_bytes, NEW(arena, int64_t, slices->entries)};
    for (int64_t edge = 0; edge < edges; edge++)
        orderer.edge_at[slices->entry_of[edge]] = edge + 1;
    for (int i = 0; i < slices->count; i++)
        order_slice(&orderer, slices->slices[i]);
    for (int64_t entry = 0; entry < slices->entries; entry++)
        if (orderer.edge_at[entry])
            slices->entry_of[orderer.edge_at[entry] - 1] = entry;
}
