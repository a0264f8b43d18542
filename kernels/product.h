/* The arguments of a kernel that makes one product, c = a b, for each matrix of a stack. */
typedef struct {
    const Value *a, *b; /* [count][side][side], padded with ZERO */
    void *c;
    Index cropped; /* c is not such a buffer but [count][n][n] of Stored */
    Index n, side;
    const unsigned *symmetry; /* flags for each matrix, or null */
    unsigned *status;
#ifdef __CUDACC__
    const Range *a_range, *b_range; /* where a product may be made from halves; else null */
#else
    Index rows, columns; /* of c, that one block makes */
#endif
#ifdef RECTANGULAR /* a, b and c are blocks, which on a GPU are made of whole tiles */
    Layout layout;
#endif
} Arguments;

/* In a power's kernel, the compiler sees that most of these are one number. */
FUNCTION Layout layout_of(Arguments product)
{
#ifdef RECTANGULAR
    return product.layout;
#else
    Index side = product.side;
    Layout square = {side, product.n, side, side, side, side * side, 0};
    return square;
#endif
}

/* Powers of a symmetric matrix are symmetric, so one triangle of c gives the other. */
FUNCTION bool is_symmetric(Arguments product, Index matrix)
{
    return product.symmetry && !(product.symmetry[matrix] & NOT_SYMMETRIC);
}
