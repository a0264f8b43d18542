/* From the upper rows alone in `from`, all the blocks [x y; -y x] of the buffer `to`. */
FUNCTION void run_line(Arguments pass, Index matrix, Index i)
{
    const Value *__restrict__ from =
        (const Value *)pass.from + (matrix * pass.side + i / 2) * pass.side;
    Value *__restrict__ to = (Value *)pass.to + (matrix * pass.side + i) * pass.side;
    for (Index j = 2 * LANE; j < pass.side && i % 2 == 0; j += 2 * LANES)
        to[j] = from[j], to[j + 1] = from[j + 1];
    for (Index j = 2 * LANE; j < pass.side && i % 2 == 1; j += 2 * LANES)
        to[j] = -from[j + 1], to[j + 1] = from[j];
}
