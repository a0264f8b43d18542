/* Whether a matrix is stochastic. The host includes this too, so it takes epsilon as an argument.
 */

/* An exact 1 beside other entries was typed that way, however small they are. */
FUNCTION bool is_distribution(double sum, bool negative, bool one, Index entries, double slack)
{
    return !negative && !(one && entries > 1) && sum >= 1 - slack && sum <= 1 + slack;
}

FUNCTION bool sums_to_one(const Stored *line, Index stride, Index n, double epsilon)
{
    double sum = 0;
    bool negative = 0, one = 0;
    Index entries = 0;
    for (Index j = 0; j < n; j++) {
        Stored x = line[j * stride];
        sum += x;
        negative |= x < 0;
        one |= x == 1;
        entries += x != 0;
    }
    return is_distribution(sum, negative, one, entries, (double)n * epsilon);
}

/* A node with no edges holds nothing that could drift, and rescaling leaves its zeros alone. */
FUNCTION bool is_isolated(const Stored *matrix, Index n, Index i)
{
    Index j = 0;
    while (j < n && matrix[i * n + j] == 0 && matrix[j * n + i] == 0)
        j++;
    return j == n;
}

/* The NOT_ flags that rows and columns first, first + step, ... give rise to. */
FUNCTION unsigned survey_lines(const Stored *matrix, Index n, Index first, Index step,
                               double epsilon)
{
    unsigned flags = 0;
    for (Index i = first; i < n && flags != NOT_STOCHASTIC; i += step) {
        if (is_isolated(matrix, n, i))
            continue;
        if (!(flags & NOT_ROWS) && !sums_to_one(matrix + i * n, 1, n, epsilon))
            flags |= NOT_ROWS;
        if (!(flags & NOT_COLUMNS) && !sums_to_one(matrix + i, n, n, epsilon))
            flags |= NOT_COLUMNS;
    }
    return flags;
}

FUNCTION bool is_stochastic(unsigned flags)
{
    return (flags & NOT_STOCHASTIC) != NOT_STOCHASTIC;
}

/* Such a matrix is raised as its transpose, so that only rows are ever rescaled. */
FUNCTION bool only_by_columns(unsigned flags)
{
    return (flags & NOT_STOCHASTIC) == NOT_ROWS;
}
