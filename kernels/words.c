/* One small product of wide residues, each entry summed in two words and reduced once. A block
 * makes a panel of whole rows. */
typedef unsigned __int128 Wide;
enum { TOGETHER = 3 }; /* columns whose sums the registers hold */

/* A sum's high word is kept under a multiple of the modulus near 2^63, and may grow by as much. */
#define MULTIPLE ((1ull << 63) / MODULUS * MODULUS)
#define ROOM (((Wide)MULTIPLE << 64) / ((Wide)MODULUS * MODULUS))
#define TERMS (ROOM < 1 << 20 ? (Index)ROOM : 1 << 20)

FUNCTION Wide folded(Wide sum)
{
    Value high = (Value)(sum >> 64);
    return (Wide)(high >= MULTIPLE ? high - MULTIPLE : high) << 64 | (Value)sum;
}

FUNCTION Value reduced(Wide sum)
{
    const Value word = (Value)(((Wide)1 << 64) % MODULUS);
    return residue_of(word, (Value)(sum >> 64), (Value)sum % MODULUS);
}

FUNCTION void make_entries(const Value *row, const Value *b, Value *c, Index n, int columns)
{
    Wide sums[TOGETHER] = {0};
    for (Index k = 0; k < n;) {
        for (Index end = smaller(n, k + TERMS); k < end; k++, b += n) {
            UNROLL
            for (int j = 0; j < columns; j++)
                sums[j] += (Wide)row[k] * b[j];
        }
        UNROLL
        for (int j = 0; j < columns; j++)
            sums[j] = folded(sums[j]);
    }
    UNROLL
    for (int j = 0; j < columns; j++)
        c[j] = reduced(sums[j]);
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
