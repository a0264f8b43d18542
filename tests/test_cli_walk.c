/* walk and the short form: their answers, and what they report. */
#include <math.h>
#include <stdlib.h>

#include "support/command.h"
#include "support/devices.h"
#include "support/reading.h"

#define PATTERN "%%MatrixMarket matrix coordinate pattern general\n"

/* `scores` are fractions, such as "1/4 3/4", for the nodes in order. */
static void expect_scores(const char *input, const char *arguments, const char *scores)
{
    scratch_text("in", input);
    const Printed *printed = shell(
        "$M %s --device cpu -q -o $T/out.tsv && sed 1d $T/out.tsv | sort -n | cut -f2", arguments);
    CHECK_THAT(printed->status == 0, "%s: %s", input, printed->err);
    char *found = (char *)printed->out, *wanted = (char *)scores;
    while (*wanted) {
        double numerator = strtod(wanted, &wanted), score = strtod(found, &found);
        double expected = numerator / strtod(wanted + 1, &wanted);
        CHECK_THAT(fabs(score - expected) < 1e-10, "%s gave\n%s", input, printed->out);
    }
    CHECK(strcmp(found, "\n") == 0);
}

TEST(dangling_nodes_and_restarts)
{
    expect_scores("1 2\n1 3\n2 3\n2 4\n", "walk $T/in", "800/4849 1140/4849 3249/9698 2569/9698");
    expect_scores("1 2\n2 3\n", "walk $T/in --format edges --restart 1",
                  "400/1029 340/1029 289/1029");
    scratch_text("restart", "node,weight\n1,5\n");
    expect_scores("1 2\n2 3\n", "$T/in 200 --format edges --restart $T/restart",
                  "400/1029 340/1029 289/1029");
}

TEST(gaps_isolated_nodes_and_repeats)
{
    const char *repeated = "1 2\n1 2\n1 3\n2 1\n3 1\n";
    expect_scores("0 4\n4 0\n4 7\n", "walk $T/in", "57/188 37/94 57/188");
    expect_scores(PATTERN "4 4 2\n1 2\n2 1\n", "walk $T/in", "10/23 10/23 3/46 3/46");
    expect_scores(repeated, "walk $T/in", "18/37 241/740 139/740");
    expect_scores(repeated, "walk $T/in --duplicates last", "18/37 19/74 19/74");
    expect_mention("$M walk $T/in --device cpu", "1 repeat added");
}

TEST(the_tolerance_is_not_scaled_by_the_size)
{
    scratch_text("in", PATTERN "3000000 3000000 2\n1 2\n2 3\n");
    const char *out = expect_success("$M walk $T/in --device cpu --top 3 --json");
    double scores[3];
    for (int i = 2; i >= 0; i--, out = strstr(out, "\"score\"") + 1)
        scores[i] = json_number(out, "score");
    CHECK(fabs(scores[1] / scores[0] - 1.85) < 1e-3 && fabs(scores[2] / scores[0] - 2.5725) < 1e-3);
}

TEST(the_short_form_walks_a_chain_as_it_stands)
{
    expect_scores(".9 .1\n.4 .6\n", "$T/in 50", "4/5 1/5");
    expect_mention("$M $T/in 50 --device cpu | head -n 1", "--damping 0.85");
    expect_scores(".9 .1\n.4 .6\n", "$T/in 50 --damping 0.85", "83/115 32/115");
    expect_scores(".9 .1\n.4 .6\n", "walk $T/in 50", "83/115 32/115");
    expect_scores(".333 .666\n.5 .5\n", "$T/in 50", "3/7 4/7");
}

TEST(columns_that_sum_to_one_are_refused)
{
    expect_scores(".9 .4\n.1 .6\n", "walk $T/in --transpose --damping 1", "4/5 1/5");
    expect_error("$M walk $T/in", 3, "--transpose");
    expect_error("$M $T/in 50", 3, "--normalize");
    expect_scores(".9 .4\n.1 .6\n", "walk $T/in 200 --normalize --damping 1", "13/41 28/41");
}

TEST(undamped_chains_may_be_periodic_or_reducible)
{
    const char *periodic = "0 1 0\n.25 0 .75\n0 1 0\n";
    expect_scores("1 0 0\n.1 .6 .3\n0 0 1\n", "walk $T/in --from 2 --damping 1", "1/4 0/1 3/4");
    expect_scores(periodic, "walk $T/in 1e18 --from 1 --damping 1", "1/4 0/1 3/4");
    expect_scores(periodic, "walk $T/in 51 --from 1 --damping 1", "0/1 1/1 0/1");
    expect_error("$M walk $T/in --from 1 --damping 1 --device cpu -q -o $T/last.tsv", 4,
                 "periodic");
    expect_mention("cat $T/last.tsv", "node\tscore\n");
    expect_mention("$M $T/in 50 --device cpu", "Not saturated");
}

