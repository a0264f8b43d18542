/* The lines of walk --follow. The first byte chooses the options and the graph. */
#include "fuzz/properties.h"
#include "io/editor.h"
#include "io/scanner.h"

static double total_weight(const Matrix *graph)
{
    double total = 0;
    for (int64_t i = 0; i < graph->entries; i++)
        total += graph->values[i];
    return total;
}

static void apply_line(Editor *editor, Span line)
{
    Error error = {};
    Matrix before = *editor->graph;
    double weight = total_weight(&before);
    editor->line++;
    if (!editor_apply(editor, line, &error))
        REQUIRE(error.status == MATPOW_BAD_INPUT && editor->graph->rows == before.rows &&
                editor->graph->entries == before.entries && total_weight(editor->graph) == weight);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size == 0)
        return -1;
    const char *text = data[0] % 2 ? "a b\nb c\nb c\nc a\n" : "1 2 .5\n2 4 1\n2 4 1\n4 1 1\n";
    ReadOptions options = {FOR_WALK, .undirected = data[0] & 2, .transpose = data[0] & 4};
    Matrix graph;
    Editor editor;
    Error error = {};
    REQUIRE(matrix_parse("graph", copy_bytes(text, strlen(text)), &options, &graph, &error) &&
            editor_open(&editor, &graph, &options, &error));
    Scanner scanner = scanner_of((Span){(const char *)data + 1, (const char *)data + size}, ' ');
    for (Span line; scan_line(&scanner, &line);)
        apply_line(&editor, line);
    editor_free(&editor);
    graph.integers = false;
    require_sound(true, &graph, options, &error);
    return 0;
}
