/* Moves each pivot's row, within the columns, out to `other`. Adding the pivots' columns times
 * those rows then does to the columns what eliminating did to the pivots' own. */
FUNCTION void run_line(Arguments step, Index matrix, Records records, Index pivot)
{
    Index corner = matrix * step.side * step.side + step.left;
    double *__restrict__ to = step.other + corner + pivot * step.side;
    double *__restrict__ from =
        step.matrix + corner + (pivot < step.n ? records.row_of[pivot] : pivot) * step.side;
#ifdef __CUDACC__
    for (Index j = LANE; j < step.width; j += LANES)
        to[j] = from[j], from[j] = 0;
#else
    __builtin_memcpy(to, from, step.width * sizeof *to);
    __builtin_memset(from, 0, step.width * sizeof *from);
#endif
}
