/* Vectors, from lists of nodes and from files. */
#include <stdio.h>

#include "io/vector.h"
#include "support/check.h"
#include "support/reading.h"

/* `expected` is such as "[1 0 2] [0 1 1]", without the brackets if they have no axis of their own,
 * or else a part of the error. */
static void expect_vectors(const char *given, int count, VectorUse use, const char *expected)
{
    Error error = {};
    Vectors vectors;
    char found[256] = "", *out = found;
    bool read = vectors_read(given, &(Nodes){.count = count, .first = 1}, use, &vectors, &error);
    for (int64_t i = 0; read && i < vectors.count * count; i++)
        out += sprintf(out, "%s%s%g%s", i ? " " : "", vectors.batched && i % count == 0 ? "[" : "",
                       vectors.values[i], vectors.batched && (i + 1) % count == 0 ? "]" : "");
    CHECK_THAT(read ? strcmp(found, expected) == 0 : !!strstr(error.message, expected),
               "found %s%s, and not %s", found, error.message, expected);
    vectors_free(&vectors);
}

static void expect_each(const char *const cases[][2], int count, VectorUse use)
{
    for (int i = 0; i < count; i++)
        expect_vectors(scratch_text("in", cases[i][0]), 3, use, cases[i][1]);
}

TEST(a_distribution_is_nodes_or_a_file_of_weights)
{
    static const char *const cases[][2] = {
        {"2\n0\n1\n", "2 0 1"},
        {"weight\n2\n0\n1", "2 0 1"},
        {"2, 0, 1\n", "2 0 1"},
        {"3 1\n1 2\n", "2 0 1"},
        {"%%MatrixMarket vector array real general\n3\n2\n0\n1\n", "2 0 1"},
        {"1 0 0\n0 1 4\n", "[1 0 0] [0 1 4]"},
        {"1\n2\n", "each of 3 nodes, found 2 x 1"},
        {"1 0 0\n0 1\n", "in:2: expected a number, found nothing"},
        {"1 1\n4 1\n", "in:2: expected a node of the graph"},
        {"1\n-1\n1\n", "0 or more for node 2"},
        {"1 1 1\n0 0 0", "every weight is 0 in vector 2"},
    };
    expect_each(cases, LENGTH(cases), DISTRIBUTIONS);
    expect_vectors("1, 3", 3, DISTRIBUTIONS, "1 0 1");
    expect_vectors("uniform", 2, ROW_VECTORS, "0.5 0.5");
    expect_vectors(scratch_text("in", "1 3\n2 4\n"), 2, DISTRIBUTIONS, "3 4");
    expect_vectors(scratch_text("in", "1 0\n0 1\n"), 2, DISTRIBUTIONS, "[1 0] [0 1]");
}

TEST(columns_may_have_a_header_and_labels)
{
    static const char *const cases[][2] = {
        {"5 -1\n6 0\n7 2\n", "[5 6 7] [-1 0 2]"},
        {"age,size\n5,-1\n6,0\n7,2\n", "[5 6 7] [-1 0 2]"},
        {"node,age,size\n3,7,2\n1,5,-1\n", "[5 0 7] [-1 0 2]"},
        {"\t1\t2\n1\t5\t-1\n2\t6\t0\n3\t7\t2\n", "[5 6 7] [-1 0 2]"},
        {"node\tvalue\n1\t5\n2\t6\n3\t7\n", "5 6 7"},
        {"5 6 7\n", "5 6 7"},
        {"%%MatrixMarket matrix coordinate real symmetric\n3 3 1\n2 1 4\n",
         "[0 4 0] [4 0 0] [0 0 0]"},
        {",age\n0,5\n1,6\n2,7\n", "in:2: expected a node of the graph, found '0'"},
        {"1 2 3\n4 5 6\n", "expected a row for each of 3 nodes, found 2 x 3"},
    };
    expect_each(cases, LENGTH(cases), COLUMN_VECTORS);
}

TEST(an_array_keeps_its_axes_and_its_order)
{
    const double values[] = {1, 2, 3, 4, 5, 6};
    const char *path = scratch_npy("in", "{'descr': '<f8', 'fortran_order': True, 'shape': (2, 3)}",
                                   values, sizeof values);
    expect_vectors(path, 3, ROW_VECTORS, "[1 3 5] [2 4 6]");
    expect_vectors(path, 2, COLUMN_VECTORS, "[1 2] [3 4] [5 6]");
    path = scratch_npy("in", "{'descr': '<f8', 'fortran_order': False, 'shape': (3, 1)}", values,
                       sizeof values / 2);
    expect_vectors(path, 3, COLUMN_VECTORS, "[1 2 3]");
    expect_vectors(path, 3, ROW_VECTORS, "1 2 3");
}
