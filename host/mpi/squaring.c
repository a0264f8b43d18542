/* Dense squaring: the one `power`, over matrices that have a band of rows on each rank. */
#include <stdlib.h>

#include "algebra/power.h"
#include "io/allocate.h"
#include "mpi/product.h"

enum { BASE, BANDS = 3 }; /* the base, the power so far, and the next */

typedef struct {
    Monoid monoid;
    Team *team;
    const matpow_power_job *job;
    Share rows;
    Product product;
    char *bands[BANDS];
    Balance balance;
    double *sums; /* [n], to rescale columns */
    int64_t products;
    Error *error; /* the same on every rank between products */
} Squarer;

static Band band_of(const Squarer *squarer, void *cells)
{
    return (Band){cells, squarer->job->type, squarer->rows, squarer->job->size};
}

static void *identity(Monoid *monoid)
{
    const Squarer *squarer = (Squarer *)monoid;
    const matpow_semiring *semiring = &squarer->team->run.semiring;
    Band band = band_of(squarer, squarer->bands[BASE + 1]);
    fill_cells(band.cells, band.type, band.rows.count * band.n, semiring->zero);
    for (int64_t row = 0; squarer->job->modulus != 1 && row < band.rows.count; row++)
        store_value(band.cells, band.type, row * band.n + band.rows.first + row, semiring->one);
    return band.cells;
}

/* With the base kept, `b` is `a` or the base. */
static void *multiply(Monoid *monoid, void *a, void *b)
{
    Squarer *squarer = (Squarer *)monoid;
    void *result = squarer->bands[a == squarer->bands[BASE + 1] ? BASE + 2 : BASE + 1];
    if (squarer->error->status)
        return result;
    product_run(&squarer->product, a, b, result, squarer->error);
    if (!ranks_agree(&squarer->team->ranks, squarer->error))
        return result;
    if (squarer->balance == BY_ROWS)
        rescale_rows(band_of(squarer, result));
    if (squarer->balance == BY_COLUMNS)
        rescale_columns(band_of(squarer, result), squarer->sums);
    squarer->products++;
    return result;
}

static bool make_powers(Parts *parts, void *state, Error *error)
{
    Squarer *squarer = state;
    Team *team = squarer->team;
    double seconds = 0;
    for (int i = 0; i < squarer->job->exponent_count; i++) {
        double start = seconds_now();
        void *result = power(&squarer->monoid, squarer->bands[BASE], squarer->job->exponents[i]);
        seconds += seconds_now() - start;
        if (error->status ||
            !team_agrees(team, parts_put(parts, i, squarer->rows, result, error), error))
            return false;
    }
    team->run.work.products = squarer->products;
    team->run.work.seconds.compute = seconds - team->run.work.seconds.transfer;
    return true;
}

/* ---- This rank's band of the base ---- */

static bool copy_rows(void *state, int, Band band, Error *)
{
    const Squarer *squarer = state;
    size_t row_bytes = band.n * type_width(band.type);
    memcpy(squarer->bands[BASE] + (band.rows.first - squarer->rows.first) * row_bytes, band.cells,
           band.rows.count * row_bytes);
    return true;
}

/* The library's first power of a sparse matrix combines repeats as the semiring does. */
static bool load_entries(Squarer *squarer, Error *error)
{
    matpow_power_job first = *squarer->job;
    first.exponents = &(uint64_t){1}, first.exponent_count = 1;
    first.strategy = (matpow_strategy){};
    return rows_by_steps(squarer->team, first, squarer->rows, copy_rows, squarer, error);
}

static bool load_cells(Squarer *squarer, CellOptions options, Error *error)
{
    Run *run = &squarer->team->run;
    Matrix *matrix = &run->matrix;
    Share rows = squarer->rows;
    double start = seconds_now();
    if (!matrix_rows(matrix, options, rows.first, rows.count, squarer->bands[BASE], error))
        return false;
    run->summary.entries = 0;
    for (int64_t row = rows.first; row < rows.first + rows.count; row++)
        for (int64_t column = 0; column < matrix->rows; column++)
            run->summary.entries += matrix_cell(matrix, 0, row, column) != matrix->zero;
    bytes_release(&matrix->storage, bytes_span(&matrix->storage));
    int64_t *integers = (int64_t *)squarer->bands[BASE], modulus = (int64_t)options.modulus;
    for (int64_t i = 0; modulus && i < rows.count * matrix->rows; i++)
        integers[i] = integers[i] % modulus + (integers[i] % modulus < 0 ? modulus : 0);
    run->read_seconds += seconds_now() - start;
    return true;
}

static bool open_squarer(Squarer *squarer, CellOptions options, Error *error)
{
    Team *team = squarer->team;
    const matpow_power_job *job = squarer->job;
    int64_t cells = share_of(&team->ranks, 0, job->size).count * job->size;
    size_t width = type_width(job->type);
    if (!io_has_room((double)cells * (double)width * (BANDS + 2), error))
        return false;
    for (int i = 0; i < BANDS; i++)
        if (!(squarer->bands[i] = io_allocate(cells, width, error)))
            return false;
    fill_cells(squarer->bands[BASE], job->type, cells, team->run.semiring.zero);
    return (squarer->sums = io_allocate(job->size, sizeof *squarer->sums, error)) &&
           (team->run.matrix.dense.data ? load_cells(squarer, options, error)
                                        : load_entries(squarer, error)) &&
           product_open(&squarer->product, team, job, error);
}

static bool square(Squarer *squarer, Parts *parts, Error *error)
{
    Team *team = squarer->team;
    if (team->run.matrix.dense.data)
        team->run.summary.entries = ranks_sum(team->run.summary.entries);
    if (!balance_of_bands(&team->ranks, squarer->job, band_of(squarer, squarer->bands[BASE]),
                          &squarer->balance, error))
        return false;
    if (squarer->balance == DRAINING && longest_exponent(squarer->job) > MOST_UNSCALED)
        return decline(team, "a long chain that drains into empty rows");
    if (squarer->balance == BY_ROWS || squarer->balance == BY_COLUMNS)
        run_note(&team->run, "%s", rescaled_note);
    return parts_make(parts, make_powers, squarer, error);
}

bool power_by_squaring(Parts *parts, const PowerOrder *order, Error *error)
{
    Squarer squarer = {{identity, multiply, .keep_base = true},
                       parts->team,
                       &order->job,
                       parts->share,
                       .error = error};
    bool done = team_agrees(parts->team, open_squarer(&squarer, order->options, error), error) &&
                square(&squarer, parts, error);
    product_close(&squarer.product);
    for (int i = 0; i < BANDS; i++)
        free(squarer.bands[i]);
    free(squarer.sums);
    return done;
}
