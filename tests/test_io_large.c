/* Files large enough to be read in parallel pieces, against what was written into them. */
#include <stdio.h>
#include <stdlib.h>

#include "support/check.h"
#include "support/reading.h"

enum { NODES = 700, EDGES = 300000 };

typedef struct {
    int32_t from[EDGES], to[EDGES];
    double weights[EDGES];
    int last[NODES][NODES]; /* the last edge between two nodes, plus 1 */
    int repeats;
} Graph;

static Graph *random_graph(bool sorted)
{
    Graph *graph = calloc(1, sizeof *graph);
    CHECK(graph);
    uint64_t seed = 1;
    for (int i = 0, cell = 0; i < EDGES; i++) {
        cell = sorted ? cell + random_bits(&seed) % 3 : random_bits(&seed) % (NODES * NODES);
        int from = graph->from[i] = cell % NODES, to = graph->to[i] = cell / NODES;
        graph->weights[i] = random_unit(&seed);
        graph->repeats += graph->last[from][to] != 0;
        graph->last[from][to] = i + 1;
    }
    return graph;
}

/* Comments leave gaps in the pieces, and `odd` is a line that only the general reader takes. */
static const char *write_graph(const Graph *graph, const char *end, int odd, const char *odd_format)
{
    const char *path = scratch_path("in");
    FILE *file = fopen(path, "w");
    CHECK(file);
    fprintf(file, "%%%%MatrixMarket matrix coordinate real general\n%d %d %d\n", NODES, NODES,
            EDGES);
    for (int i = 0; i < EDGES; i++) {
        fprintf(file, i == odd ? odd_format : "%d %d %.17g", graph->from[i] + 1, graph->to[i] + 1,
                graph->weights[i]);
        fprintf(file, i % 50000 == 7 ? "%s%% a comment\n" : "%s", end);
    }
    CHECK(fclose(file) == 0);
    return path;
}

static void expect_graph(const Graph *graph, const char *path, Duplicates duplicates)
{
    Matrix matrix = read_matrix(path, (ReadOptions){.duplicates = duplicates});
    int64_t entry = 0;
    for (int i = 0; i < EDGES; i++) {
        if (duplicates == DUPLICATES_LAST && graph->last[graph->from[i]][graph->to[i]] != i + 1)
            continue;
        CHECK(entry < matrix.entries && matrix.from[entry] == graph->from[i]);
        CHECK(matrix.to[entry] == graph->to[i] && matrix.values[entry] == graph->weights[i]);
        entry++;
    }
    CHECK(matrix.entries == entry && matrix.repeats == graph->repeats);
    matrix_free(&matrix);
}

TEST(entries_keep_their_order_and_repeats_are_counted)
{
    for (int sorted = 0; sorted < 2; sorted++) {
        Graph *graph = random_graph(sorted);
        const char *path = write_graph(graph, sorted ? "\r\n" : "\n", -1, "");
        expect_graph(graph, path, DUPLICATES_ADD);
        expect_graph(graph, path, DUPLICATES_LAST);
        free(graph);
    }
}

TEST(an_unusual_line_in_the_middle_changes_nothing)
{
    Graph *graph = random_graph(false);
    expect_graph(graph, write_graph(graph, "\r", 123456, "0%d \"%d\" %.17g"), DUPLICATES_ADD);
    free(graph);
}

TEST(a_fault_in_the_middle_is_given_its_line)
{
    Graph *graph = random_graph(false);
    expect_bad_file(write_graph(graph, "\r\n", 222222, "%d %d %gx"), (ReadOptions){},
                    "in:222230: expected a finite number");
    free(graph);
}

TEST(ids_of_every_length_are_read)
{
    char text[1024] =
        "%%MatrixMarket matrix coordinate pattern general\n2147483647 2147483647 10\n";
    for (int digits = 1; digits <= 10; digits++)
        sprintf(text + strlen(text), "%.*s %.*s\n", digits, "1234567890", digits, "2147483647");
    sprintf(text + strlen(text), "%% so that no entry is left to the general reader\n");
    Matrix matrix = read_matrix(scratch_text("in", text), (ReadOptions){});
    for (int i = 9, from = 1234567890, to = INT32_MAX; i >= 0; i--, from /= 10, to /= 10)
        CHECK(matrix.from[i] == from - 1 && matrix.to[i] == to - 1);
    CHECK(!matrix.values);
    matrix_free(&matrix);
}
