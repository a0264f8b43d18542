/* One small product of wide residues, each entry summed in two words and reduced once. A block
 * makes a panel of whole rows. */
typedef unsigned __int128 Wide;

/* Only the widest moduli need a third word, for the carries. */
enum { MAY_CARRY = ~(Wide)0 / MODULUS / MODULUS < MOST_TERMS };
enum { TOGETHER = MAY_CARRY ? 2 : 3 }; /* columns whose sums the registers hold */

FUNCTION Value reduced(Wide sum, Value carries)
{
    const Value word = (Value)(((Wide)1 << 64) % MODULUS);
    Value rest = residue_of(word, (Value)(sum >> 64), (Value)sum % MODULUS);
    return MAY_CARRY ? residue_of((Value)((Wide)word * word % MODULUS), carries, rest) : rest;
}

FUNCTION void make_entries(const Value *row, const Value *b, Value *c, Index n, int columns)
{
    Wide sums[TOGETHER] = {0};
    Value carries[TOGETHER] = {0};
    for (Index k = 0; k < n; k++, b += n) {
        UNROLL
        for (int j = 0; j < columns; j++)
            carries[j] += __builtin_add_overflow(sums[j], (Wide)row[k] * b[j], &sums[j]);
    }
    UNROLL
    for (int j = 0; j < columns; j++)
        c[j] = reduced(sums[j], carries[j]);
}

FUNCTION void run_block(Arguments product, Index block)
{
    Index n = product.n, down = (n + product.rows - 1) / product.rows;
    Index start = block / down * n * n, top = block % down * product.rows;
    for (Index i = top; i < smaller(n, top + product.rows); i++) {
        const Value *row = product.a + start + i * n, *b = product.b + start;
        Value *c = (Value *)product.c + start + i * n;
        Index j = 0;
        for (; j + TOGETHER <= n; j += TOGETHER)
            make_entries(row, b + j, c + j, n, TOGETHER);
        for (; j < n; j++)
            make_entries(row, b + j, c + j, n, 1);
    }
}
