/* Band i of a b is the sum over k of block (i, k) of a times band k of b. Each rank begins with its
 * own band of b, and a second thread brings the next rank's while that product runs. */
#include "mpi/product.h"

#include <pthread.h>
#include <stdlib.h>

#include "io/allocate.h"

bool product_open(Product *product, Team *team, const matpow_power_job *job, Error *error)
{
    int64_t n = job->size, height = share_of(&team->ranks, 0, n).count;
    size_t width = type_width(job->type);
    *product = (Product){team, job->type, n, height, n * width};
    MPI_Type_contiguous(n, width == sizeof(float) ? MPI_UINT32_T : MPI_UINT64_T, &product->row);
    MPI_Type_commit(&product->row);
    for (int i = 0; i < smaller(team->ranks.count - 1, LENGTH(product->visitors)); i++)
        if (!(product->visitors[i] = io_allocate(height * n, width, error)))
            return false;
    matpow_product_job block = {height,       height,       n, job->type, job->semiring,
                                job->modulus, job->strategy};
    run_drop_plan(&team->run);
    return (product->block = io_allocate(height * height, width, error)) &&
           run_adopt(&team->run, matpow_plan_product(team->run.context, &block, error));
}

void product_close(Product *product)
{
    if (product->team)
        MPI_Type_free(&product->row);
    free(product->block);
    free(product->visitors[0]);
    free(product->visitors[1]);
}

static Share rows_of(const Product *product, int distance)
{
    const Ranks *ranks = &product->team->ranks;
    return share_of(ranks, (ranks->own + distance) % ranks->count, product->n);
}

static void fill_with_zero(const Product *product, void *cells, int64_t count)
{
    fill_cells(cells, product->type, count, product->team->run.semiring.zero);
}

typedef struct {
    const Product *product;
    const void *own;
    char *visitor;
    int distance; /* round the ring of ranks, to the one whose band is wanted */
} Exchange;

static void *exchange(void *state)
{
    const Exchange *turn = state;
    const Product *product = turn->product;
    const Ranks *ranks = &product->team->ranks;
    int64_t rows = rows_of(product, turn->distance).count;
    MPI_Sendrecv(turn->own, rows_of(product, 0).count, product->row,
                 (ranks->own + ranks->count - turn->distance) % ranks->count, TAG_BLOCK,
                 turn->visitor, rows, product->row, (ranks->own + turn->distance) % ranks->count,
                 TAG_BLOCK, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    fill_with_zero(product, turn->visitor + rows * product->row_bytes,
                   (product->height - rows) * product->n);
    return nullptr;
}

static void add_term(const Product *product, const char *a, Share columns, const void *band,
                     void *sum, Error *error)
{
    Run *run = &product->team->run;
    size_t width = type_width(product->type);
    for (int64_t row = 0; row < product->height; row++) {
        void *rest =
            mempcpy(product->block + row * product->height * width,
                    a + row * product->row_bytes + columns.first * width, columns.count * width);
        fill_with_zero(product, rest, product->height - columns.count);
    }
    if (matpow_run_product(run->plan, product->block, band, sum, error))
        run_tally(run, &(matpow_comparison){});
    char *place = strstr(error->message, " in row "); /* of the block, which would mislead */
    if (place)
        *(place - (place[-1] == ',')) = '\0';
}

void product_run(const Product *product, const void *a, const void *b, void *result, Error *error)
{
    int ranks = product->team->ranks.count;
    const void *band = b;
    fill_with_zero(product, result, product->height * product->n);
    for (int distance = 0; distance < ranks; distance++) {
        Exchange next = {product, b, product->visitors[distance % 2], distance + 1};
        pthread_t thread;
        bool wanted = next.distance < ranks;
        bool started = wanted && pthread_create(&thread, nullptr, exchange, &next) == 0;
        if (!error->status)
            add_term(product, a, rows_of(product, distance), band, result, error);
        if (started)
            pthread_join(thread, nullptr);
        else if (wanted)
            exchange(&next);
        band = next.visitor;
    }
}
