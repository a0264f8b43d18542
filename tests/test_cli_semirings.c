/* power and closure in other semirings: what absent, 0 and repeated mean on every route. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "support/check.h"
#include "support/command.h"
#include "support/reading.h"

#define MIN_PLUS "--semiring min-plus --device cpu"
#define LENGTHS "%%MatrixMarket matrix coordinate real general\n"

enum { NODES = 6, EDGES = 14 };

typedef struct {
    const char *name;
    double zero, one;
    double (*add)(double, double), (*multiply)(double, double);
    double unit; /* weights are 0 to 4 times this, which keeps every cycle harmless */
} Rules;

static double plus(double a, double b)
{
    return a + b;
}

static double times(double a, double b)
{
    return a * b;
}

static double either(double a, double b)
{
    return a != 0 || b != 0;
}

static double both(double a, double b)
{
    return a != 0 && b != 0;
}

static double add_logarithms(double a, double b)
{
    return log(exp(a) + exp(b));
}

static const Rules semirings[] = {
    {"min-plus", INFINITY, 0, fmin, plus, 1},
    {"max-plus", -INFINITY, 0, fmax, plus, -1},
    {"max-times", 0, 1, fmax, times, 0.25},
    {"max-min", -INFINITY, INFINITY, fmax, fmin, 1},
    {"bool", 0, 1, either, both, -0.5},
    {"'zero=inf; one=0; add=min(a,b); mul=max(a,b)'", INFINITY, 0, fmin, fmax, 1},
    {"log", -INFINITY, 0, add_logarithms, plus, 1},
};

typedef struct {
    double at[NODES][NODES];
} Square;

static Square filled(double diagonal, double elsewhere)
{
    Square square;
    for (int i = 0; i < NODES * NODES; i++)
        square.at[i / NODES][i % NODES] = i / NODES == i % NODES ? diagonal : elsewhere;
    return square;
}

/* A^K or, with `sum`, I + A + ... + A^K. */
static Square raise(const Rules *rules, const Square *a, int k, bool sum)
{
    Square x = filled(rules->one, rules->zero);
    for (int step = 0; step < k; step++) {
        Square next = filled(sum ? rules->one : rules->zero, rules->zero);
        for (int i = 0; i < NODES * NODES; i++)
            for (int via = 0, row = i / NODES, column = i % NODES; via < NODES; via++)
                next.at[row][column] = rules->add(
                    next.at[row][column], rules->multiply(x.at[row][via], a->at[via][column]));
        x = next;
    }
    return x;
}

/* As the files "sparse", which has repeats and stored zeros, and "dense", which has empty cells. */
static Square write_random(const Rules *rules, uint64_t *seed)
{
    Square a = filled(rules->zero, rules->zero);
    FILE *sparse = fopen(scratch_path("sparse"), "w"), *dense = fopen(scratch_path("dense"), "w");
    CHECK(sparse && dense);
    fprintf(sparse, "%s%d %d %d\n", LENGTHS, NODES, NODES, EDGES);
    for (int i = 0; i < EDGES; i++) {
        int from = random_bits(seed) % NODES, to = random_bits(seed) % (NODES - 1);
        double weight = (double)(random_bits(seed) % 5) * rules->unit;
        fprintf(sparse, "%d %d %g\n", from + 1, to + 1, weight);
        a.at[from][to] = rules->add(a.at[from][to], weight);
    }
    for (int i = 0; i < NODES * NODES; i++) {
        double cell = a.at[i / NODES][i % NODES];
        if (cell != rules->zero || i % NODES < 2)
            fprintf(dense, "%.17g", cell);
        fputc((i + 1) % NODES ? ',' : '\n', dense);
    }
    CHECK(fclose(sparse) == 0 && fclose(dense) == 0);
    return a;
}

