/* Eliminates at most LEAF columns, in a copy whose rows lie close together. */
#define USES_SCRATCH

FUNCTION void run_block(Arguments step, Index matrix, double (*panel)[LEAF])
{
    double *corner = step.matrix + matrix * step.side * step.side + step.first;
    double scaled[LEAF], kept[LEAF];
    for (Index i = 0; i < step.n; i++) {
        UNROLL
        for (int j = 0; j < LEAF; j++)
            panel[i][j] = j < step.count ? corner[i * step.side + j] : 0;
    }
    eliminate_columns(*panel, step.n, LEAF, step.first, step.count,
                      records_of(step.records, matrix, step.side), scaled, kept);
    for (Index i = 0; i < step.n; i++) {
        UNROLL
        for (int j = 0; j < LEAF; j++)
            if (j < step.count)
                corner[i * step.side + j] = panel[i][j];
    }
}
