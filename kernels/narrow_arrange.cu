/* Sixteen lengths become two chunks of shorts, or four of floats. */
FUNCTION unsigned short_of(Value x)
{
    return (unsigned)min((float)x, (float)SHORT_INFINITY);
}

FUNCTION void run_block(Arguments operands, Index block)
{
    if (fits_shorts(operands.range))
        arrange<2>(operands, block, [](const Value *terms, int w) {
            return short_of(terms[2 * w]) | short_of(terms[2 * w + 1]) << 16;
        });
    else if (fits_floats(operands.range))
        arrange<4>(operands, block,
                   [](const Value *terms, int w) { return __float_as_uint((float)terms[w]); });
}
