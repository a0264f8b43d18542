/* What must hold of any input at all. */
#include "fuzz/properties.h"

#include <math.h>

Bytes copy_bytes(const void *data, size_t size)
{
    char *copy = malloc(larger(size, 1));
    REQUIRE(copy);
    return (Bytes){.data = memcpy(copy, data, size), .size = size};
}

ReadOptions options_from(uint8_t choices)
{
    bool walk = choices % 3 == FOR_WALK, lengths = !walk && choices % 5 == 0;
    return (ReadOptions){.purpose = choices % 3,
                         .format = choices / 3 % 4,
                         .duplicates = choices / 12 % 3,
                         .undirected = choices / 36 % 2,
                         .unweighted = choices / 72 % 2,
                         .transpose = choices / 144,
                         .zero = lengths ? INFINITY : 0,
                         .exotic = lengths,
                         .lengths = lengths,
                         .zeros = lengths ? choices / 5 % 3 : 0,
                         .modulus = !walk && choices % 5 == 1 ? 97 : 0};
}

static void require_sound_entries(const Matrix *matrix, ReadOptions options)
{
    Purpose purpose = options.purpose;
    REQUIRE(purpose != FOR_WALK || !matrix->dense.data);
    for (int64_t i = 0; i < matrix->entries; i++) {
        double value = matrix_value(matrix, i);
        REQUIRE(matrix->from[i] >= 0 && matrix->from[i] < matrix->rows);
        REQUIRE(matrix->to[i] >= 0 && matrix->to[i] < matrix->rows);
        REQUIRE((options.exotic ? !isnan(value) : isfinite(value)) &&
                (value >= 0 || purpose != FOR_WALK));
        REQUIRE(!matrix->integers || value == trunc(value));
    }
}

void require_sound(bool read, Matrix *matrix, ReadOptions options, const Error *error)
{
    enum { SMALL = 64 };
    REQUIRE(read ? error->status == MATPOW_OK
                 : error->status == MATPOW_BAD_INPUT && *error->message);
    if (read) {
        char room[NUMBER_ROOM];
        Summary summary;
        REQUIRE(matrix->rows > 0 && matrix->rows == matrix->columns);
        require_sound_entries(matrix, options);
        REQUIRE(matrix_summarise(matrix, options.transpose, &summary, &(Error){}));
        for (int64_t node = 0; node < smaller(matrix->rows, SMALL); node++)
            REQUIRE(node_find(&matrix->nodes, span_of(node_label(&matrix->nodes, node, room))) ==
                    node);
        bool exact = matrix->integers && !options.exotic && !options.undirected;
        CellOptions cells = {exact ? MATPOW_I64 : matrix->type,
                             options.undirected && !options.exotic, .infinities = options.exotic,
                             .modulus = options.modulus};
        if (matrix->dense.data)
            matrix_cells(matrix, cells, &(Error){});
        if (matrix->rows <= SMALL && !matrix->stacked)
            matrix_entries(matrix, cells, &(Error){});
    }
    matrix_free(matrix);
}
