/* The closure of a small square on the diagonal, in place, for each matrix of a stack. An entry's
 * part in an elimination involves three others, so the staged `eliminate` of a 2 x 2 serves all. */
typedef struct {
    Sum *corner;
    Sum *pivots; /* each diagonal entry as it was when its turn came, which tells of divergence */
    Index size, side;
} Arguments;

typedef struct {
    Sum at[LEAF][LEAF], row[LEAF], column[LEAF];
} Leaf;

FUNCTION void pass_through(Leaf *leaf, int size, int node)
{
    for (int i = WARP * LANES + LANE; i < size; i += WARPS * LANES)
        leaf->row[i] = leaf->at[node][i], leaf->column[i] = leaf->at[i][node];
    block_barrier();
    const Sum pivot = leaf->row[node];
    for (int i = WARP; i < size; i += WARPS) {
        const Sum left = leaf->column[i];
        for (int j = LANE; j < size; j += LANES) {
            Sum x[2][2] = {{pivot, leaf->row[j]}, {left, leaf->at[i][j]}};
            eliminate(x);
            leaf->at[i][j] =
                i == node ? (j == node ? x[0][0] : x[0][1]) : (j == node ? x[1][0] : x[1][1]);
        }
    }
}

FUNCTION void run_block(Arguments square, Index matrix)
{
#ifdef __CUDACC__
    Leaf *leaf = (Leaf *)shared_memory();
#else
    Leaf leaf[1];
#endif
    Sum *corner = square.corner + matrix * square.side * square.side;
    int size = (int)square.size;
    for (int i = WARP; i < size; i += WARPS)
        for (int j = LANE; j < size; j += LANES)
            leaf->at[i][j] = corner[i * square.side + j];
    for (int node = 0; node < size; node++) {
        block_barrier();
        pass_through(leaf, size, node);
        if (WARP == 0 && LANE == 0)
            square.pivots[matrix * square.side + node] = leaf->row[node];
    }
    for (int i = WARP; i < size; i += WARPS)
        for (int j = LANE; j < size; j += LANES)
            corner[i * square.side + j] = leaf->at[i][j];
}
