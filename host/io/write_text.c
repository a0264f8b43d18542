/* Results as text. A file is a run of items, which threads spell in blocks. */
#include <errno.h>
#include <stdlib.h>

#include "io/allocate.h"
#include "io/write.h"

enum { BLOCKS = 64, BLOCK_BYTES = 1 << 19 };

typedef struct {
    const Cells *cells;
    char separator;
    const Rank *ranks;
    int64_t query; /* that the ranks belong to, from 1; or 0 */
} Job;

/* Spells the items from `first` up to `end`, and returns where it stopped writing, or null for want
 * of memory. */
typedef char *Speller(char *out, const Job *job, int64_t first, int64_t end);

/* Returns errno, which belongs to the thread that met it, or 0. */
static int write_blocks(FILE *file, const Span *blocks)
{
    for (const Span *block = blocks; block < blocks + BLOCKS; block++)
        if (block->at && fwrite(block->at, 1, span_size(*block), file) < (size_t)span_size(*block))
            return errno;
    return 0;
}

/* In each round one thread writes the blocks of the round before, while the others spell. Rounds
 * are long because on a busy machine each meeting of the threads can cost a time slice. */
static bool write_items(FILE *file, const Job *job, Speller *spell, int64_t count, Error *error)
{
    int64_t item_bytes = NUMBER_ROOM + cell_room(job->cells) + 2 * job->cells->nodes->longest_name;
    int64_t items = larger(smaller(BLOCK_BYTES / item_bytes, divide_up(count, BLOCKS)), 1);
    int64_t held = smaller(2 * BLOCKS * items, round_up(count, items));
    char *text = io_allocate(held, item_bytes, error);
    Span blocks[2][BLOCKS] = {};
    int cause = 0, starved = !text;
    for (int64_t round = 0; !starved && !cause && (round - 1) * BLOCKS * items < count; round++) {
#pragma omp parallel for schedule(dynamic) reduction(| : starved) if (count > BLOCKS * items)
        for (int i = -1; i < BLOCKS; i++) {
            if (i < 0) {
                cause = write_blocks(file, blocks[(round + 1) % 2]);
                continue;
            }
            int64_t first = smaller((round * BLOCKS + i) * items, count);
            char *out = text + smaller((round % 2 * BLOCKS + i) * items, held) * item_bytes;
            Span block = {out, spell(out, job, first, smaller(first + items, count))};
            blocks[round % 2][i] = block;
            starved |= !block.end;
        }
    }
    free(text);
    errno = cause;
    return starved ? out_of_memory(error) : !cause;
}

/* An apostrophe keeps a spreadsheet from running a name as a formula. */
static char *print_label(char *out, const Job *job, Axis axis, int64_t place)
{
    char room[NUMBER_ROOM];
    const char *label = cells_label(job->cells, axis, place, room);
    if (!job->cells->nodes->names)
        return stpcpy(out, label);
    Span name = span_of(label);
    bool formula = strchr("=+-@\t\r", *label) && number_count((Span){name.at + 1, name.end}) < 0;
    formula |= *label == '=' || *label == '@';
    bool quoted = strpbrk(label, "\",;|\t\r\n") || strchr("#%` ", *label) || name.end[-1] == ' ';
    out = stpcpy(out, quoted ? "\"" : "");
    out = stpcpy(out, formula ? "'" : "");
    for (; *label; *out++ = *label++)
        if (*label == '"')
            *out++ = '"';
    return stpcpy(out, quoted ? "\"" : "");
}

/* ---- Ranks ---- */

static char *spell_ranks(char *out, const Job *job, int64_t first, int64_t end)
{
    for (const Rank *rank = job->ranks + first; rank < job->ranks + end; rank++) {
        if (job->query) {
            out = print_integer(out, job->query);
            *out++ = job->separator;
        }
        out = print_label(out, job, every_node(job->cells->nodes), rank->node);
        *out++ = job->separator;
        out = print_double(out, rank->score);
        *out++ = '\n';
    }
    return out;
}

