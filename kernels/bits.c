/* One boolean product by the method of the Four Russians. A block makes one strip of some rows. For
 * each DEPTH rows of b it tabulates the union of every choice from each GROUP of them, and a's bits
 * then look their terms up, a group at a time. */
#define USES_SCRATCH
enum { TABLES = (DEPTH + GROUP - 1) / GROUP };

typedef unsigned long long Choice;
typedef Choice Union __attribute__((vector_size(sizeof(Strip)), aligned(16), may_alias));

typedef struct {
    Union tables[TABLES][1 << GROUP];
    int open[MOST_ROWS]; /* the rows that can still gain a bit */
} Scratch;

FUNCTION void tabulate(Scratch *scratch, const Union *b)
{
    for (int t = 0; t < TABLES; t++) {
        Union *table = scratch->tables[t];
        table[0] = (Union){0};
        UNROLL
        for (int k = 0; k < GROUP; k++) {
            if (t * GROUP + k == DEPTH)
                break;
            Union row = b[t * GROUP + k];
            UNROLL
            for (int choice = 0; choice < 1 << k; choice++)
                table[(1 << k) + choice] = table[choice] | row;
        }
    }
}

FUNCTION void add_terms(const Scratch *scratch, int count, const Strip *a, int word, Union *c)
{
    for (const int *i = scratch->open; i < scratch->open + count; i++) {
        Choice choice = a[*i].words[word] | (Choice)a[*i].words[word + 1] << WORD_BITS;
        if (!choice)
            continue;
        Union sum = c[*i];
        UNROLL
        for (int t = 0; t < TABLES; t++)
            sum |= scratch->tables[t][choice >> t * GROUP & ((1 << GROUP) - 1)];
        c[*i] = sum;
    }
}

/* Powers fill up quickly, and a row that has every bit in b's strip is finished. */
FUNCTION int close_full_rows(int *open, int count, const Union *c, const Union *full)
{
    int kept = 0;
    for (int each = 0; each < count; each++) {
        Union missing = c[open[each]] ^ *full;
        open[kept] = open[each];
        kept += (missing[0] | missing[1] | missing[2] | missing[3]) != 0;
    }
    return kept;
}

FUNCTION void run_block(Arguments product, Index block, Scratch *scratch)
{
    Index side = product.side, down = (side + product.rows - 1) / product.rows;
    Index top = block % down * product.rows, strip = block / down; /* among those of the stack */
    Index matrix = strip / (side / STRIP_BITS);
    const Union *b = (const Union *)product.b + strip * side;
    Union *c = (Union *)product.c + strip * side + top, full = {0};
    for (Index k = 0; k < product.n; k++)
        full |= b[k];
    int count = 0;
    for (int i = 0; i < product.rows && top + i < side; i++) {
        c[i] = (Union){0};
        scratch->open[i] = i;
        count += top + i < product.n;
    }
    for (Index k = 0; k < product.n && count; k += DEPTH) {
        tabulate(scratch, b + k);
        add_terms(scratch, count, (const Strip *)product.a + strip_at(side, matrix, top, k),
                  (int)(k % STRIP_BITS / WORD_BITS), c);
        if ((k + DEPTH) % STRIP_BITS == 0)
            count = close_full_rows(scratch->open, count, c, &full);
    }
}
