/* Sixteen residues become a chunk of their lowest bytes, then one of the next, and so on. */
FUNCTION void run_block(Arguments operands, Index block)
{
    arrange<LIMBS>(operands, block, [](const Value *terms, int w) {
        unsigned word = 0;
        UNROLL
        for (int e = 0; e < 4; e++)
            word |= (unsigned)(terms[w % 4 * 4 + e] >> w / 4 * 8 & 0xff) << 8 * e;
        return word;
    });
}
