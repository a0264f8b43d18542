/* Puts the inverse in order, into the caller's array, `other`. */
FUNCTION void run_line(Arguments step, Index matrix, Records records, Index i)
{
    const double *from = step.matrix + (matrix * step.side + records.row_of[i]) * step.side;
    double *to = step.other + (matrix * step.n + i) * step.n;
    for (Index j = LANE; j < step.n; j += LANES)
        to[j] = from[records.column_of[j] - 1];
}
