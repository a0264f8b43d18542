/* info: the machine, or how a file is read. */
#include <stdlib.h>

#include "cli/run.h"

static void print_range(const char *title, Range range, FILE *text)
{
    if (range.least == range.most)
        fprintf(text, "%-11sall %.6g\n", title, range.least);
    else
        fprintf(text, "%-11sfrom %.6g to %.6g\n", title, range.least, range.most);
}

static void print_nodes(const Nodes *nodes, FILE *text)
{
    char room[NUMBER_ROOM];
    fprintf(text, "nodes      %s, from ", with_commas(nodes->count).text);
    print_plain(text, node_label(nodes, 0, room));
    fputs(" to ", text);
    print_plain(text, node_label(nodes, nodes->count - 1, room));
    fputc('\n', text);
}

static void print_edges(const Run *run, FILE *text)
{
    static const char *const directions[] = {"directed", "undirected", "skew-symmetric",
                                             "Hermitian"};
    const Matrix *matrix = &run->matrix;
    int64_t entries = run->summary.entries, edges = matrix->dense.data ? entries : matrix->edges;
    if (matrix->stacked)
        fprintf(text, "matrices   %s\n", with_commas(matrix_count(matrix)).text);
    fprintf(text, "edges      %s", with_commas(edges).text);
    if (edges != entries)
        fprintf(text, ", or %s entries with both directions", with_commas(entries).text);
    fprintf(text, "\ndirection  %s\n", directions[matrix->symmetry]);
    if (entries && (matrix->values || matrix->dense.data))
        print_range(has_two_parts(matrix->type) ? "weights    complex, in size "
                    : matrix->integers          ? "weights    integers, "
                                                : "weights",
                    run->summary.weights, text);
    else
        fputs("weights    none\n", text);
    fprintf(text, "repeats    %s\n", with_commas(matrix->repeats).text);
    fprintf(text, "loops      %s\n", with_commas(run->summary.loops).text);
    fprintf(text, "dangling   %s\n", with_commas(run->summary.dangling).text);
}

static char *describe_file(Run *run, Error *error)
{
    if (!run_read(run, error))
        return nullptr;
    char *lines = nullptr;
    size_t size;
    FILE *text = open_memstream(&lines, &size);
    if (text) {
        fputs("format     ", text);
        print_plain(text, run->matrix.reading);
        fputc('\n', text);
        print_nodes(&run->matrix.nodes, text);
        print_edges(run, text);
        if (!has_two_parts(run->matrix.type))
            print_range("row sums", run->summary.sums, text);
    }
    bool whole = text && !ferror(text);
    if ((text && fclose(text) != 0) || !whole || !lines) {
        free(lines);
        (void)out_of_memory(error);
        return nullptr;
    }
    return lines;
}

bool command_info(Run *run, Error *error)
{
    char *text = run->request->file ? describe_file(run, error) : matpow_describe_machine(error);
    bool described = text;
    if (described)
        run_print_text(run, text);
    free(text);
    return described;
}
