/* Finding repeated entries. In a sorted file they are neighbours. Otherwise the entries are dealt
 * by hash into piles, each small enough to be searched within the cache. */
#include <stdlib.h>

#include "io/allocate.h"
#include "io/reader.h"

enum { PARTS = 16, PILE_SIZE = 1 << 13, MOST_PILE_BITS = 11, SUPERSEDED = 0 };

typedef struct {
    Matrix *matrix;
    int bits;         /* there are 2^bits piles */
    uint64_t *keys;   /* pile after pile, each in the file's order */
    int64_t *cursors; /* [part of the entries][pile] */
} Piles;

static uint64_t pair_of(int32_t high, int32_t low)
{
    return (uint64_t)high << 32 | (uint32_t)low;
}

/* One to one, and never SUPERSEDED. The top bits choose the pile. */
static uint64_t key_of(const Matrix *matrix, int64_t entry)
{
    return (pair_of(matrix->from[entry], matrix->to[entry]) + 1) * 0x9e3779b97f4a7c15;
}

/* The number of repeats, or -1 if the entries are sorted neither by rows nor by columns. */
static int64_t count_in_sorted(const Matrix *matrix)
{
    enum { BLOCK = 1 << 16 };
    const int32_t *from = matrix->from, *to = matrix->to;
    int64_t repeats = 0;
    int rows_fall = 0, columns_fall = 0;
#pragma omp parallel for reduction(+ : repeats)                                                    \
    reduction(| : rows_fall, columns_fall) if (matrix->entries > MANY)
    for (int64_t start = 1; start < matrix->entries; start += BLOCK) {
        int64_t end = rows_fall && columns_fall ? start : smaller(start + BLOCK, matrix->entries);
        int equal = 0;
#pragma omp simd reduction(+ : equal) reduction(| : rows_fall, columns_fall)
        for (int64_t i = start; i < end; i++) {
            int32_t down = from[i] - from[i - 1], across = to[i] - to[i - 1];
            equal += (down | across) == 0;
            rows_fall |= (down < 0) | ((down == 0) & (across < 0));
            columns_fall |= (across < 0) | ((across == 0) & (down < 0));
        }
        repeats += equal;
    }
    return rows_fall && columns_fall ? -1 : repeats;
}

static int64_t *cursors_of(const Piles *piles, int part)
{
    return piles->cursors + ((int64_t)part << piles->bits);
}

/* Moves each entry's cursor on, and with `place` puts its key there first. */
static void deal(const Piles *piles, bool place)
{
    const Matrix matrix = *piles->matrix;
    uint64_t *keys = piles->keys;
    int shift = 64 - piles->bits;
#pragma omp parallel for schedule(dynamic) if (matrix.entries > MANY)
    for (int part = 0; part < PARTS; part++) {
        int64_t *cursors = cursors_of(piles, part), end = matrix.entries * (part + 1) / PARTS;
        for (int64_t i = matrix.entries * part / PARTS; i < end; i++) {
            uint64_t key = key_of(&matrix, i);
            int64_t position = cursors[key >> shift]++;
            if (place)
                keys[position] = key;
        }
    }
}

static void counts_to_starts(const Piles *piles)
{
    int64_t start = 0;
    for (int pile = 0; pile < 1 << piles->bits; pile++)
        for (int part = 0; part < PARTS; part++) {
            int64_t *cursor = &cursors_of(piles, part)[pile], count = *cursor;
            *cursor = start;
            start += count;
        }
}

/* Once the keys are placed, the last part's cursors are at the piles' ends. */
static int64_t pile_start(const Piles *piles, int pile)
{
    return pile ? cursors_of(piles, PARTS - 1)[pile - 1] : 0;
}

