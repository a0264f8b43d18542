/* Delimited text that reads without a fault and may still mean something else. What is likely to
 * is refused, and the rest gets a caution. --format edges takes a list as it stands. */
#include "io/reader.h"

static bool is_taken_as_it_stands(const Reader *reader)
{
    return reader->options->format == FORMAT_EDGES;
}

bool check_not_foreign(const Reader *reader)
{
    static const char *const kinds[][2] = {
        {"<!DOCTYPE", "a web page"},
        {"<!doctype", "a web page"},
        {"<html", "a web page"},
        {"<?xml", "XML"},
        {"{\"", "JSON"},
        {"[{", "JSON"},
        {"*Vertices", "a Pajek file"},
        {"version https://git-lfs", "a Git LFS pointer"},
    };
    Scanner top = reader->scanner;
    Span line;
    if (is_taken_as_it_stands(reader) || !scan_line(&top, &line))
        return true;
    for (int i = 0; i < LENGTH(kinds); i++)
        if (span_starts(line, kinds[i][0]))
            return fail_at(reader, line.at, "expected a matrix or edges, found %s", kinds[i][1]);
    return true;
}

/* A piece of a matrix as a program spells it: "[[0.5" or "1 0". */
static bool is_from_a_literal(Span id)
{
    bool digits = false, marks = false;
    for (const char *at = id.at; at < id.end; at++) {
        if (!strchr("0123456789.e+-[] ", *at))
            return false;
        digits |= is_digit(*at);
        marks |= strchr("[] ", *at) != nullptr;
    }
    return digits && marks;
}

bool check_typical_id(const Reader *reader, Span id)
{
    const char *advice = "--format edges takes any id as a name";
    Literal literal;
    if (literal_parse(id, 0, &literal) && literal.imaginary && literal.value.real != 0)
        return fail_on_fraction(reader, id);
    if (is_from_a_literal(id))
        return fail_at(reader, id.at,
                       "expected a row on each line and no brackets, found '%.*s'; %s", SHOWN(id),
                       advice);
    return id.at == id.end || id.end[-1] != ':' ||
           fail_at(reader, id.at,
                   "expected an edge on each line, found the adjacency list of '%.*s'; %s",
                   SHOWN(id), advice);
}

/* There are other edges, and none of them touches either node. */
static bool stands_apart(const Matrix *matrix, int64_t from, int64_t to)
{
    bool others = false;
    for (int64_t i = 0; i < matrix->entries; i++) {
        int32_t u = matrix->from[i], v = matrix->to[i];
        if (u == from && v == to)
            continue;
        if (u == from || u == to || v == from || v == to)
            return false;
        others = true;
    }
    return others;
}

/* A faulty edge looks like a header, and joined files have theirs again further down. */
static bool check_header(const Reader *reader, const Record *header)
{
    const Matrix *matrix = reader->matrix;
    EntryFormat columns = {.to = 1};
    bool known = name_columns(header, &columns);
    int64_t from = node_find(&matrix->nodes, header->fields[columns.from]);
    int64_t to = node_find(&matrix->nodes, header->fields[columns.to]);
    if (from < 0 || to < 0)
        return true;
    if (!known)
        return fail_at(reader, header->start.at,
                       "expected an edge like those below; begin a title or header with '# '");
    return matrix->values || is_taken_as_it_stands(reader) || !stands_apart(matrix, from, to) ||
           fail_at(reader, header->start.at,
                   "this header comes again among the edges; take the "
                   "repeats out, or say --format edges if they are edges");
}

/* A header that we do not know looks like an edge. */
static bool check_first_edge(const Reader *reader)
{
    const Matrix *matrix = reader->matrix;
    if (matrix->values || !matrix->entries || is_taken_as_it_stands(reader) ||
        !stands_apart(matrix, matrix->from[0], matrix->to[0]))
        return true;
    const char *from = matrix->nodes.names[matrix->from[0]],
               *to = matrix->nodes.names[matrix->to[0]];
    bool others_meet = matrix->nodes.count - 1 - (from != to) < 2 * (matrix->entries - 1);
    if (others_meet)
        return fail_at(reader, reader->first_entry.at,
                       "'%.40s' and '%.40s' appear nowhere else, so this may be a header; begin it "
                       "with '# ', or say --format edges to read it as an edge",
                       from, to);
    caution(reader, "'%.40s' to '%.40s' was read as an edge; if it is a header, begin it with '# '",
            from, to);
    return true;
}

bool check_names(const Reader *reader, const Layout *layout)
{
    return (layout->above.width < 2 || check_header(reader, &layout->above)) &&
           (layout->headed || check_first_edge(reader));
}

/* Gephi gives each edge a type. */
static bool says_undirected(const Layout *layout)
{
    for (int i = 0; layout->headed && i < smaller(layout->above.width, KEPT_FIELDS); i++)
        if (span_is(layout->above.fields[i], "type") &&
            span_is(record_field(&layout->typical, i), "undirected"))
            return true;
    return false;
}

void add_cautions(const Reader *reader, const Layout *layout)
{
    const Nodes *nodes = &reader->matrix->nodes;
    const char *last = nodes->names && nodes->count > 1 ? nodes->names[nodes->count - 1] : "";
    if (layout->table && span_is(span_of(last), "total|totals|grand total|sum|all"))
        caution(reader, "'%s' was read as a node; if it holds totals, take its row and column out",
                last);
    if (says_undirected(layout) && !reader->options->undirected)
        caution(reader, "its edges have the type Undirected, and go one way without --undirected");
}