/* `rows` and `columns` are strings of nodes, and no columns means the diagonal. */
static void expect_part(const char *script, const Square *expected, const char *rows,
                        const char *columns)
{
    const char *out = expect_success(script);
    char *at = (char *)out, *end;
    for (; *rows; rows++)
        for (size_t i = 0; i < (columns ? strlen(columns) : 1); i++, at = end) {
            double want = expected->at[*rows - '1'][(columns ? columns[i] : *rows) - '1'];
            double found = strtod(at, &end);
            CHECK_THAT(end > at && (found == want || fabs(found - want) < 1e-12),
                       "%s\nprinted\n%s\nand not %g in row %c", script, out, want, *rows);
        }
    CHECK(strcmp(at, "\n") == 0);
}

static void answer_questions(const char *device, int stride)
{
    static const char *const parts[][3] = {{"", "123456", "123456"},
                                           {"--from 4,2", "42", "123456"},
                                           {"--to 3", "123456", "3"},
                                           {"--diag", "123456", nullptr},
                                           {"--from 1 --to 5", "1", "5"}};
    static const char *const jobs[][2] = {{"power", "3"}, {"power", "2 --sum"}, {"closure", ""}};
    uint64_t seed = 1;
    for (int trial = 0; trial < LENGTH(semirings) * LENGTH(jobs) * LENGTH(parts); trial += stride) {
        const Rules *rules = &semirings[trial % LENGTH(semirings)];
        const char *const *part = parts[trial % LENGTH(parts)];
        int job = trial % LENGTH(jobs);
        if (job == 2 && rules->add == add_logarithms)
            continue;
        Square a = write_random(rules, &seed);
        Square expected = raise(rules, &a, job == 2 ? NODES : 3 - job, job > 0);
        char script[256];
        snprintf(script, sizeof script, "$M %s $T/%s %s %s --semiring %s --device %s --compare -q",
                 jobs[job][0], random_bits(&seed) % 2 ? "dense" : "sparse", jobs[job][1], part[0],
                 rules->name, device);
        expect_part(script, &expected, part[1], part[2]);
    }
}

TEST(every_semiring_answers_every_question_on_cpu)
{
    answer_questions("cpu", 1);
}

TEST(every_semiring_answers_some_question_on_cuda)
{
    need_gpu();
    answer_questions("cuda", 16);
}

TEST(the_power_0_is_the_semirings_identity)
{
    scratch_text("in", LENGTHS "2 2 1\n1 2 5\n");
    expect_output("$M power $T/in 0 -q " MIN_PLUS, "0\tinf\ninf\t0\n");
    expect_output("$M power $T/in 0 -q --semiring max-min --device cpu", "inf\t-inf\n-inf\tinf\n");
}

TEST(repeats_combine_by_the_semirings_addition)
{
    scratch_text("in", "a b 5\nb a 3\na b 4.5\n");
    expect_output("$M power $T/in 1 -q " MIN_PLUS, "\ta\tb\na\tinf\t4.5\nb\t3\tinf\n");
    expect_output("$M power $T/in 1 -q --undirected " MIN_PLUS, "\ta\tb\na\tinf\t3\nb\t3\tinf\n");
    expect_mention("$M power $T/in 1 -q --undirected --duplicates last " MIN_PLUS, "b\t4.5\tinf\n");
    expect_mention("$M power $T/in 1 " MIN_PLUS, "1 repeat combined");
    expect_output("printf 'a b 1\\na b -1\\nb a 0' | $M power - 1 -q --semiring bool --device cpu",
                  "\ta\tb\na\t0\t1\nb\t0\t0\n");
    scratch_text(
        "in", "%%MatrixMarket matrix coordinate integer symmetric\n2 2 3\n2 1 7\n1 2 6\n1 1 0\n");
    expect_output("$M power $T/in 1 -q " MIN_PLUS, "0\t6\n6\tinf\n");
}

