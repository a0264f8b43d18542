/* Sets `extra` if the bits of `from` and `to` differ. */
FUNCTION void run_line(Arguments pass, Index matrix, Index i)
{
    Index words = pass.side / WORD_BITS, first = (matrix * pass.side + i) * words;
    unsigned differences = 0;
    for (Index w = first + LANE; w < first + words; w += LANES)
        differences |= ((const unsigned *)pass.from)[w] ^ ((const unsigned *)pass.to)[w];
    if (differences)
        set_flags(pass.extra, 1);
}
