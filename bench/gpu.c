/* Times each GPU workload beside its baseline, and prints a Markdown table.
 *
 *     gpu [--small] [--tune] [--every-kernel] [WORD...]
 *
 * --small shrinks everything, to rehearse in the simulator. --tune adds each row's fastest kernel.
 * --every-kernel runs each family once in place of the table, for a sanitizer or a profiler.
 * Words keep only the rows whose names contain one of them. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/integers.h"
#include "gpu.h"
#include "matrices.h"
#include "sparse_baseline.h"

enum { F64 = 1, F32 = 2, BOTH = 3, MOST_SIZES = 16 };

typedef struct {
    const char *name;
    bool stack;
    Structure structure;
    int types;
    double target; /* times the baseline's speed */
    int sizes[MOST_SIZES];
} Group;

static const Group groups[] = {
    {"stack", true, ORTHOGONAL, BOTH, 8, {2, 3, 4, 6, 8, 9, 13, 16}},
    {"stack", true, ORTHOGONAL, BOTH, 4, {32}},
    {"stack", true, ORTHOGONAL, BOTH, 2, {50, 64}},
    {"stack", true, ORTHOGONAL, BOTH, 1, {100}},
    {"one", false, ORTHOGONAL, BOTH, 2, {6, 16, 32, 64}},
    {"one", false, ORTHOGONAL, BOTH, 1, {100, 128, 256, 500, 1000, 1024}},
    {"one", false, ORTHOGONAL, F32, 2.2, {2048, 3001, 4096, 8192}},
    {"one", false, ORTHOGONAL, F64, 0.95, {2048, 3001, 4096, 8192}},
    {"symmetric", false, SYMMETRIC, F64, 1.8, {2048, 4096, 8192}},
    {"settling early", false, STOCHASTIC, F64, 1, {4096}},
};

/* R-MAT, or with no edges given a grid. A whole power has a second target, against cuBLAS. */
typedef struct {
    int scale;
    int64_t edges;
    double target, dense_target;
} Graph;

static const Graph graphs[] = {{13, 100000, 3},    {12, 0, 2, 3},    {12, 65536, 2, 3},
                               {13, 100000, 2, 3}, {16, 1000000, 3}, {20, 16000000, 2},
                               {23, 100000000, 2}};

bool is_wanted(const Bench *bench, const char *name)
{
    for (char **word = bench->words; *word; word++)
        if (strstr(name, *word))
            return true;
    return !bench->words[0];
}

void print_row(Bench *bench, const Row *row, bool done, bool roofline_counts, const Error *error)
{
    double ratio = row->baseline / row->seconds, share = row->floor / row->seconds;
    bool met = ratio >= row->target || (roofline_counts && share >= 0.7);
    bench->failures += !done;
    if (done)
        printf("| %s | %s | %.1f | %.1f | %.2f | %g%s | %.0f%% | %.2f |%s\n", row->name,
               row->kernel, 1e6 * row->seconds, 1e6 * row->baseline, ratio, row->target,
               met ? "" : " (missed)", 100 * share, row->predicted / row->seconds, row->winner);
    else
        printf("| %s | FAILED: %s |\n", row->name, error->message);
    fflush(stdout);
}

void take_figures(Row *row, const matpow_plan *plan)
{
    snprintf(row->kernel, sizeof row->kernel, "%s", plan->report.choice);
    row->seconds = plan->report.seconds.compute;
    row->predicted = plan->report.seconds.predicted;
    row->floor = plan->program->floor_seconds;
}

static bool agrees(const matpow_comparison *comparison, Error *error)
{
    return comparison->agrees || fail(error, MATPOW_FAILED, "off by %.2g", comparison->max_error);
}

bool find_winner(const Bench *bench, matpow_power_job job, Row *row, Error *error)
{
    job.strategy = (matpow_strategy){.tune = true, .explain_only = true};
    matpow_plan *plan = matpow_plan_power(bench->context, &job, error);
    if (plan) {
        snprintf(row->winner, sizeof row->winner, " %s |", plan->report.choice);
        fprintf(stderr, "%s: %s\n", row->name, plan->report.notes[0]);
    }
    matpow_free(plan);
    return plan;
}

