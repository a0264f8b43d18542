/* The part of a product that registers hold: PART_ROWS by PART_VECTORS at most. A smaller part is
 * the same code with constant `rows` and `vectors`, from which the compiler drops the rest. */
typedef Vector Part[PART_ROWS][PART_VECTORS];

/* Only the negative zero leaves every number as it is, so that the first addition folds away. */
FUNCTION void clear_part(Part sum)
{
    UNROLL
    for (int i = 0; i < PART_ROWS * PART_VECTORS; i++)
        sum[i / PART_VECTORS][i % PART_VECTORS] = SPREAD(ZERO == 0 ? -(Value)0 : ZERO);
}

/* A lazy sum is folded after every TURN of terms, and reduced at its end. */
enum { TURN = !LAZY_TERMS ? 4 : LAZY_TERMS < 8 ? LAZY_TERMS : 8 };

FUNCTION void settle_part(Part sum, int rows, int vectors, bool finished)
{
    UNROLL
    for (int i = 0; i < rows * vectors; i++) {
        Vector *x = &sum[i / vectors][i % vectors];
        *x = finished ? reduce(*x) : fold(*x);
    }
}

/* Zen takes sums and extremes in the same two pipes, and has two more for products. A factor of 1
 * that the compiler cannot see through turns each sum into an fma, with the same bits. */
FUNCTION Vector for_idle_pipes(Vector x)
{
#if defined(MULTIPLIES_BY_ADDING) && defined(NATIVE_VECTORS) && !defined(__clang__) &&             \
    (defined(__znver3__) || defined(__znver4__) || defined(__znver5__))
    Vector one = SPREAD((Value)1);
    __asm__("" : "+v"(one));
    return x * one;
#else
    return x;
#endif
}

/* sum += a column of `left`, whose rows are `pitch` apart, times a row of `right`. A row at a time,
 * so that one register serves all of the column. */
FUNCTION void add_term(Part sum, const Entry *left, Index pitch, const Vector *right, int rows,
                       int vectors)
{
    Vector b[1][PART_VECTORS];
    UNROLL
    for (int j = 0; j < PART_VECTORS; j++)
        b[0][j] = j < vectors ? in_register(right[j]) : b[0][0];
    UNROLL
    for (int i = 0; i < rows; i++) {
        Vector a[1][1] = {{for_idle_pipes(in_register(SPREAD(left[i * pitch])))}};
        accumulate(&sum[i], a, b);
        UNROLL
        for (int j = 0; j < vectors; j++)
            sum[i][j] = in_register(sum[i][j]);
    }
}
