/* Min-plus in narrower numbers that give the same bits: f32 without signs, which order as integers
 * do, or 16-bit integers two to a word. A Range from pass_gauge.cu tells which will serve. */

/* Twice this does not wrap, and twice the longest length falls short of it. */
constexpr unsigned SHORT_INFINITY = 0x7fff, LONGEST_SHORT = SHORT_INFINITY / 2;

FUNCTION bool fits_floats(const Range *range)
{
    return !(range->flags & RANGE_EXTREME);
}

FUNCTION bool fits_shorts(const Range *range)
{
    return SHORTS && !range->flags && __uint_as_float(range->peak) <= LONGEST_SHORT;
}