/* Marks all but the last of equal keys, and counts them; or returns -1 for want of memory. */
static int64_t supersede(uint64_t *keys, int64_t count)
{
    int bits = 1;
    while ((int64_t)1 << bits < 3 * count)
        bits++;
    uint64_t mask = ((uint64_t)1 << bits) - 1, *table = calloc(mask + 1, sizeof *table);
    int64_t repeats = table ? 0 : -1;
    for (int64_t i = count - 1; table && i >= 0; i--) {
        uint64_t key = keys[i], slot = (key ^ key >> 29) * 0xbf58476d1ce4e5b9 >> (64 - bits);
        while (table[slot] && table[slot] != key)
            slot = (slot + 1) & mask;
        if (table[slot]) {
            keys[i] = SUPERSEDED;
            repeats++;
        }
        table[slot] = key;
    }
    free(table);
    return repeats;
}

static bool count_in_piles(const Piles *piles, Error *error)
{
    deal(piles, false);
    counts_to_starts(piles);
    deal(piles, true);
    int64_t repeats = 0;
    int failures = 0;
#pragma omp parallel for schedule(dynamic)                                                         \
    reduction(+ : repeats, failures) if (piles->matrix->entries > MANY)
    for (int pile = 0; pile < 1 << piles->bits; pile++) {
        int64_t start = pile_start(piles, pile);
        int64_t found = supersede(piles->keys + start, pile_start(piles, pile + 1) - start);
        repeats += found;
        failures += found < 0;
    }
    piles->matrix->repeats = repeats;
    return !failures || out_of_memory(error);
}

static bool fail_on_repeat(const Reader *reader, int64_t entry)
{
    const Matrix *matrix = reader->matrix;
    Scanner scanner = reader->first_entry;
    Record record = {};
    for (int64_t i = 0; scanner.at && i <= entry; i++)
        scan_record(&scanner, &record);
    char from[NUMBER_ROOM], to[NUMBER_ROOM];
    return fail_at(reader, record.start.at,
                   "the edge from %.60s to %.60s is given again later; see --duplicates",
                   node_label(&matrix->nodes, matrix->from[entry], from),
                   node_label(&matrix->nodes, matrix->to[entry], to));
}

/* Deals the entries once more, to meet their keys in the order in which they were placed. */
static bool drop_superseded(const Reader *reader, const Piles *piles)
{
    Matrix *matrix = reader->matrix;
    int64_t *cursors = cursors_of(piles, 0), kept = 0;
    for (int pile = 0; pile < 1 << piles->bits; pile++)
        cursors[pile] = pile_start(piles, pile);
    for (int64_t i = 0; i < matrix->entries; i++) {
        if (piles->keys[cursors[key_of(matrix, i) >> (64 - piles->bits)]++] == SUPERSEDED) {
            if (reader->options->duplicates == DUPLICATES_ERROR)
                return fail_on_repeat(reader, i);
            continue;
        }
        if (matrix->values)
            matrix->values[kept] = matrix->values[i];
        if (matrix->rests.data)
            matrix->rests.data[kept] = matrix->rests.data[i];
        matrix->from[kept] = matrix->from[i];
        matrix->to[kept++] = matrix->to[i];
    }
    matrix->entries = kept;
    return true;
}

bool settle_repeats(const Reader *reader)
{
    Matrix *matrix = reader->matrix;
    bool add = reader->options->duplicates == DUPLICATES_ADD;
    matrix->repeats = count_in_sorted(matrix);
    if (matrix->repeats == 0 || (matrix->repeats > 0 && add))
        return true;
    Piles piles = {.matrix = matrix, .bits = 1};
    while (piles.bits < MOST_PILE_BITS && matrix->entries >> piles.bits > PILE_SIZE)
        piles.bits++;
    piles.cursors = io_allocate(PARTS << piles.bits, sizeof *piles.cursors, reader->error);
    piles.keys = io_allocate(matrix->entries, sizeof *piles.keys, reader->error);
    bool settled = piles.cursors && piles.keys && count_in_piles(&piles, reader->error) &&
                   (add || drop_superseded(reader, &piles));
    free(piles.cursors);
    free(piles.keys);
    return settled;
}
