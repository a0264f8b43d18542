/* Integer tensor cores on chunks. Whether of bytes or of bits, a step takes two chunks from each of
 * sixteen rows and eight columns. */
typedef unsigned Fragment[4];

/* Lanes 8 q to 8 q + 7 point at the eight chunks that register q shares out. */
FUNCTION void load_fragment(Fragment words, const Chunk *chunk)
{
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3])
                 : "r"((unsigned)__cvta_generic_to_shared(chunk)));
}

/* The warp's i-th sixteen rows. The step's second chunk is `apart` chunks after its first. */
FUNCTION void load_rows(Fragment words, const Chunk *a, int i, int apart)
{
    load_fragment(words, a + PART_TOP + 16 * i + LANE % 16 + LANE / 16 * apart * ROWS);
}

/* The same for columns: two words for the first eight, and two for the rest. */
FUNCTION void load_columns(Fragment words, const Chunk *b, int j, int apart)
{
    load_fragment(words, b + PART_LEFT + 16 * j + LANE % 8 + LANE / 16 * 8 +
                             LANE / 8 % 2 * apart * COLUMNS);
}

#define MULTIPLY(form, sum, a, b)                                                                  \
    asm("mma.sync.aligned." form                                                                   \
        " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"                         \
        : "+r"(sum[0]), "+r"(sum[1]), "+r"(sum[2]), "+r"(sum[3])                                   \
        : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]))

/* sum += a b, over 256 bits. */
FUNCTION void multiply_bits(Fragment sum, const Fragment a, const unsigned b[2])
{
    MULTIPLY("m16n8k256.row.col.s32.b1.b1.s32.and.popc", sum, a, b);
}

/* sum += a b, over 32 unsigned bytes. */
FUNCTION void multiply_bytes(Fragment sum, const Fragment a, const unsigned b[2])
{
#if __CUDA_ARCH__ >= 800
    MULTIPLY("m16n8k32.row.col.s32.u8.u8.s32", sum, a, b);
#else
    UNROLL
    for (int r = 0; r < 4; r++)
        asm("mma.sync.aligned.m8n8k16.row.col.s32.u8.u8.s32 {%0, %1}, {%2}, {%3}, {%0, %1};"
            : "+r"(sum[r % 2 * 2]), "+r"(sum[r % 2 * 2 + 1])
            : "r"(a[r]), "r"(b[r / 2]));
#endif
}
