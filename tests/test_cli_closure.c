/* closure, and the path behind an entry. */
#include <math.h>
#include <stdio.h>

#include "support/check.h"
#include "support/command.h"
#include "support/reading.h"

#define MIN_PLUS "--semiring min-plus --device cpu"

TEST(an_edge_of_length_0_is_an_edge)
{
    scratch_text("in", "p sp 3 3\na 1 2 0\na 2 3 4\na 1 3 9\n");
    expect_output("$M closure $T/in -q " MIN_PLUS, "0\t0\t4\ninf\t0\t4\ninf\tinf\t0\n");
    expect_mention("$M closure $T/in --json " MIN_PLUS, "{\"operation\": \"closure\", \"n\": 3,");
}

TEST(a_negative_cycle_is_named_by_a_label_on_it)
{
    scratch_text("in", "a loop1 7\nloop1 loop2 2\nloop2 loop1 -3\n");
    expect_error("$M closure $T/in " MIN_PLUS, 5, " loop");
    expect_error("$M closure $T/in --from a " MIN_PLUS, 5, " loop");
    expect_error("printf '50 70 2\\n70 50 -3' | $M closure - " MIN_PLUS, 5, "0\n");
}

/* A fair game that ends at 0 or 4: from i it lasts i (4 - i) rounds, and is won i times in 4. */
TEST(the_real_closure_solves_the_gamblers_ruin)
{
    scratch_text("in", "0 .5 0\n.5 0 .5\n0 .5 0\n");
    expect_mention("$M closure $T/in --device cpu",
                   "  1.5  1  0.5\n    1  2    1\n  0.5  1  1.5\n");
    expect_mention("echo 1 1 1 | $M closure $T/in --times - --device cpu", "1  3\n2  4\n3  3\n");
    expect_mention("echo 3 .5 | $M closure $T/in --times - --device cpu",
                   "1  0.25\n2   0.5\n3  0.75\n");
    expect_mention("$M closure $T/in --diag --device cpu", "1  1.5\n2    2\n3  1.5\n");
}

TEST(a_closure_of_integers_is_in_floats_or_residues)
{
    scratch_text("in", "a b 2\nb c 3\n");
    expect_mention("$M closure $T/in --from a -q --device cpu", "a\t1.0\t2.0\t6.0\n");
    expect_mention("$M closure $T/in --from a --mod 5 -q --device cpu", "a\t1\t2\t1\n");
    expect_error("printf 'a b 2\\nb a 3' | $M closure - --device cpu", 5, "");
}

TEST(one_node_to_one_node_gives_the_path)
{
    scratch_text("in", "a b 1\nb c 2\nc d 3\na d 10\na c 7\n");
    expect_mention("$M closure $T/in --from a --to d " MIN_PLUS,
                   "a  6\n\nA path of 3 edges: a -> b -> c -> d\n");
    expect_mention("$M closure $T/in --from a --to d --json " MIN_PLUS,
                   "\"value\": 6, \"path\": [\"a\", \"b\", \"c\", \"d\"]");
    expect_mention("$M power $T/in 2 --from a --to d --json " MIN_PLUS,
                   "\"value\": 10, \"path\": [\"a\", \"c\", \"d\"]");
    expect_mention("$M power $T/in 1 --sum --from a --to d " MIN_PLUS, "1 edge: a -> d\n");
    expect_mention("$M closure $T/in --from a --to c --semiring max-min --device cpu",
                   ": a -> c\n");
    expect_mention("$M closure $T/in --from a --to a --json " MIN_PLUS,
                   "\"value\": 0, \"path\": [\"a\"]");
    expect_mention("$M closure $T/in --from d --to a --json " MIN_PLUS,
                   "\"value\": null, \"path\": []");
    expect_mention("$M closure $T/in --from d --to a " MIN_PLUS, "There is no such path");
    expect_output("$M closure $T/in --from a --to d -q " MIN_PLUS, "\td\na\t6\n");
    CHECK(!strstr(expect_success("$M closure $T/in --from a --to d --json --device cpu"),
                  "\"path\""));
}

TEST(a_path_too_long_to_hold_leaves_its_weight)
{
    const Printed *printed = shell("echo a a 2 | $M power - 2^50 --from a --to a " MIN_PLUS);
    CHECK_THAT(printed->status == 0 && strstr(printed->out, "2251799813685248") &&
                   strstr(printed->err, "the path is not shown"),
               "%s%s", printed->out, printed->err);
}

/* `job` gives the distances from one node. */
static void expect_published(const char *graph, const char *job, const char *answers, double none)
{
    const Printed *printed = shell(
        "cd $D/reference/ldbc && $M closure %s.e --nodes %s.v %s -q " MIN_PLUS " | tail -n 1 | "
        "tr '\\t' '\\n' | tail -n +2 | paste - %s-%s",
        graph, graph, job, graph, answers);
    int count = 0, used;
    double found, published;
    // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): the values are checked
    for (const char *at = printed->out; sscanf(at, "%lf %*s %lf%n", &found, &published, &used) == 2;
         at += used, count++)
        CHECK_THAT(published == none ? found == INFINITY : fabs(found - published) < 1e-14, "%s",
                   printed->out);
    CHECK_THAT(count >= 9, "%s%s", printed->out, printed->err);
}

TEST(the_ldbc_distances_are_reproduced)
{
    need_data("reference/ldbc");
    expect_published("example-directed", "--from 1", "SSSP", INFINITY);
    expect_published("example-undirected", "--from 2 --undirected", "SSSP", INFINITY);
    expect_published("example-directed", "--from 1 --unweighted", "BFS", 0x1p63);
    expect_published("example-undirected", "--from 2 --undirected --unweighted", "BFS", 0x1p63);
}
