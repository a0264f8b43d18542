/* From the upper rows alone in `from`, all the blocks [x y; -y x] of the buffer `to`. */
FUNCTION void run_line(Arguments pass, Index matrix, Index i)
{
    const Value *__restrict__ from =
        (const Value *)pass.from + (matrix * pass.side + i / 2) * pass.side;
    Value *__restrict__ to = (Value *)pass.to + (matrix * pass.side + i) * pass.side;
    for (Index j = 2 * LANE; j < pass.side; j += 2 * LANES) {
        to[j] = i % 2 ? -from[j + 1] : from[j];
        to[j + 1] = i % 2 ? from[j] : from[j + 1];
    }
}
