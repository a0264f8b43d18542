/* Vectors from what a flag gives: a list of nodes, "uniform", or a file. */
#include "io/vector.h"

#include <stdlib.h>
#include <unistd.h>

#include "io/allocate.h"
#include "io/scanner.h"

bool vectors_list(const char *list, const Nodes *nodes, Vectors *vectors, Error *error)
{
    *vectors = (Vectors){.length = nodes->count, .batched = true, .integers = true};
    int32_t *listed = vectors->listed = io_allocate(strlen(list) + 1, sizeof *listed, error);
    if (!listed)
        return false;
    vectors->count = (*listed = node_find(nodes, span_of(list))) >= 0; /* a name may hold commas */
    Scanner scanner = scanner_of(span_of(list), ',');
    scanner.in_record = !vectors->count;
    for (Span label; scan_field(&scanner, &label);)
        if ((listed[vectors->count++] = node_find(nodes, label)) < 0)
            return fail(error, MATPOW_BAD_INPUT, "there is no node '%.*s'", SHOWN(label));
    return true;
}

/* One vector that gives the listed nodes a weight of 1 or, without a list, `share` to all. */
static bool merge_listed(Vectors *vectors, double share, Error *error)
{
    int64_t n = vectors->length;
    double *values = io_allocate(n, sizeof *values, error);
    for (int64_t i = 0; values && i < vectors->count; i++)
        values[vectors->listed[i]] = 1;
    for (int64_t node = 0; values && !vectors->listed && node < n; node++)
        values[node] = share;
    vectors_free(vectors);
    *vectors = (Vectors){1, n, values};
    return values;
}

bool vectors_read_for(const ReadOptions *options, double one, const char *given, const Nodes *nodes,
                      VectorUse use, Vectors *vectors, Error *error)
{
    *vectors = (Vectors){.length = nodes->count};
    if (use == COLUMN_VECTORS)
        return vectors_load(options, given, nodes, use, vectors, error);
    if (strcmp(given, "uniform") == 0)
        return merge_listed(vectors, options->exotic ? one : 1 / (double)nodes->count, error);
    Error unlisted = {};
    if (vectors_list(given, nodes, vectors, &unlisted))
        return use == ROW_VECTORS || merge_listed(vectors, 0, error);
    vectors_free(vectors);
    if (unlisted.status != MATPOW_BAD_INPUT)
        return out_of_memory(error);
    if (strcmp(given, "-") != 0 && access(given, F_OK) != 0)
        return fail(error, MATPOW_BAD_INPUT, "%s, and no file %s; the nodes go from %s to %s",
                    unlisted.message, given, node_label(nodes, 0, (char[NUMBER_ROOM]){}),
                    node_label(nodes, nodes->count - 1, (char[NUMBER_ROOM]){}));
    return vectors_load(options, given, nodes, use, vectors, error);
}

bool vectors_read(const char *given, const Nodes *nodes, VectorUse use, Vectors *vectors,
                  Error *error)
{
    return vectors_read_for(&(ReadOptions){}, 1, given, nodes, use, vectors, error);
}

bool vectors_lengthen(Vectors *vectors, int64_t length, Error *error)
{
    if (!vectors->values || vectors->length == length)
        return true;
    double *values = io_allocate(vectors->count * length, sizeof *values, error);
    if (!values)
        return false;
    for (int64_t i = 0; i < vectors->count; i++)
        memcpy(values + i * length, vectors->values + i * vectors->length,
               vectors->length * sizeof *values);
    free(vectors->values);
    vectors->values = values;
    vectors->length = length;
    return true;
}

void vectors_free(Vectors *vectors)
{
    free(vectors->values);
    free(vectors->listed);
    rests_free(&vectors->rests);
    *vectors = (Vectors){};
}
