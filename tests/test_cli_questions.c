/* power on sparse files: its questions, and results that stay sparse or are streamed. */
#include <stdio.h>

#include "support/command.h"
#include "support/devices.h"
#include "support/reading.h"

#define PATTERN "%%MatrixMarket matrix coordinate pattern general\n"

/* Prints L A^K R for a list of K, from files of rows in the order L, A, R. */
static const char oracle[] =
    "function times(x, y, p, q,   i, j, k, z) {"
    "  for (i = 1; i <= p; i++) for (j = 1; j <= q; j++) for (k = 1; k <= n; k++)"
    "    z[i, j] += x[i, k] * y[k, j];"
    "  for (k in z) x[k] = z[k] }"
    "FNR == 1 { file++ }"
    "{ for (j = 1; j <= NF; j++)"
    "    if (file == 1) L[FNR, j] = $j; else if (file == 2) A[FNR, j] = $j; else R[FNR, j] = $j;"
    "  if (file == 1) rows = FNR; n = FNR; columns = NF }"
    "END { count = split(ks, K, \",\"); for (t = 1; t <= count; t++) {"
    "  for (e in L) X[e] = L[e];"
    "  for (s = 0; s < K[t]; s++) times(X, A, rows, n);"
    "  times(X, R, rows, columns);"
    "  for (i = 1; i <= rows; i++) for (j = 1; j <= columns; j++)"
    "    if (!diagonal || i == j) print X[i, j] + 0 } }";

static void write_inputs()
{
    scratch_text("dense", "1 2 0 0\n0 0 -1 3\n1 0 0 0\n0 1 0 2\n");
    scratch_text("sparse", "%%MatrixMarket matrix coordinate integer general\n4 4 8\n"
                           "4 4 2\n1 2 1\n1 1 1\n2 3 -1\n2 4 3\n3 1 1\n4 2 1\n1 2 1\n");
    scratch_text("all", "1 0 0 0\n0 1 0 0\n0 0 1 0\n0 0 0 1\n");
    scratch_text("rows42", "0 0 0 1\n0 1 0 0\n");
    scratch_text("column3", "0\n0\n1\n0\n");
    scratch_text("columns312", "0 1 0\n0 0 1\n1 0 0\n0 0 0\n");
    scratch_text("left", "1 -2 0 5\n0 3 3 1\n7 0 0 0\n");
    scratch_text("right", "2 1\n0 -4\n3 0\n1 1\n");
}

static void answer_questions(const char *file, const char *arguments, int stride)
{
    static const char *const cases[][3] = {
        {"", "all", "all"},
        {"--from 4,2 --to 3", "rows42", "column3"},
        {"--diag", "all", "all"},
        {"--from 4,2", "rows42", "all"},
        {"--from $T/left --to 3", "left", "column3"},
        {"--to 3,1,2", "all", "columns312"},
        {"--from 4,2 --to 3,1,2", "rows42", "columns312"},
        {"--from $T/left", "left", "all"},
        {"--times $T/right --from 4,2", "rows42", "right"},
        {"--times $T/right", "all", "right"},
    };
    write_inputs();
    for (int i = 0; i < LENGTH(cases); i += stride) {
        const Printed *printed = shell(
            "awk -v ks=9,0,1,2 -v diagonal=%d '%s' $T/%s $T/dense $T/%s > $T/expected && "
            "$M power $T/%s 9,0..2 %s %s --compare -q -o $T/out.tsv && "
            "tr -s '\\t\\n' '\\n' < $T/out.tsv | sed 's/\\.0$//; s/^-0$/0/' | diff $T/expected -",
            !!strstr(cases[i][0], "diag"), oracle, cases[i][1], cases[i][2], file, cases[i][0],
            arguments);
        CHECK_THAT(printed->status == 0, "%s %s\n%s%s", cases[i][0], arguments, printed->out,
                   printed->err);
    }
}

TEST(questions_match_plain_products_on_cpu)
{
    answer_questions("sparse", "--device cpu", 1);
    answer_questions("sparse", "--device cpu --method square", 1);
    answer_questions("dense", "--device cpu --method step --dtype f32", 1);
}

TEST(questions_match_plain_products_on_cuda)
{
    need_gpu();
    answer_questions("sparse", "--device cuda --method step", 1);
    answer_questions("dense", "--device cuda --method square", 2);
}

TEST(each_question_has_its_shape)
{
    static const char *const cases[][2] = {
        {"3 --from 2", "i8', 'fortran_order': False, 'shape': (1, 4, )"},
        {"3 --from uniform", "f8', 'fortran_order': False, 'shape': (4, )"},
        {"3,4 --from uniform --to 1,2,3", "(2, 3, )"},
        {"3 --times $T/column3", "(4, )"},
        {"1..3 --times $T/right", "(3, 4, 2, )"},
        {"1..3 --diag", "(3, 4, )"},
    };
    write_inputs();
    for (int i = 0; i < LENGTH(cases); i++) {
        char script[256];
        snprintf(script, sizeof script,
                 "$M power $T/sparse %s --device cpu -q -o $T/out.npy && tail -c +11 $T/out.npy",
                 cases[i][0]);
        expect_mention(script, cases[i][1]);
    }
}