TEST(a_dense_0_needs_explaining_unless_there_are_gaps)
{
    scratch_text("in", "0 2\n0 0\n");
    expect_error("$M power $T/in 1 " MIN_PLUS, 3, "row 2, column 1 may be no edge");
    expect_output("$M power $T/in 1 -q --zeros edge " MIN_PLUS, "0\t2\n0\t0\n");
    expect_output("$M power $T/in 1 -q --zeros absent " MIN_PLUS, "inf\t2\ninf\tinf\n");
    expect_output("$M power $T/in 1 -q --unweighted " MIN_PLUS, "inf\t1\ninf\tinf\n");
    expect_output("$M power $T/in 1 -q --from 2 --zeros edge " MIN_PLUS, "0\t0\n");
    expect_output("printf '0 2\\n3 0' | $M power - 1 -q " MIN_PLUS, "0\t2\n3\t0\n");
    expect_output("printf '1,0\\n,0' | $M power - 1 -q " MIN_PLUS, "1\t0\ninf\t0\n");
    expect_output("printf '1 0\\nInf 0' | $M power - 1 -q --semiring max-plus --device cpu",
                  "1\t0\n-inf\t0\n");
    expect_output("printf ',1,4\\n,,2\\n,,\\n' | $M power - 2 --sum -q " MIN_PLUS,
                  "0\t1\t3\ninf\t0\t2\ninf\tinf\t0\n");
    expect_output("printf ',,\\n1,,\\n4,2,\\n' | $M power - 2 --sum -q " MIN_PLUS,
                  "0\tinf\tinf\n1\t0\tinf\n3\t2\t0\n");
    const float stack[] = {1, 0, 2, 3, 4, 5, 6, 7};
    scratch_npy("in", "{'descr': '<f4', 'fortran_order': False, 'shape': (2, 2, 2)}", stack,
                sizeof stack);
    expect_error("$M power $T/in 1 " MIN_PLUS, 3, "--zeros");
    expect_output("$M power $T/in 1 -q --zeros absent " MIN_PLUS, "1\tinf\n2\t3\n\n4\t5\n6\t7\n");
}

TEST(nodes_that_a_vector_leaves_out_get_the_semirings_zero)
{
    scratch_text("in", "a b 1\nb c 2\nc a 4\n");
    scratch_text("x", "b 10\n");
    expect_output("$M power $T/in 1 -q --from $T/x " MIN_PLUS,
                  "node\tvalue\na\tinf\nb\tinf\nc\t12\n");
    expect_output("$M power $T/in 1 -q --times $T/x " MIN_PLUS,
                  "node\tvalue\na\t11\nb\tinf\nc\tinf\n");
    expect_output("$M power $T/in 1 -q --from uniform " MIN_PLUS,
                  "node\tvalue\na\t4\nb\t1\nc\t2\n");
    expect_mention("printf '0\\ninf\\ninf' | $M power $T/in 2 -q --from - " MIN_PLUS,
                   "b\tinf\nc\t3\n");
    expect_error("printf 'b 1\\nb 2' | $M power $T/in 1 --from - " MIN_PLUS, 3, "b is given twice");
}

TEST(results_read_back_from_every_format)
{
    scratch_text("in", LENGTHS "3 3 2\n1 2 0\n2 3 4.5\n");
    expect_output(
        "for kind in tsv csv npy mtx; do $M power $T/in 2 --sum -q -o $T/out.$kind " MIN_PLUS
        " && $M power $T/out.$kind 1 -q " MIN_PLUS
        " | tr '\\t\\n' ' ;'; echo; done | uniq -c | tr -s ' '",
        " 4 0 0 4.5;inf 0 4.5;inf inf 0;\n");
    expect_output("tail -n +2 $T/out.mtx", "3 3 6\n1 1 0\n1 2 0\n1 3 4.5\n2 2 0\n2 3 4.5\n3 3 0\n");
    expect_mention("$M info $T/out.tsv", "from 4.5 to inf");
    expect_error("$M power $T/out.tsv 2", 3, "--semiring");
}

