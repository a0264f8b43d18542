/* Choosing a result's format by its path, and the one binary format. */
#include "io/write.h"

#include "io/output.h"

typedef struct {
    const Cells *cells;
    OutputKind kind;
    bool ranked;
} Job;

size_t npy_width(const Cells *cells)
{
    return cells->boolean ? 1 : type_width(cells->type);
}

void put_npy_header(FILE *file, const Cells *cells)
{
    enum { PREFIX = 10, ALIGNMENT = 64 };
    char header[256];
    int used = sprintf(header, "{'descr': '%c%c%zu', 'fortran_order': False, 'shape': (",
                       cells->boolean ? '|' : NATIVE_ORDER,
                       cells->boolean ? 'b' : array_kind(cells->type), npy_width(cells));
    for (int axis = 0; axis < cells->axis_count; axis++)
        used += sprintf(header + used, "%ld, ", cells->axes[axis].length);
    used += sprintf(header + used, "), }");
    int size = round_up(PREFIX + used + 1, ALIGNMENT) - PREFIX;
    fprintf(file, NPY_MAGIC "%c%c%c%c%-*s\n", 1, 0, size, 0, size - 1, header);
}

void put_npy_data(FILE *file, const Cells *cells, int64_t first, int64_t count)
{
    enum { BLOCK = 1 << 14 };
    size_t width = npy_width(cells);
    if (width == cell_width(cells)) {
        fwrite((const char *)cells->data + first * width, width, count, file);
        return;
    }
    int64_t block[BLOCK];
    for (int64_t end = first + count; first < end && !ferror(file); first += BLOCK) {
        int64_t size = smaller(BLOCK, end - first);
        for (int64_t i = 0; i < size; i++)
            if (cells->boolean)
                ((char *)block)[i] = cell_at(cells, first + i) != 0;
            else
                block[i] = ((const int64_t *)cells->data)[(first + i) * cells->words];
        fwrite(block, width, size, file);
    }
}

bool fail_to_fit_npy(Error *error)
{
    return fail(error, MATPOW_NO_ANSWER,
                "the result does not fit in the int64 that .npy holds; .tsv, .csv and .mtx take "
                "every digit, --dtype f64 rounds, and --mod reduces");
}

static bool fill(FILE *file, const void *what, Error *error)
{
    const Job *job = what;
    if (job->kind == AS_MTX)
        return put_matrix_market(file, job->cells, error);
    if (job->kind != AS_NPY)
        return (job->ranked ? put_ranks : put_tables)(file, job->cells,
                                                      job->kind == AS_CSV ? ',' : '\t', error);
    for (int64_t i = 0; job->cells->words > 1 && i < cells_count(job->cells); i++)
        if (!cell_fits_a_word(job->cells, i))
            return fail_to_fit_npy(error);
    put_npy_header(file, job->cells);
    put_npy_data(file, job->cells, 0, cells_count(job->cells));
    return true;
}

OutputKind output_kind(const char *path)
{
    const char *extension = strrchr(path, '.');
    int found = extension ? span_among(span_of(extension), ".tsv|.csv|.npy|.mtx") : -1;
    if (found >= 0)
        return found;
    return strcmp(path, "-") == 0 || span_starts(span_of(path), "/dev/") ? AS_TSV : AS_UNKNOWN;
}

bool write_check(const char *path, int64_t tables, Error *error)
{
    if (output_kind(path) == AS_UNKNOWN)
        return fail(error, MATPOW_USAGE,
                    "cannot tell what to write to %s: end it in .tsv, .csv, .npy or .mtx", path);
    if (output_kind(path) == AS_MTX && tables > 1)
        return fail(error, MATPOW_USAGE, "a .mtx file holds one matrix, not %ld; write to .npy",
                    tables);
    return output_check(path, error);
}

bool write_cells(const char *path, const Cells *cells, Error *error)
{
    return output_write(path, fill, &(Job){cells, output_kind(path)}, error);
}

bool write_scores(const char *path, const Cells *scores, Error *error)
{
    return output_write(path, fill, &(Job){scores, output_kind(path), .ranked = true}, error);
}
