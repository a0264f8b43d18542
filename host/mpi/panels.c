/* The whole of a sparse power. Its rows never meet, so each rank steps its own. */
#include <math.h>
#include <stdlib.h>

#include "io/allocate.h"
#include "mpi/power.h"

/* Windows are equal, so that the last wastes little, and large enough for several panels. */
int64_t window_lines(const Team *team, const matpow_power_job *job, int64_t lines, double bytes)
{
    enum { GPU_WINDOW = 256 << 20, LINES_A_THREAD = 64 };
    double line_bytes = (double)(job->size * type_width(job->type)) * (1 + job->exponent_count);
    bool gpu = strcmp(team->run.device.kind, "cuda") == 0;
    double wanted = fmax((gpu ? GPU_WINDOW : bytes) / line_bytes,
                         LINES_A_THREAD * larger(team->request.machine.threads, 1));
    int64_t most = larger(1, (int64_t)fmin(wanted, team_memory(team) / 4 / line_bytes));
    return divide_up(lines, divide_up(lines, most));
}

static void set_units(Band units, double value)
{
    for (int64_t row = 0; row < units.rows.count; row++)
        store_value(units.cells, units.type, row * units.n + units.rows.first + row, value);
}

bool plan_window(Run *run, matpow_power_job job, matpow_question side, int64_t lines, Error *error)
{
    const Matrix *matrix = &run->matrix;
    job.strategy.method = MATPOW_STEP;
    matpow_sparse_job sparse = {job, matrix->entries, matrix->from, matrix->to, side, lines, true};
    return run_adopt(run, matpow_plan_sparse(run->context, &sparse, error));
}

bool rows_by_steps(Team *team, matpow_power_job job, Share rows, TakeRows *take, void *state,
                   Error *error)
{
    enum { WINDOW = 16 << 20 };
    Run *run = &team->run;
    int64_t height = window_lines(team, &job, rows.count, WINDOW), end = rows.first + rows.count;
    int64_t bytes = height * job.size * type_width(job.type);
    char *units = io_allocate(1 + job.exponent_count, bytes, error);
    bool done = units && plan_window(run, job, MATPOW_ROWS, height, error);
    if (done)
        fill_cells(units, job.type, height * job.size, run->semiring.zero);
    for (int64_t first = rows.first; done && first < end; first += height) {
        Band band = {units, job.type, {first, smaller(height, end - first)}, job.size};
        set_units(band, run->semiring.one);
        run->work.steps = 0; /* each window takes the same */
        done = power_run(run, units, units + bytes, error);
        set_units(band, run->semiring.zero);
        for (int power = 0; done && power < job.exponent_count; power++) {
            band.cells = units + (1 + power) * bytes;
            done = take(state, power, band, error);
        }
    }
    free(units);
    return done;
}

typedef struct {
    Parts *parts;
    const matpow_power_job *job;
    Balance balance;
} Panels;

static bool put_rows(void *state, int power, Band band, Error *error)
{
    const Panels *panels = state;
    if (panels->balance == BY_ROWS)
        rescale_rows(band);
    return parts_put(panels->parts, power, band.rows, band.cells, error);
}

static bool make_rows(Parts *parts, void *state, Error *error)
{
    const Panels *panels = state;
    return rows_by_steps(parts->team, *panels->job, parts->share, put_rows, state, error);
}

bool power_by_rows(Parts *parts, const matpow_power_job *job, Balance balance, Error *error)
{
    if (balance == BY_ROWS)
        run_note(&parts->team->run, "%s", rescaled_note);
    return parts_make(parts, make_rows, &(Panels){parts, job, balance}, error);
}
