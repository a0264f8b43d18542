/* The arrays of a sparse .npz. They are made from the input, with small lengths and indices, since
 * chance would seldom hit on eight sound headers. */
#include <stdio.h>

#include "fuzz/properties.h"
#include "io/reader.h"

static int take(Span *input, int limit)
{
    return input->at < input->end ? (uint8_t)*input->at++ % limit : 0;
}

static Member member_of(const char *name, const char *type, const char *shape, Span data)
{
    char header[128], file[512];
    int length =
        sprintf(header, "'descr': '%s', 'fortran_order': False, 'shape': (%s", type, shape);
    int used = sprintf(file, NPY_MAGIC "%c%c%c%c%s", 1, 0, length, 0, header);
    memcpy(file + used, data.at, span_size(data));
    Member member = {.bytes = copy_bytes(file, used + span_size(data))};
    snprintf(member.name, sizeof member.name, "%s.npy", name);
    return member;
}

static Member take_member(Span *input, const char *name, int axes)
{
    char shape[32], values[128], *out = shape;
    int count = 1;
    for (int axis = 0; axis < axes; axis++) {
        int length = take(input, 5);
        out += sprintf(out, "%d,", length);
        count *= length;
    }
    sprintf(out, ")");
    for (int i = 0; i < count; i++)
        values[i] = (take(input, 8) + 2) % 8 - 2;
    return member_of(name, "|i1", shape, (Span){values, values + count});
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const schemes[] = {"coo", "csr", "csc", "dia", "bsr"};
    static const char *const lists[] = {"shape", "indices", "indptr", "row", "col", "offsets"};
    Span input = {(const char *)data, (const char *)data + size};
    int scheme = take(&input, LENGTH(schemes));
    Member members[LENGTH(lists) + 2];
    for (int i = 0; i < LENGTH(lists); i++)
        members[i] = take_member(&input, lists[i], 1);
    members[LENGTH(lists)] = take_member(&input, "data", larger(scheme - 1, 1));
    members[LENGTH(lists) + 1] = member_of("format", "|S3", ")", span_of(schemes[scheme]));
    Matrix matrix = {.name = "in"};
    Error error = {};
    Reader reader = {.options = &(ReadOptions){}, .matrix = &matrix, .error = &error};
    REQUIRE(read_sparse_npz(&reader, &(Archive){members, LENGTH(members)}) == !error.status);
    for (int64_t i = 0; i < matrix.entries; i++)
        REQUIRE((uint32_t)matrix.from[i] < matrix.rows && (uint32_t)matrix.to[i] < matrix.columns);
    matrix_free(&matrix);
    for (int i = 0; i < LENGTH(members); i++)
        bytes_free(&members[i].bytes);
    return 0;
}
