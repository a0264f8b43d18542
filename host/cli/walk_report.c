/* What a person reads after a walk. */
#include <math.h>

#include "cli/style.h"
#include "cli/walk.h"

static bool is_chain(const Run *run, const matpow_walk_job *job)
{
    return job->damping == 1 && run->request->damping == UNSET;
}

static void print_title(const Run *run, const matpow_walk_job *job, FILE *report)
{
    const Request *request = run->request;
    fputs(is_chain(run, job)  ? "Markov chain in "
          : job->damping == 1 ? "Random walk on "
                              : "PageRank of ",
          report);
    print_plain(report, run->matrix.name);
    if (request->exponent_count)
        fprintf(report, " after %s step%s", request->exponent_text, plural(job->steps));
    else
        fprintf(report, " to a tolerance of %g", job->tolerance);
    if (is_chain(run, job))
        fputs(", walked as it stands (for PageRank, say --damping 0.85)", report);
    else
        fprintf(report, ", damping %.15g", job->damping);
    print_clause(report, ", from ", request->start);
    print_clause(report, ", restarting at ", request->restart);
    fputc('\n', report);
}

static void print_graph(const Run *run, FILE *report)
{
    const Matrix *matrix = &run->matrix;
    fprintf(report, "%s node%s, %s %sdirected edge%s, %sweighted", with_commas(matrix->rows).text,
            plural(matrix->rows), with_commas(matrix->edges).text,
            matrix->symmetry == GENERAL ? "" : "un", plural(matrix->edges),
            run->summary.fractional || run->summary.weights.most > 1 ? "" : "un");
    if (run->summary.dangling)
        fprintf(report, ", %s with no way out", with_commas(run->summary.dangling).text);
    fputc('\n', report);
}

void report_walk_heading(const Run *run, const matpow_walk_job *job, FILE *report)
{
    print_title(run, job, report);
    print_graph(run, report);
}

static void print_bar(double share, FILE *report)
{
    enum { COLUMNS = 20 };
    static const char *const eighths[] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉", "█"};
    int length = (int)lround(share * COLUMNS * 8);
    fputs(length > 0 ? "  " : "", report);
    fputs(style_code(report, ACCENT), report);
    for (; length > 0; length -= 8)
        fputs(eighths[smaller(length, 8)], report);
    fputs(style_code(report, PLAIN), report);
}

static void print_ranks(const Run *run, const Rank *ranks, FILE *report)
{
    enum { WIDEST_LABEL = 40, MOST_DECIMALS = 12 };
    char room[NUMBER_ROOM];
    int label_width = strlen("node"), rank_width = larger(4, print_integer(room, run->top) - room);
    for (int64_t i = 0; i < run->top; i++) {
        int width = print_plain(nullptr, node_label(&run->matrix.nodes, ranks[i].node, room));
        label_width = larger(label_width, smaller(width, WIDEST_LABEL));
    }
    double best = ranks[0].score;
    int decimals = 6; /* or more, to give the best score five digits */
    while (decimals < MOST_DECIMALS && best * pow(10, decimals) < 1e4)
        decimals++;
    fprintf(report, "%s%*s  %*s  %*s%s\n", style_code(report, BOLD), rank_width, "rank",
            label_width, "node", decimals + 2, "score", style_code(report, PLAIN));
    for (int64_t i = 0; i < run->top; i++) {
        fprintf(report, "%*ld  ", rank_width, i + 1);
        print_aligned(report, node_label(&run->matrix.nodes, ranks[i].node, room), label_width);
        fprintf(report, "  %.*f", decimals, ranks[i].score);
        print_bar(ranks[i].score / best, report);
        fputc('\n', report);
    }
}

/* With -q the ranks are the result, so none is left out. */
static void print_queries(const Run *run, FILE *report)
{
    enum { MOST_SHOWN = 8 };
    int64_t queries = run->scores.count;
    int64_t shown = run->request->quiet ? queries : smaller(queries, MOST_SHOWN);
    for (int64_t query = 0; query < shown; query++) {
        if (run->scores.batched)
            fprintf(report, "Query %ld of %ld\n", query + 1, queries);
        print_ranks(run, run->ranks + query * run->top, report);
        fputs(run->request->quiet ? "" : "\n", report);
    }
    if (shown < queries)
        fputs("That is a part of it; -o FILE writes it all.\n", report);
}

static void print_accuracy(const matpow_walk_result *walk, FILE *report)
{
    constexpr double saturated = 1e-3;
    if (walk->saturation <= saturated)
        fprintf(report, "Saturated: every start is within %.1e of this. ", walk->saturation);
    else if (!isnan(walk->saturation))
        fprintf(report, "Not saturated: some start is still %.2g away from this. ",
                walk->saturation);
    if (isnan(walk->error_bound))
        fprintf(report, "One more step changes it by %.1e.\n", walk->residual);
    else
        fprintf(report, "Error bound %.1e.\n", walk->error_bound);
}

void report_walk(const Run *run, const matpow_walk_job *job, FILE *report)
{
    const Request *request = run->request;
    if (!request->quiet) {
        report_walk_heading(run, job, report);
        run_print_reading(run, report);
    }
    if (run->top && !request->stdout_taken)
        print_queries(run, report);
    if (request->quiet)
        return;
    print_accuracy(&run->walk, report);
    run_print_costs(run, report);
    if (request->command == SHORT_FORM && !request->follow) {
        fprintf(report, "For the plain power A^%s: matpow_gpu power ", request->exponent_text);
        print_plain(report, request->file);
        fprintf(report, " %s\n", request->exponent_text);
    }
}
