/* Sets `extra` if the buffers `from` and `to` differ in any entry by more than its own rounding.
 * A long chain would magnify even that much, unless it is being rescaled, which `flags` tells;
 * short chains have no flags. Entries above 1 may be integers, and must be equal. */
FUNCTION void run_line(Arguments pass, Index matrix, Index i)
{
    if (i >= pass.n || read_flags(pass.extra))
        return;
    bool lenient = ARITHMETIC && (!pass.flags || is_stochastic(pass.flags[matrix]));
    Value rounding = (Value)((4 + sqrt((double)pass.n)) * EPSILON);
    const Value *x = (const Value *)pass.from + (matrix * pass.side + i) * pass.side;
    const Value *y = (const Value *)pass.to + (matrix * pass.side + i) * pass.side;
    bool differs = 0;
    for (Index j = LANE; j < pass.n; j += LANES)
        differs |= x[j] != y[j] &&
                   !(lenient && fabs(x[j]) <= 1 && fabs(x[j] - y[j]) <= rounding * fabs(x[j]));
    if (differs)
        set_flags(pass.extra, 1);
}