TEST(a_chain_with_no_single_limit_says_why)
{
    scratch_text("periodic", "0 1 0\n.25 0 .75\n0 1 0\n");
    scratch_text("reducible", "1 0 0\n.1 .6 .3\n0 0 1\n");
    expect_mention("$M $T/periodic 50 --device cpu 2>&1", "note: The chain is periodic");
    expect_mention("$M $T/reducible 50 --device cpu 2>&1", "depends on the start");
    expect_mention("$M $T/reducible 50 --device cpu --json", "\"The chain is reducible");
    const char *unsettled = "$M walk $T/periodic --from 1 --damping 1 --device cpu";
    const Printed *printed = shell("%s", unsettled);
    CHECK(printed->status == 4 && strstr(printed->err, "note: The chain is periodic"));
    printed = shell("%s --json", unsettled);
    CHECK(printed->status == 4 && strstr(printed->out, "\"The chain is periodic"));
    expect_output("$M examples/weather.csv 50 --device cpu 2>&1 | sed -n '/The chain is/p'", "");
}

TEST(the_matrix_holds_the_walk_from_every_start)
{
    scratch_text("in", "a b\nb a\nb b\n");
    expect_success("$M walk $T/in 2 --damping 1 --matrix $T/out.csv --device cpu");
    expect_file(scratch_path("out.csv"), (ReadOptions){}, "a b: 0.5 0.5; 0.25 0.75");
    expect_scores("a b\nb a\nb b\n", "walk $T/in 0 --from uniform --whole", "1/2 1/2");
}

TEST(the_headline_report)
{
    static const char *const parts[] = {
        "PageRank of graph.mtx after 50 steps, damping 0.85\n200 nodes, 982 directed edges, ",
        "unweighted, 20 with no way out\nRead as Matrix Market",
        "\nrank  node     score\n   1     5  0.018151  ████████████████████\n   2    43  0.016705",
        "\nSaturated: every start is within 1.4e-05 of this. Error bound ",
        ", f64, 7 products (2 3 6 12 24 25 50): read ",
        "\nAgrees with a plain loop to ",
        "\nFor the plain power A^50: matpow_gpu power graph.mtx 50"};
    const char *out = expect_success("$M graph.mtx 50 --device cpu --method square --compare");
    for (int i = 0; i < LENGTH(parts); i++)
        CHECK_THAT(strstr(out, parts[i]), "%s\nlacks: %s", out, parts[i]);
    expect_output("$M graph.mtx 50 --device cpu -q --top 1",
                  "rank  node     score\n   1     5  0.018151  ████████████████████\n");
}

TEST(on_a_gpu_the_short_form_squares_and_compares)
{
    need_gpu();
    const char *out = expect_success("$M graph.mtx 50 --json");
    CHECK(strstr(out, "\"device\": \"cuda\"") && strstr(out, "\"method\": \"square\""));
    CHECK(json_number(out, "products") == 7);
    CHECK(fabs(json_number(out, "saturation") - 1.374146768e-05) < 1e-13);
    matpow_context *context = open_or_skip((matpow_options){"cuda"});
    if (matpow_has_cublas(context))
        CHECK(strstr(out, "\"baseline\": \"cublas\"") && json_number(out, "max_error") < 1e-13);
    matpow_close(context);
    out = expect_success("$M graph.mtx 50 --json --method step");
    CHECK(json_number(out, "products") == 0 && json_number(out, "steps") == 50);
}

TEST(six_nodes_take_one_launch_of_the_unrolled_kernel)
{
    need_gpu();
    const char *out = expect_success("$M examples/six.mtx 50 --json --no-compare");
    CHECK(json_number(out, "launches") == 1 && json_number(out, "products") == 7);
    CHECK_THAT(strstr(out, "unrolled") && strstr(out, "\"compare\": null"), "%s", out);
}

