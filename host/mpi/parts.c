/* Ranks write their parts of one .npy with MPI-IO, into the first rank's draft, so that it too
 * appears whole or not at all. Any other result is gathered. */
#include "mpi/parts.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "cli/power.h"
#include "io/allocate.h"
#include "io/output.h"

typedef struct {
    Parts *parts;
    bool (*make)(Parts *parts, void *state, Error *error);
    void *state;
} Maker;

typedef struct {
    char path[PATH_MAX];
    int64_t header_bytes;
} Draft;

/* A pipe has no places to write at. */
static bool can_share(const char *path)
{
    struct stat status;
    return path && output_kind(path) == AS_NPY &&
           !ranks_any(stat(path, &status) == 0 && !S_ISREG(status.st_mode));
}

Parts parts_of(Team *team, Cells cells, int axis, const char *path)
{
    Parts parts = {team, cells, .tables = 1, cells.axes[axis].length, type_width(cells.type)};
    for (int other = 0; other < cells.axis_count; other++)
        if (other != axis)
            *(other < axis ? &parts.tables : &parts.line_bytes) *= cells.axes[other].length;
    parts.share = share_of(&team->ranks, team->ranks.own, parts.lines);
    parts.path = can_share(path) ? path : nullptr;
    return parts;
}

/* Open MPI tells of a full disk only by a short count, and leaves the reason in errno. */
static bool check_io(const Parts *parts, bool done, Error *error)
{
    return done || fail(error, MATPOW_FAILED, "cannot write %s from rank %d: %s", parts->path,
                        parts->team->ranks.own, strerror(errno ? errno : EIO));
}

static bool write_at(const Parts *parts, int64_t place, const char *data, int64_t bytes,
                     Error *error)
{
    for (int64_t done = 0; done < bytes; done += LARGEST_MESSAGE) {
        MPI_Status status;
        int size = smaller(LARGEST_MESSAGE, bytes - done), written = 0;
        errno = 0;
        if (MPI_File_write_at(parts->file, place + done, data + done, size, MPI_BYTE, &status) ==
            MPI_SUCCESS)
            MPI_Get_count(&status, MPI_BYTE, &written);
        if (!check_io(parts, written == size, error))
            return false;
    }
    return true;
}

/* A .npy may hold a cell in fewer bytes than the arithmetic does. */
static bool write_cells_at(const Parts *parts, int64_t first, int64_t count, const void *data,
                           Error *error)
{
    Cells cells = parts->cells;
    int64_t width = npy_width(&cells), place = parts->header_bytes + first * width;
    if (npy_width(&cells) == cell_width(&cells))
        return write_at(parts, place, data, count * width, error);
    char *bytes = nullptr;
    size_t size = 0;
    cells.data = data;
    FILE *memory = open_memstream(&bytes, &size);
    if (memory) {
        put_npy_data(memory, &cells, 0, count);
        fclose(memory);
    }
    bool written = ((int64_t)size == count * width || out_of_memory(error)) &&
                   write_at(parts, place, bytes, count * width, error);
    free(bytes);
    return written;
}

bool parts_write(Parts *parts, Share cells, const void *data, Error *error)
{
    double start = seconds_now();
    Cells piece = {data, .type = parts->cells.type, .axis_count = 1, .axes = {{cells.count}}};
    bool written = power_check_digits(&parts->team->run, &piece, error) &&
                   write_cells_at(parts, cells.first, cells.count, data, error);
    parts->team->run.write_seconds += seconds_now() - start;
    return written;
}

bool parts_put(Parts *parts, int64_t table, Share lines, const void *data, Error *error)
{
    int64_t each = parts->line_bytes;
    if (ranks_alarmed())
        return false;
    if (!parts->path) {
        int64_t line = table * parts->share.count + lines.first - parts->share.first;
        memcpy(parts->kept + line * each, data, lines.count * each);
        return true;
    }
    int64_t length = each / (int64_t)cell_width(&parts->cells);
    Share cells = {(table * parts->lines + lines.first) * length, lines.count * length};
    return parts_write(parts, cells, data, error);
}

/* Each rank opens the file for itself: one that cannot would leave the others waiting. */
static bool join_in(const Maker *maker, Draft draft, Error *error)
{
    Parts *parts = maker->parts;
    MPI_Bcast(&draft, sizeof draft, MPI_BYTE, 0, MPI_COMM_WORLD);
    if (!draft.header_bytes)
        return false;
    parts->header_bytes = draft.header_bytes;
    errno = 0;
    bool opened = MPI_File_open(MPI_COMM_SELF, draft.path, MPI_MODE_WRONLY, MPI_INFO_NULL,
                                &parts->file) == MPI_SUCCESS;
    bool made = team_agrees(parts->team, check_io(parts, opened, error), error) &&
                maker->make(parts, maker->state, error);
    if (opened)
        check_io(parts, MPI_File_close(&parts->file) == MPI_SUCCESS, error);
    return team_agrees(parts->team, made, error);
}

static bool fill_draft(FILE *file, const void *what, Error *error)
{
    const Maker *maker = what;
    Draft draft = {};
    char link[32];
    snprintf(link, sizeof link, "/proc/self/fd/%d", fileno(file));
    put_npy_header(file, &maker->parts->cells);
    if (fflush(file) != 0 || !realpath(link, draft.path))
        return false;
    draft.header_bytes = ftello(file);
    return join_in(maker, draft, error);
}

/* Without a draft, the first rank still tells the others that there is none. */
static bool make_in_file(const Maker *maker, Error *error)
{
    Parts *parts = maker->parts;
    bool first = is_first(&parts->team->ranks);
    const Cells *cells = &parts->cells;
    double bytes = cells_bytes(cells) / (double)cell_width(cells) * (double)npy_width(cells);
    bool done = first && output_check_room(parts->path, bytes, error) &&
                output_write(parts->path, fill_draft, maker, error);
    if (!parts->header_bytes)
        done = join_in(maker, (Draft){}, error);
    return team_agrees(parts->team, done, error);
}

static bool make_in_memory(const Maker *maker, Error *error)
{
    Parts *parts = maker->parts;
    Team *team = parts->team;
    int64_t each = parts->line_bytes, own = parts->share.count * each;
    int64_t all = is_first(&team->ranks) ? parts->lines * each : 0;
    Error problem = {};
    if (!(parts->whole = io_allocate(all, parts->tables, &problem)) ||
        !(parts->kept = io_allocate(own, parts->tables, &problem)))
        error_set(error, problem.status, "%s; with -o FILE.npy no rank holds all of the result",
                  problem.message);
    if (!team_agrees(team, parts->kept, error) ||
        !team_agrees(team, maker->make(parts, maker->state, error), error))
        return false;
    for (int64_t table = 0; table < parts->tables; table++)
        ranks_gather(&team->ranks, parts->kept + table * own, own,
                     (char *)parts->whole + table * all);
    parts->cells.data = parts->whole;
    return true;
}

bool parts_make(Parts *parts, bool (*make)(Parts *parts, void *state, Error *error), void *state,
                Error *error)
{
    return (parts->path ? make_in_file : make_in_memory)(&(Maker){parts, make, state}, error);
}

void parts_free(Parts *parts)
{
    free(parts->kept);
    free(parts->whole);
}