TEST(truth_is_written_as_truth)
{
    scratch_text("in", "0 -2.5\n1e-300 0\n");
    expect_mention("$M power $T/in 3 --semiring bool --device cpu -o $T/out.npy --json",
                   "\"dtype\": \"f32\"");
    expect_mention("tail -c +11 $T/out.npy | head -c 20", "'|b1'");
    expect_output("tail -c 4 $T/out.npy | od -An -tu1 | tr -s ' '", " 0 1 1 0\n");
}

static void write_ring(int size)
{
    CHECK(shell("awk 'BEGIN { for (i = 0; i < %d; i++) print i, (i + 1) %% %d, i %% 3 }' > $T/ring",
                size, size)
              ->status == 0);
}

TEST(sparse_streamed_and_held_results_are_the_same)
{
    static const char *const jobs[] = {"power $T/ring 5,2 --semiring min-plus",
                                       "power $T/ring 5,2 --semiring bool",
                                       "closure $T/ring --semiring min-plus"};
    write_ring(400);
    for (int i = 0; i < LENGTH(jobs); i++) {
        const Printed *printed =
            shell("$M %s --device cpu -q -o $T/held.npy && $M %s --device cpu "
                  "--memory 1M -o $T/streamed.npy && cmp $T/held.npy $T/streamed.npy",
                  jobs[i], jobs[i]);
        CHECK_THAT(printed->status == 0 && strstr(printed->err, "at a time"), "%s: %s", jobs[i],
                   printed->err);
    }
    expect_mention("$M power $T/ring 1 -o $T/kept.mtx " MIN_PLUS, "stays sparse, with 400 entries");
    expect_success("$M power $T/ring 1 --method step -o $T/dense.mtx " MIN_PLUS
                   " && cmp $T/kept.mtx $T/dense.mtx");
}

TEST(values_and_flags_that_a_semiring_lacks_are_refused)
{
    scratch_text("in", "a b -1\n");
    expect_error("$M power $T/in 2 --normalize " MIN_PLUS, 2, "--normalize");
    expect_error("$M power $T/in 2 --semiring max-times --device cpu", 3, "-1");
    expect_error("$M power $T/in 2 --semiring plus-min", 2, "plus-min");
    expect_error("echo a b nan | $M power - 2 --format edges " MIN_PLUS, 3, "nan");
}

TEST(integer_weights_are_never_rounded)
{
    scratch_text("in", "a a 3\na b 1\nb b 0\n");
    expect_output("$M power $T/in 1e18 --from a --to b -q " MIN_PLUS " | cut -f2", "b\n1\n");
    expect_error("$M power $T/in 1e18+1 " MIN_PLUS, 5, "reaches 2^53");
    expect_error("$M power $T/in 40 --semiring max-times --device cpu", 5, "--dtype f64");
    expect_mention("$M power $T/in 1e18+1 --dtype f64 " MIN_PLUS, "A^(1e18+1) of");
    expect_error("printf '3 inf\\n1 0' | $M power - 1e18 " MIN_PLUS, 5, "2^53");
    scratch_text("in", "a b 9007199254740993\nb c -9007199254740992\n");
    expect_error("$M power $T/in 2 " MIN_PLUS, 5, "may reach 2^53");
    expect_success("seq 400 | sed 's/.*/& & 3/' > $T/loops");
    expect_error("$M power $T/loops 1e18 -o $T/out.mtx " MIN_PLUS, 5, "2^53");
    expect_error("$M power $T/loops 1e18 --memory 1M -o $T/out.npy " MIN_PLUS, 6,
                 "too large to square");
    expect_error("$M power $T/loops 40 --memory 1M -o $T/out.npy --semiring max-times --device cpu",
                 5, "2^53");
}

TEST(counts_become_probabilities_for_the_likeliest_path)
{
    expect_mention("printf 'a b 3\\na c 1\\nb c 1\\nb a 1' | $M closure - --semiring max-times "
                   "--normalize --from a --to c --json --device cpu",
                   "\"value\": 0.375, \"path\": [\"a\", \"b\", \"c\"]");
}