static bool time_power(const Bench *bench, const matpow_power_job *job, Structure structure,
                       Row *row, Error *error)
{
    void *input = timing_stack(job->size, job->count, job->type, structure);
    void *output = malloc(job->count * job->size * job->size * type_facts(job->type)->bytes);
    matpow_plan *plan = output ? matpow_plan_power(bench->context, job, error) : nullptr;
    matpow_comparison comparison = {};
    bool done =
        plan && matpow_run_power(plan, input, output, error) &&
        matpow_compare_power(plan, input, output, &comparison, error) &&
        agrees(&comparison, error) &&
        (strcmp(comparison.baseline, "cublas") == 0 || fail(error, MATPOW_FAILED, "no cuBLAS"));
    if (done)
        take_figures(row, plan);
    row->baseline = comparison.seconds;
    matpow_free(plan);
    free(input);
    free(output);
    return done;
}

/* A stack is 256 MiB, five times an H100's L2. */
static void bench_power(Bench *bench, const Group *group, int64_t size, matpow_type type)
{
    Row row = {.target = group->target};
    snprintf(row.name, sizeof row.name, "%s, %s, n = %lld", group->name, type_facts(type)->name,
             (long long)size);
    if (!is_wanted(bench, row.name))
        return;
    size = bench->small && size > 64 ? 64 + size % 7 : size;
    int64_t count = !group->stack  ? 1
                    : bench->small ? 5
                                   : (256 << 20) / (size * size * type_facts(type)->bytes);
    const Target *target = &bench->context->device->target;
    double rate =
        fmax(plain_rate(target, type), tensor_rate(target)) * target->processors * target->clock;
    double seconds = 7.0 * size * size * size * count / rate;
    if (seconds > 0.5 && !bench->small) {
        printf("| %s | skipped: too slow on this card |\n", row.name);
        return;
    }
    int repeat = bench->small ? 1 : group->stack ? 5 : (int)fmin(201, 3 + 0.1 / seconds);
    matpow_power_job job = {size, count, (uint64_t[]){50}, 1, type, .strategy.repeat = repeat};
    Error error = {};
    bool done = time_power(bench, &job, group->structure, &row, &error);
    if (done && bench->tune && (bench->small || seconds < 0.03) && group->structure == ORTHOGONAL)
        done = find_winner(bench, job, &row, &error);
    print_row(bench, &row, done, group->stack, &error);
}

/* The simulator has no cuSPARSE, so a rehearsal leaves the comparison's baseline in its place. */
static bool time_walk(Bench *bench, const matpow_walk_job *job, double dense_target, Row *row,
                      Error *error)
{
    matpow_walk_result result = {malloc(job->nodes * sizeof(double))};
    matpow_plan *plan = result.scores ? matpow_plan_walk(bench->context, job, error) : nullptr;
    matpow_comparison comparison = {};
    bool done =
        plan && matpow_run_walk(plan, nullptr, &result, error) &&
        (result.error_bound < 1e-2 || fail(error, MATPOW_FAILED, "the walk does not converge"));
    if (done && job->edges <= 1000000)
        done = matpow_compare_walk(plan, nullptr, &result, &comparison, error) &&
               agrees(&comparison, error);
    row->baseline = comparison.seconds;
    if (done)
        take_figures(row, plan);
    if (done && job->whole) {
        Row dense = *row;
        dense.target = dense_target;
        snprintf(dense.name, sizeof dense.name, "%.80s, beside cuBLAS", row->name);
        print_row(bench, &dense, true, false, error);
    }
    Error missing = {};
    if (done && !bench->small &&
        !time_cusparse(plan, job->strategy.repeat, &row->baseline, &missing)) {
        fprintf(stderr, "%s\n", missing.message);
        row->baseline = NAN;
    }
    matpow_free(plan);
    free(result.scores);
    return done;
}

