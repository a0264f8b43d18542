/* Changing a graph in place. A hash table finds an edge's entry. */
#include "io/editor.h"

#include <stdlib.h>

#include "io/allocate.h"
#include "io/reader.h"

/* The slot that has the edge or is free for it. */
static int64_t *slot_of(const Editor *editor, int32_t from, int32_t to)
{
    const Matrix *graph = editor->graph;
    uint64_t hash = ((uint64_t)from << 32 | (uint32_t)to) * 0x9e3779b97f4a7c15;
    for (uint64_t place = hash ^ hash >> 32;; place++) {
        int64_t *slot = &editor->slots[place & (editor->slot_count - 1)];
        if (!*slot || (graph->from[*slot - 1] == from && graph->to[*slot - 1] == to))
            return slot;
    }
}

static void fill_slots(const Editor *editor)
{
    Matrix *graph = editor->graph;
    for (int64_t entry = 0; entry < graph->entries; entry++) {
        int64_t *slot = slot_of(editor, graph->from[entry], graph->to[entry]);
        if (*slot) {
            graph->values[*slot - 1] += graph->values[entry];
            graph->values[entry] = 0;
        } else {
            *slot = entry + 1;
        }
    }
}

/* Keeps room for one more entry, so that the arrays move only when an entry has just been added.
 * They hold half as many entries as there are slots. */
static bool make_room(Editor *editor, Error *error)
{
    Matrix *graph = editor->graph;
    if (2 * graph->entries < editor->slot_count)
        return true;
    int64_t count = 64;
    while (count <= 2 * graph->entries)
        count *= 2;
    free(editor->slots);
    editor->slots = io_allocate(count, sizeof *editor->slots, error);
    if (!editor->slots || !matrix_reserve(graph, count / 2, true, error))
        return false;
    editor->slot_count = count;
    fill_slots(editor);
    return true;
}

bool editor_open(Editor *editor, Matrix *graph, const ReadOptions *options, Error *error)
{
    *editor = (Editor){graph, options, .numbered = !graph->nodes.names};
    return matrix_weigh(graph, error) && make_room(editor, error);
}

static bool set_weight(Editor *editor, int32_t from, int32_t to, double weight, Error *error)
{
    Matrix *graph = editor->graph;
    int64_t *slot = slot_of(editor, from, to);
    if (!*slot && weight != 0) {
        graph->from[graph->entries] = from;
        graph->to[graph->entries] = to;
        *slot = ++graph->entries;
    }
    if (*slot)
        graph->values[*slot - 1] = weight;
    return make_room(editor, error);
}

/* ---- A line ---- */

typedef struct {
    Span name;
    char room[LONGEST_NAME];
    int64_t node; /* or -1, if it is new */
} End;

static bool is_plain_id(Span id)
{
    return number_count(id) >= 0 && (*id.at != '0' || span_size(id) == 1);
}

static bool read_end(const Editor *editor, const Reader *reader, Span field, double weight,
                     End *end)
{
    const Nodes *nodes = &editor->graph->nodes;
    end->name = field;
    if (!read_name(reader, &end->name, end->room))
        return false;
    if (editor->numbered && is_number(field) && !is_plain_id(field))
        return fail_expecting(reader, "a node", field);
    end->node = node_find(nodes, end->name);
    if (end->node >= 0 && nodes->names && !span_starts(end->name, nodes->names[end->node]))
        end->node = -1; /* another letter case is another node */
    return end->node >= 0 || weight != 0 ||
           fail_at(reader, field.at, "there is no node '%.*s'", SHOWN(field));
}

static bool add_if_new(Matrix *graph, End *end, Error *error)
{
    if (end->node < 0 && nodes_spell_out(&graph->nodes, error))
        end->node = node_add(&graph->nodes, end->name, error);
    graph->rows = graph->columns = graph->nodes.count;
    return end->node >= 0;
}

static bool apply_record(Editor *editor, Reader *reader, const Record *record)
{
    Error *error = reader->error;
    End ends[2];
    Value value;
    if (record->width != 3)
        return fail_at(reader, record->start.at,
                       "expected two nodes and a weight, found %ld field%s", record->width,
                       record->width == 1 ? "" : "s");
    if (!read_value(reader, record->fields[2], "a finite weight", &value))
        return false;
    double weight = (double)value.real;
    if (!read_end(editor, reader, record->fields[0], weight, &ends[0]) ||
        !read_end(editor, reader, record->fields[1], weight, &ends[1]) ||
        !add_if_new(editor->graph, &ends[0], error) || !add_if_new(editor->graph, &ends[1], error))
        return false;
    bool transpose = editor->options->transpose;
    int32_t from = ends[transpose].node, to = ends[!transpose].node;
    weight = editor->options->unweighted ? weight != 0 : weight;
    return set_weight(editor, from, to, weight, error) &&
           (editor->graph->symmetry == GENERAL || set_weight(editor, to, from, weight, error));
}

bool editor_apply(Editor *editor, Span line, Error *error)
{
    Reader reader = {editor->options, &(Matrix){.name = input_name("-")}, error,
                     .bytes = {(char *)line.at, span_size(line)}, .lines_before = editor->line - 1};
    Record record;
    if (!begin_text(&reader))
        return false;
    reader.scanner.hashtags = true;
    reader.scanner.separator = guess_separator(reader.scanner);
    while (scan_record(&reader.scanner, &record))
        if (!(is_hashtag(&record) ? check_hashtag(&reader, &record)
                                  : apply_record(editor, &reader, &record)))
            return false;
    return true;
}

bool editor_summarise(const Editor *editor, Summary *summary, Error *error)
{
    Matrix *graph = editor->graph;
    if (!matrix_summarise(graph, false, summary, error))
        return false;
    summary->entries = graph->edges = graph->repeats = 0;
    for (int64_t i = 0; i < graph->entries; i++) {
        bool present = graph->values[i] != 0;
        summary->entries += present;
        graph->edges += present && (graph->symmetry == GENERAL || graph->from[i] >= graph->to[i]);
    }
    return true;
}

void editor_free(Editor *editor)
{
    free(editor->slots);
}
