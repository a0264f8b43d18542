/* Adds the bits of `from` to those of `to`. A line is just so many strips, wherever they belong. */
FUNCTION void run_line(Arguments pass, Index matrix, Index i)
{
    Index strips = pass.side / STRIP_BITS, first = (matrix * pass.side + i) * strips;
    for (Index s = first + LANE; s < first + strips; s += LANES) {
        Strip sum = ((Strip *)pass.to)[s], term = ((const Strip *)pass.from)[s];
        UNROLL
        for (int w = 0; w < STRIP_WORDS; w++)
            sum.words[w] |= term.words[w];
        ((Strip *)pass.to)[s] = sum;
    }
}
