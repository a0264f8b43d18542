/* The arguments of the kernels that an inversion launches between its products. */
typedef struct {
    double *matrix, *other; /* [count][side][side] */
    unsigned *records;
    Index n, side;
    Index first, count; /* of the pivots */
    Index left, width;  /* of the columns */
} Arguments;

#define SIDE_BY_SIDE UNROLL

/* The kernels that work by lines give each block LINES of one matrix's `count`. */
FUNCTION Index blocks_of_lines(Arguments step)
{
    return (step.count + LINES - 1) / LINES;
}

#ifdef BY_LINES
FUNCTION void run_line(Arguments step, Index matrix, Records records, Index line);

FUNCTION void run_block(Arguments step, Index block)
{
    Index matrix = block / blocks_of_lines(step), first = block % blocks_of_lines(step) * LINES;
    for (Index line = first + WARP; line < first + LINES && line < step.count; line += WARPS)
        run_line(step, matrix, records_of(step.records, matrix, step.side), step.first + line);
}
#endif
