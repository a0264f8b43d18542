/* walk --follow: rank, take changes from stdin, and rank again. */
#include <errno.h>
#include <stdlib.h>

#include "cli/walk.h"
#include "io/editor.h"
#include "io/output.h"

/* Whoever sends the changes may be waiting for this answer. */
static bool rank_and_flush(Run *run, Walker *walker, Error *error)
{
    bool ranked = walk_rank(run, walker, error) && output_flush(stdout, "-", error);
    if (ranked)
        run_flush_notes(run);
    return ranked;
}

/* Only a damped walk has one limit from every start, and K steps must count from x_0. */
static void resume_from_last_answer(Run *run, Walker *walker)
{
    if (walker->job.tolerance == 0 || walker->job.damping == 1)
        return;
    vectors_free(&walker->starts);
    walker->starts = run->scores;
    run->scores = (Vectors){};
}

static void note_new_nodes(Run *run, int64_t first)
{
    char room[NUMBER_ROOM];
    int64_t count = run->matrix.rows - first;
    if (count)
        run_note(run, "%s new node%s, from '%.60s' on", with_commas(count).text, plural(count),
                 node_label(&run->matrix.nodes, first, room));
}

static bool rank_again(Run *run, Walker *walker, const Editor *editor, Error *error)
{
    const Matrix *graph = &run->matrix;
    bool grown = graph->entries > walker->job.edges;
    note_new_nodes(run, walker->job.nodes);
    resume_from_last_answer(run, walker);
    run_reset_work(run);
    if (!run->request->json && (!run->request->output || !run->request->quiet))
        putchar('\n');
    return editor_summarise(editor, &run->summary, error) &&
           vectors_lengthen(&walker->restarts, graph->rows, error) &&
           vectors_lengthen(&walker->starts, graph->rows, error) &&
           (!grown || walk_plan(run, walker, error)) && rank_and_flush(run, walker, error);
}

static bool take_change(Editor *editor, Span line, bool *pending, Error *error)
{
    Error problem = {};
    if (editor_apply(editor, line, &problem))
        return *pending = true;
    if (problem.status != MATPOW_BAD_INPUT)
        return fail(error, problem.status, "%s", problem.message);
    print_line("matpow_gpu: ignored ", problem.message);
    return true;
}

static bool follow_lines(Run *run, Walker *walker, Editor *editor, Error *error)
{
    char *line = nullptr;
    size_t room = 0;
    bool going = true, pending = false;
    for (ssize_t size; going && (size = getline(&line, &room, stdin)) >= 0;) {
        editor->line++;
        if (strspn(line, " \t\r\n") < (size_t)size) {
            going = take_change(editor, (Span){line, line + size}, &pending, error);
        } else {
            going = rank_again(run, walker, editor, error);
            pending = false;
        }
    }
    if (going && !feof(stdin))
        going = fail(error, errno == ENOMEM ? MATPOW_NO_RESOURCE : MATPOW_BAD_INPUT,
                     "cannot read stdin: %s", strerror(errno));
    free(line);
    return going && (!pending || rank_again(run, walker, editor, error));
}

bool walk_follow(Run *run, Walker *walker, Error *error)
{
    Editor editor;
    bool done = editor_open(&editor, &run->matrix, &run->request->input, error) &&
                walk_plan(run, walker, error) && rank_and_flush(run, walker, error) &&
                follow_lines(run, walker, &editor, error);
    editor_free(&editor);
    return done;
}
