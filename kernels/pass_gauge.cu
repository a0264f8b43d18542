/* Adds what the lengths in the buffer `from` are like to the Range at `flags`, for narrow.h:
 *   peak      the largest that is finite;
 *   faint     some have fractions;
 *   extreme   some have a sign, or are f64 whose sums f32 would round. */
FUNCTION void run_line(Arguments pass, Index matrix, Index i)
{
    const Value *line = (const Value *)pass.from + (matrix * pass.side + i) * pass.side;
    unsigned peak = 0, flags = 0;
#pragma unroll 4
    for (Index j = LANE * VECTOR; j < pass.side; j += LANES * VECTOR)
        for (Value x : pack<VECTOR>(line + j).at) {
            unsigned bits = x == INFINITE ? 0 : __float_as_uint((float)x);
            bool whole = x == trunc(x);
            bool exact = sizeof x == sizeof(float) || x == INFINITE || (whole && x <= 0x1p23f);
            flags |= (whole ? 0 : RANGE_FAINT) | (exact && bits < 0x7f800000 ? 0 : RANGE_EXTREME);
            peak = max(peak, bits);
        }
    Range *range = (Range *)pass.flags;
    if (flags)
        set_flags(&range->flags, flags);
    for (int distance = LANES / 2; distance > 0; distance /= 2)
        peak = max(peak, __shfl_xor_sync(~0u, peak, distance));
    if (LANE == 0 && peak > read_flags(&range->peak))
        atomicMax(&range->peak, peak);
}
