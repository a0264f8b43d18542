/* Each rank reads a part of the file, and together they make the checks that need all of it. */
#include <stdlib.h>

#include "io/allocate.h"
#include "io/reader.h"
#include "mpi/graph.h"

bool team_read_whole(Team *team, Error *error)
{
    matrix_free(&team->run.matrix);
    team->run.note_count = 0;
    return team_agrees(team, run_read(&team->run, error), error);
}

/* Each id becomes its position among those that any rank has seen. */
static bool number_nodes(Team *team, int64_t range, Error *error)
{
    Matrix *matrix = &team->run.matrix;
    Nodes *nodes = &matrix->nodes;
    *nodes = (Nodes){.ids = io_allocate(range, sizeof *nodes->ids, error), .labelled = true};
    int32_t *positions = io_allocate(range, sizeof *positions, error);
    bool ready = team_agrees(team, nodes->ids && positions, error);
    if (ready) {
        for (int64_t i = 0; i < matrix->entries; i++)
            positions[matrix->from[i]] = positions[matrix->to[i]] = true;
        ranks_combine(positions, range, MPI_INT32_T, MPI_MAX);
        for (int64_t id = 0; id < range; id++)
            if (positions[id])
                nodes->ids[positions[id] = nodes->count++] = id;
        for (int64_t i = 0; i < matrix->entries; i++) {
            matrix->from[i] = positions[matrix->from[i]];
            matrix->to[i] = positions[matrix->to[i]];
        }
        matrix->rows = matrix->columns = nodes->count;
    }
    free(positions);
    return ready;
}

/* What is too small or too odd to be read in parts is left to the ordinary reader, which also has
 * the words for what is wrong with it. */
static bool join_parts(Team *team, Graph *graph, const Portion *portion, Error *error)
{
    Matrix *matrix = &team->run.matrix;
    Reader reader = {.matrix = matrix, .error = error};
    int64_t entries = ranks_sum(matrix->entries);
    int64_t range = 1 + (int64_t)ranks_most(portion->raw_ids ? largest_id(matrix) : 0);
    if (portion->declared != UNDECLARED && !check_entry_count(&reader, portion->declared, entries))
        return false;
    if (entries < portion->promised)
        return check_entry_count(&reader, portion->promised, entries);
    if (!entries || matrix->rows != matrix->columns || range > 4 * entries + (1 << 16))
        return team_read_whole(team, error);
    if (portion->raw_ids && !number_nodes(team, range, error))
        return false;
    matrix->nodes.count = matrix->rows;
    matrix->integers = !ranks_any(!matrix->integers);
    return graph->in_parts = true;
}

bool graph_read(Team *team, Graph *graph, Error *error)
{
    Run *run = &team->run;
    Portion portion = {team->ranks.own, team->ranks.count};
    if (team->request.input.nodes || !run_choose_numbers(run, error))
        return team_read_whole(team, error);
    ReadOptions options = run->input;
    options.portion = &portion;
    double start = seconds_now();
    Error problem = {};
    bool read = matrix_read(team->request.file, &options, &run->matrix, &problem);
    if (ranks_any(portion.unusual || (portion.taken && run->matrix.dense.data)))
        return team_read_whole(team, error);
    *error = problem;
    if (!team_agrees(team, read, error))
        return false;
    bool done = portion.taken ? join_parts(team, graph, &portion, error)
                              : matrix_summarise(&run->matrix, false, &run->summary, error);
    if (!portion.taken)
        run_note_reading(run);
    run->read_seconds = seconds_now() - start;
    return team_agrees(team, done, error);
}