static void bench_walk(Bench *bench, Graph graph)
{
    Row row = {.target = graph.target};
    bool whole = graph.dense_target > 0;
    int length =
        snprintf(row.name, sizeof row.name, "%s, %s, 2^%d nodes", whole ? "whole walk" : "walk",
                 graph.edges ? "R-MAT" : "grid", graph.scale);
    if (graph.edges)
        snprintf(row.name + length, sizeof row.name - length, ", %.2g edges", (double)graph.edges);
    if (!is_wanted(bench, row.name))
        return;
    if (bench->small)
        graph.scale = whole ? 6 : 10, graph.edges = smaller(graph.edges, 12 << graph.scale);
    int64_t nodes = (int64_t)1 << graph.scale, room = larger(graph.edges, 4 * nodes);
    int32_t *ends = malloc((2 * room + 1) * sizeof *ends);
    if (!ends)
        abort();
    if (graph.edges)
        rmat_edges(graph.scale, graph.edges, ends, ends + room);
    else
        graph.edges = grid_edges(1 << graph.scale / 2, ends, ends + room);
    matpow_walk_job job = {nodes,
                           graph.edges,
                           ends,
                           ends + room,
                           .damping = 0.85,
                           .steps = 50,
                           .whole = whole,
                           .strategy = {.kernel = !whole         ? "step"
                                                  : bench->small ? "panel"
                                                                 : nullptr,
                                        .repeat = bench->small ? 1 : 7}};
    Error error = {};
    print_row(bench, &row, time_walk(bench, &job, graph.dense_target, &row, &error), false, &error);
    free(ends);
}

/* At the first of these sizes that the family takes, with rescaling and with ragged edges. */
static void run_family(Bench *bench, const Family *family, Type type)
{
    const int sizes[] = {37, 3, 259};
    for (int i = 0; i < LENGTH(sizes); i++) {
        matpow_power_job job = {
            sizes[i], sizes[i] < 256 ? 5 : 1,         (uint64_t[]){sizes[i] < 256 ? 65 : 3}, 1,
            type,     .strategy.kernel = family->name};
        Row row = {};
        snprintf(row.name, sizeof row.name, "%s, n = %d", family->name, sizes[i]);
        Error error = {};
        bool done = time_power(bench, &job, ORTHOGONAL, &row, &error);
        if (error.status != MATPOW_USAGE) {
            print_row(bench, &row, done, false, &error);
            return;
        }
    }
}

static void run_every_kernel(Bench *bench)
{
    for (const Family *const *family = families; *family; family++)
        for (Type type = MATPOW_F64; type <= MATPOW_F32 && (*family)->gpu; type++)
            run_family(bench, *family, type);
    bench_walk(bench, graphs[0]);
    bench_walk(bench, graphs[1]);
    bench_semirings(bench);
}

/* A rehearsal takes the first row of each group. */
static void bench_all(Bench *bench)
{
    for (const Group *group = groups; group < groups + LENGTH(groups); group++)
        for (matpow_type type = MATPOW_F64; type <= MATPOW_F32; type++)
            for (int i = 0; group->sizes[i] && group->types >> type & 1 && !(bench->small && i);
                 i++)
                bench_power(bench, group, group->sizes[i], type);
    for (int i = 0; i < (bench->small ? 2 : LENGTH(graphs)); i++)
        bench_walk(bench, graphs[i]);
    bench_semirings(bench);
}

int main(int argc, char **argv)
{
    Bench bench = {.words = argv + (argc > 0)};
    for (; *bench.words && **bench.words == '-'; bench.words++) {
        bench.small |= strcmp(*bench.words, "--small") == 0;
        bench.tune |= strcmp(*bench.words, "--tune") == 0;
        bench.every_kernel |= strcmp(*bench.words, "--every-kernel") == 0;
    }
    Error error = {};
    bench.context = matpow_open(&(matpow_options){"cuda"}, &error);
    if (!bench.context) {
        fprintf(stderr, "%s\n", error.message);
        return EXIT_FAILURE;
    }
    printf("%s; %s%s\n\n", bench.context->about.name, bench.context->device->compiler,
           bench.small ? "; a rehearsal at small sizes, whose times mean nothing" : "");
    printf("| Workload, K = 50 | Kernel | Ours, us | Baseline, us | Ratio | Target | Of roofline | "
           "Model |%s\n"
           "|---|---|--:|--:|--:|--:|--:|--:|%s\n",
           bench.tune ? " Tuned |" : "", bench.tune ? "---|" : "");
    (bench.every_kernel ? run_every_kernel : bench_all)(&bench);
    matpow_close(bench.context);
    return bench.failures > 0;
}