static void iterate_plainly(const Matrix *graph, int steps, double *x)
{
    int64_t n = graph->rows;
    double *next = calloc(2 * n, sizeof *next), *leaving = next + n;
    CHECK(next);
    for (int64_t i = 0; i < graph->entries; i++)
        leaving[graph->from[i]] += matrix_value(graph, i);
    for (int64_t node = 0; node < n; node++)
        x[node] = 1.0 / n;
    for (int step = 0; step < steps; step++) {
        double restarting = 0;
        for (int64_t node = 0; node < n; node++)
            restarting += x[node] * (leaving[node] > 0 ? 0.15 : 1);
        for (int64_t node = 0; node < n; node++)
            next[node] = restarting / n;
        for (int64_t i = 0; i < graph->entries; i++)
            next[graph->to[i]] +=
                0.85 * x[graph->from[i]] * matrix_value(graph, i) / leaving[graph->from[i]];
        memcpy(x, next, n * sizeof *x);
    }
    free(next);
}

static void expect_near(const char *name, const Matrix *graph, const double *expected, double slack)
{
    double *scores = read_distribution(scratch_path("out.npy"), &graph->nodes);
    for (int64_t node = 0; node < graph->rows; node++)
        CHECK_THAT(fabs(scores[node] / expected[node] - 1) <= slack, "%s: %.17g, not %.17g", name,
                   scores[node], expected[node]);
    free(scores);
}

/* The larger graphs are held to steps: the simulator would take minutes to square them. */
static void agree_with_plain_iteration(const char *device)
{
    static const char *const names[] = {"graphs/karate.mtx", "graphs/lesmis_77.mtx",
                                        "graphs/USpowerGrid_4941.mtx", "graphs/wiki-Vote.txt"};
    for (int i = 0; i < LENGTH(names); i++) {
        Matrix graph = read_matrix(need_data(names[i]), (ReadOptions){FOR_WALK});
        const Printed *printed = shell("$M $D/%s 50 --device %s -o $T/out.npy %s", names[i], device,
                                       graph.rows > 2048 ? "--method step" : "");
        CHECK_THAT(printed->status == 0, "%s", printed->err);
        double *expected = calloc(graph.rows, sizeof *expected);
        CHECK(expected);
        iterate_plainly(&graph, 50, expected);
        expect_near(names[i], &graph, expected, 1e-11);
        free(expected);
        matrix_free(&graph);
    }
}

TEST(real_graphs_agree_with_plain_iteration_on_cpu)
{
    agree_with_plain_iteration("cpu");
}

TEST(real_graphs_agree_with_plain_iteration_on_cuda)
{
    need_data("graphs");
    need_gpu();
    agree_with_plain_iteration("cuda");
}

TEST(published_answers_are_reproduced)
{
    static const struct {
        const char *graph, *arguments, *answer;
        double slack;
    } cases[] = {
        {"reference/ldbc/example-directed.e", "2 --nodes $D/reference/ldbc/example-directed.v",
         "reference/ldbc/example-directed-PR", 1e-14},
        {"reference/ldbc/example-undirected.e",
         "2 --undirected --nodes $D/reference/ldbc/example-undirected.v",
         "reference/ldbc/example-undirected-PR", 1e-14},
        {"graphs/karate.mtx", "16", "reference/matlab/karate.pagerank.txt", 1e-8},
        {"reference/textbook/six-pages.txt", "--damping 0.9",
         "reference/textbook/six-pages.pagerank-d0.9.txt", 2e-4},
    };
    for (int i = 0; i < LENGTH(cases); i++) {
        Matrix graph = read_matrix(need_data(cases[i].graph), (ReadOptions){FOR_WALK});
        const Printed *printed = shell("$M walk $D/%s %s --unweighted --device cpu -o $T/out.npy",
                                       cases[i].graph, cases[i].arguments);
        CHECK_THAT(printed->status == 0, "%s", printed->err);
        double *expected = read_distribution(need_data(cases[i].answer), &graph.nodes);
        expect_near(cases[i].graph, &graph, expected, cases[i].slack);
        free(expected);
        matrix_free(&graph);
    }
}

/* Every leaf gives the hub the same share, so a plain sum's roundings would never cancel. */
static void walk_a_star(const char *device)
{
    static const char *const routes[] = {"", "--restart $T/restarts --kernel panel"};
    expect_success(
        "seq 3000 | sed 's/$/ 0/' > $T/star; seq 0 3000 | sed 's/.*/1 1/' > $T/restarts");
    for (int i = 0; i < 2; i++) {
        const Printed *printed =
            shell("$M walk $T/star --dtype f32 --device %s %s", device, routes[i]);
        CHECK_THAT(printed->status == 0, "%s", printed->err);
    }
}

TEST(a_hub_does_not_keep_a_walk_from_its_tolerance)
{
    walk_a_star("cpu");
    need_gpu();
    walk_a_star("cuda");
}
