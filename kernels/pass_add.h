/* Adds the buffer `from` to the buffer `to`. ONE times an entry is the semiring's own addition. */
FUNCTION void run_line(Arguments pass, Index matrix, Index i)
{
    const Sum *from = (const Sum *)pass.from + (matrix * pass.side + i) * pass.side;
    Sum *to = (Sum *)pass.to + (matrix * pass.side + i) * pass.side;
    for (Index j = LANE; j < pass.side; j += LANES) {
        Sum sum[1][1] = {{to[j]}}, one[1][1] = {{{ONE}}}, term[1][1] = {{from[j]}};
        accumulate(sum, one, term);
        to[j] = sum[0][0];
    }
}