TEST(parts_of_a_power_keep_their_labels)
{
    scratch_text("in", "a b 1\na a 3\nb a 2\n");
    expect_output("$M power $T/in 2 --from b --device cpu -q", "\ta\tb\nb\t6\t2\n");
    expect_output("$M power $T/in 2 --diag --device cpu -q", "node\tvalue\na\t11\nb\t2\n");
    expect_output("$M power $T/in 1,2 --diag --normalize --device cpu -q",
                  "\ta\tb\n1\t0.75\t0.0\n2\t0.8125\t0.25\n");
    expect_mention("$M power $T/in 1,2 --diag --device cpu", "K   a  b\n1   3  0\n2  11  2\n");
    expect_mention("$M power examples/six.mtx 2 --from 5 --to 3 --device cpu", "   3\n5  1\n");
    expect_error("$M power $T/in 2 --to c", 3, "there is no node 'c'");
}

TEST(a_stack_gives_its_diagonals_and_named_rows)
{
    const int32_t stack[] = {1, 2, 3, 4, 0, 2, 1, 0};
    scratch_npy("in", "{'descr': '<i4', 'fortran_order': False, 'shape': (2, 2, 2)}", stack,
                sizeof stack);
    expect_output("$M power $T/in 1,2 --diag --device cpu -q", "1\t4\n0\t0\n\n7\t22\n2\t2\n");
    expect_output("$M power $T/in 2 --from 2 --to 2,1 --device cpu -q", "22\t15\n\n2\t0\n");
    expect_error("$M power $T/in 2 --from uniform", 2, "no vectors");
}

TEST(a_result_that_stays_sparse_is_never_made_dense)
{
    scratch_text("in", PATTERN "200000 200000 2\n1 2\n2 3\n");
    expect_output("$M power $T/in 2 --memory 8M -q -o $T/out.mtx && cat $T/out.mtx",
                  "%%MatrixMarket matrix coordinate integer general\n200000 200000 1\n1 3 1\n");
    expect_mention("$M power $T/in 2 --device cpu", "with 1 entry\n  (1, 3)  1\n");
    expect_mention("$M power $T/in 2 --device cpu --explain", "stays sparse");
    expect_error("$M power $T/in 2 --device cpu -o $T/out.csv", 6, "-o FILE.npy");
}

/* Its powers fill up slowly. */
static void write_ring(int size)
{
    CHECK(shell("awk 'BEGIN { for (i = 0; i < %d; i++) print i, (i + 1) %% %d, 1 + i %% 3 \"\\n\" "
                "i, (i + 7) %% %d, 1 }' > $T/ring",
                size, size, size)
              ->status == 0);
}

TEST(sparse_and_dense_routes_write_the_same_file)
{
    write_ring(400);
    expect_mention("$M power $T/ring 5 --device cpu -o $T/kept.mtx", "stays sparse");
    expect_success("$M power $T/ring 5 --device cpu --method step -o $T/dense.mtx && "
                   "cmp $T/kept.mtx $T/dense.mtx");
    expect_output("$M power $T/ring 20 --device cpu -o $T/full.mtx | grep -c stays; "
                  "sed -n 2p $T/full.mtx",
                  "0\n400 400 8400\n");
}

static void stream_in_windows(const char *device)
{
    write_ring(301);
    const Printed *printed = shell("$M power $T/ring 6,3 --device cpu -q -o $T/held.npy && "
                                   "$M power $T/ring 6,3 --device %s --memory 1M --compare "
                                   "-o $T/streamed.npy && cmp $T/held.npy $T/streamed.npy",
                                   device);
    CHECK_THAT(printed->status == 0 && strstr(printed->err, "rows at a time"), "%s", printed->err);
}

TEST(a_result_larger_than_memory_streams_on_cpu)
{
    stream_in_windows("cpu");
    expect_error("$M power $T/ring 6,3 --device cpu --memory 1M -o $T/out.csv", 6, "-o FILE.npy");
    expect_error("$M power $T/ring 6,90 --device cpu --memory 1M -o $T/held.npy", 5, "--dtype");
    expect_output("cmp $T/held.npy $T/streamed.npy && ls -A $T", "held.npy\nring\nstreamed.npy\n");
}

TEST(a_result_larger_than_memory_streams_on_cuda)
{
    need_gpu();
    stream_in_windows("cuda");
}

/* A slow reader of the result makes the work long on any machine. */
TEST(long_work_shows_a_bar_only_on_a_terminal_and_erases_it)
{
    need_program("script");
    write_ring(301);
    const char *job = "$M power $T/ring 3 --device cpu --memory 500K -o $T/pipe.npy";
    const char *reader = "{ head -c 1; sleep 1.1; cat; } < $T/pipe.npy > $T/copy &";
    const Printed *printed = shell("mkfifo $T/pipe.npy; %s script -qec \"%s\" $T/log", reader, job);
    CHECK_THAT(strstr(printed->out, "% after 1") && strstr(printed->out, "\r\033[KA^3 of"), "%s",
               printed->out);
    printed = shell("%s %s", reader, job);
    CHECK(printed->status == 0 && !strchr(printed->err, '\r'));
    printed = shell("script -qec \"$M power $T/ring 3 --device cpu\" $T/log");
    CHECK(printed->status == 0 && !strchr(printed->out, '\033'));
}

TEST(a_list_of_powers_to_one_node_is_one_table)
{
    expect_output("printf 'a b 0.5\\nb b 0.25\\n' | $M power - 1..2 --to b -q",
                  "\ta\tb\n1\t0.5\t0.25\n2\t0.125\t0.0625\n");
}
