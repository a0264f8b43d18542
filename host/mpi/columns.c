/* The whole of a sparse power, where most nodes have no edge into them. Their columns are empty, so
 * the ranks share out the others. A column is strewn over the file, so this needs a .npy. */
#include <stdlib.h>

#include "io/allocate.h"
#include "mpi/power.h"

typedef struct {
    const matpow_power_job *job;
    int32_t *nodes; /* those that an edge enters, ascending, and then n */
    int64_t count;
    int64_t width; /* of a window */
    char *units;   /* [n][width], and then as much for each power */
    char *line;    /* [n] */
} Columns;

static bool find_entered(Columns *columns, const Matrix *matrix, Error *error)
{
    int32_t *nodes = columns->nodes = io_allocate(matrix->rows + 1, sizeof *nodes, error);
    if (!nodes)
        return false;
    for (int64_t i = 0; i < matrix->entries; i++)
        nodes[matrix->to[i]] = true;
    for (int32_t node = 0; node < matrix->rows; node++)
        if (nodes[node])
            nodes[columns->count++] = node;
    nodes[columns->count] = (int32_t)matrix->rows;
    return true;
}

static void set_units(const Columns *columns, Share window, double value)
{
    for (int64_t i = 0; i < window.count; i++)
        store_value(columns->units, columns->job->type,
                    columns->nodes[window.first + i] * columns->width + i, value);
}

/* A window's part of a row runs on through the empty columns, as far as the next window's. */
static bool write_window(Parts *parts, const Columns *columns, Share window, Error *error)
{
    const matpow_power_job *job = columns->job;
    const int32_t *nodes = columns->nodes + window.first;
    int64_t n = job->size, size = type_width(job->type);
    int64_t first = window.first ? nodes[0] : 0, length = nodes[window.count] - first;
    fill_cells(columns->line, job->type, length, parts->team->run.semiring.zero);
    for (int64_t row = 0; row < job->exponent_count * n; row++) {
        const char *made = columns->units + (n + row) * columns->width * size;
        for (int64_t i = 0; i < window.count; i++)
            memcpy(columns->line + (nodes[i] - first) * size, made + i * size, size);
        if (!parts_write(parts, (Share){row * n + first, length}, columns->line, error))
            return false;
    }
    return true;
}

static bool make_columns(Parts *parts, void *state, Error *error)
{
    enum { WINDOW = 32 << 20 }; /* the wider, the fewer the writes */
    Columns *columns = state;
    Team *team = parts->team;
    Run *run = &team->run;
    const matpow_power_job *job = columns->job;
    Share own = share_of(&team->ranks, team->ranks.own, columns->count);
    int64_t width = columns->width = window_lines(team, job, own.count, WINDOW);
    int64_t bytes = job->size * width * type_width(job->type), end = own.first + own.count;
    bool done = (columns->units = io_allocate(1 + job->exponent_count, bytes, error)) &&
                (columns->line = io_allocate(job->size, type_width(job->type), error)) &&
                plan_window(run, *job, MATPOW_COLUMNS, width, error);
    if (done)
        fill_cells(columns->units, job->type, job->size * width, run->semiring.zero);
    for (int64_t first = own.first; done && first < end; first += width) {
        Share window = {first, smaller(width, end - first)};
        set_units(columns, window, run->semiring.one);
        run->work.steps = 0; /* each window takes the same */
        done = power_run(run, columns->units, columns->units + bytes, error) && !ranks_alarmed() &&
               write_window(parts, columns, window, error);
        set_units(columns, window, run->semiring.zero);
    }
    return done;
}

/* The identity has no empty column, and only whole rows can be rescaled. */
static bool may_go_by_columns(const Parts *parts, const matpow_power_job *job, Balance balance)
{
    for (int i = 0; i < job->exponent_count; i++)
        if (job->exponents[i] == 0)
            return false;
    return parts->path && job->series == MATPOW_POWER && balance != BY_ROWS;
}

bool power_by_steps(Parts *parts, const matpow_power_job *job, Balance balance, Error *error)
{
    Team *team = parts->team;
    Columns columns = {job};
    bool done = !may_go_by_columns(parts, job, balance) ||
                team_agrees(team, find_entered(&columns, &team->run.matrix, error), error);
    bool few = columns.count >= team->ranks.count && columns.count <= job->size / 2;
    done = done && (few ? parts_make(parts, make_columns, &columns, error)
                        : power_by_rows(parts, job, balance, error));
    free(columns.nodes);
    free(columns.units);
    free(columns.line);
    return done;
}