bool put_ranks(FILE *file, const Cells *scores, char separator, Error *error)
{
    int64_t n = scores->nodes->count;
    bool batched = scores->axis_count > 1, written = true;
    if (batched)
        fprintf(file, "query%c", separator);
    fprintf(file, "node%cscore\n", separator);
    for (int64_t query = 0; written && query < cells_count(scores) / n; query++) {
        Rank *ranks = rank_scores((const double *)scores->data + query * n, n, n, error);
        Job job = {scores, separator, ranks, batched ? query + 1 : 0};
        written = ranks && write_items(file, &job, spell_ranks, n, error);
        free(ranks);
    }
    return written;
}

/* ---- Tables ---- */

static char *spell_header(char *out, const Job *job, int64_t first, int64_t end)
{
    for (int64_t column = first; column < end; column++) {
        *out++ = job->separator;
        out = print_label(out, job, cells_columns(job->cells), column);
    }
    return out;
}

/* An empty line comes between tables. */
static char *spell_rows(char *out, const Job *job, int64_t first, int64_t end)
{
    const Cells *cells = job->cells;
    Axis rows = cells_rows(cells);
    int64_t width = cells_columns(cells).length, row = first / width, column = first % width;
    for (int64_t index = first; index < end; index++) {
        if (column == 0 && row > 0 && row % rows.length == 0)
            *out++ = '\n';
        if (column == 0 && cells->nodes->labelled) {
            out = print_label(out, job, rows, row % rows.length);
            *out++ = job->separator;
        }
        if (!(out = print_cell(out, cells, index, 0)))
            return nullptr;
        *out++ = ++column == width ? '\n' : job->separator;
        if (column == width)
            column = 0, row++;
    }
    return out;
}

bool put_tables(FILE *file, const Cells *given, char separator, Error *error)
{
    const Cells tables = cells_without_lone_node(*given), *cells = &tables;
    Job job = {cells, separator};
    if (cells->nodes->labelled) {
        if (cells->axis_count == 1)
            fprintf(file, "node%cvalue", separator);
        else if (!write_items(file, &job, spell_header, cells_columns(cells).length, error))
            return false;
        fputc('\n', file);
    }
    return write_items(file, &job, spell_rows, cells_count(cells), error);
}

/* ---- Matrix Market ---- */

static char *print_index(char *out, int64_t index)
{
    out = print_integer(out, index + 1);
    *out++ = ' ';
    return out;
}

static char *finish_entry(char *out, const Cells *cells, int64_t column, int64_t index)
{
    out = print_cell(print_index(out, column), cells, index, ' ');
    if (out)
        *out++ = '\n';
    return out;
}

static char *spell_sparse(char *out, const Job *job, int64_t first, int64_t end)
{
    const matpow_entries *entries = job->cells->entries;
    for (int64_t i = first; out && i < end; i++)
        out = finish_entry(print_index(out, entries->from[i]), job->cells, entries->to[i], i);
    return out;
}

static char *spell_dense(char *out, const Job *job, int64_t first, int64_t end)
{
    int64_t width = cells_columns(job->cells).length;
    for (int64_t row = first / width, index = first; out && index < end; row++) {
        char start[NUMBER_ROOM] = "";
        int64_t length = print_index(start, row) - start;
        for (; out && index < smaller(end, (row + 1) * width); index++) {
            memcpy(out, start, sizeof start);
            if (cell_at(job->cells, index) != job->cells->zero)
                out = finish_entry(out + length, job->cells, index - row * width, index);
        }
    }
    return out;
}

static int64_t count_entries(const Cells *cells)
{
    enum { MANY_CELLS = 1 << 20 };
    int64_t count = cells_count(cells), entries = 0;
#pragma omp parallel for reduction(+ : entries) if (count > MANY_CELLS)
    for (int64_t index = 0; index < count; index++)
        entries += cell_at(cells, index) != cells->zero;
    return entries;
}

bool put_matrix_market(FILE *file, const Cells *cells, Error *error)
{
    Job job = {cells};
    const matpow_entries *sparse = cells->entries;
    fprintf(file, "%%%%MatrixMarket matrix coordinate %s general\n%ld %ld %ld\n",
            has_two_parts(cells->type)                    ? "complex"
            : cells->type == MATPOW_I64 || cells->boolean ? "integer"
                                                          : "real",
            cells_rows(cells).length, cells_columns(cells).length,
            sparse ? sparse->count : count_entries(cells));
    return sparse ? write_items(file, &job, spell_sparse, sparse->count, error)
                  : write_items(file, &job, spell_dense, cells_count(cells), error);
}
