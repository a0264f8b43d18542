/* The path behind one entry of a result. */
#include "cli/power.h"

static bool is_one_node(const Vectors *side)
{
    return side->listed && side->count == 1;
}

/* The entry itself stands even where its path is too long to hold. */
bool power_find_path(Run *run, const matpow_sparse_job *job, const Question *question, Error *error)
{
    const Request *request = run->request;
    if (!run->semiring.paths || question->stacked || job->power.exponent_count > 1 ||
        !is_one_node(&question->left) || !is_one_node(&question->right) ||
        (request->quiet && !request->json))
        return true;
    Error problem = {};
    run->has_path = matpow_find_path(job, run->matrix.values, *question->left.listed,
                                     *question->right.listed, &run->path, &problem);
    if (problem.status == MATPOW_FAILED)
        return pass_on(&problem, error);
    if (problem.status)
        run_note(run, "the path is not shown: %s", problem.message);
    return true;
}

void report_path(const Run *run, FILE *report)
{
    enum { MOST_NODES_SHOWN = 1000 };
    char room[NUMBER_ROOM];
    int64_t count = run->path.count;
    if (!count) {
        fputs("There is no such path.\n", report);
        return;
    }
    fprintf(report, "A path of %s edge%s:", with_commas(count - 1).text, plural(count - 1));
    for (int64_t i = 0; i < smaller(count, MOST_NODES_SHOWN); i++)
        print_clause(report, i ? " -> " : " ",
                     node_label(&run->matrix.nodes, run->path.nodes[i], room));
    fputs(count > MOST_NODES_SHOWN ? " -> ...; --json has the rest\n" : "\n", report);
}
