/* A loop of cusparseSpMV, or of cusparseSpMM for a whole power. */
#include "sparse_baseline.h"

#if __has_include(<cusparse_v2.h>)
#include <cusparse_v2.h>
#include <math.h>
#include <stdlib.h>

#include "base/integers.h"
#include "compare/baselines.h"
#include "device/cuda/libraries.h"

/* clang-format off */
#define SPARSE_FUNCTIONS(F)                                                                        \
    F(cusparseCreate) F(cusparseDestroy) F(cusparseSetStream) F(cusparseCreateCsr)                 \
    F(cusparseDestroySpMat) F(cusparseCreateDnVec) F(cusparseDestroyDnVec)                         \
    F(cusparseSpMV_bufferSize) F(cusparseSpMV_preprocess) F(cusparseSpMV) \
    F(cusparseCreateDnMat) F(cusparseDestroyDnMat) F(cusparseSpMM_bufferSize)                      \
    F(cusparseSpMM_preprocess) F(cusparseSpMM)
/* clang-format on */

enum { OFFSETS, SOURCES, VALUES, FIRST, SECOND, WORKSPACE, BUFFERS };

typedef struct {
    SPARSE_FUNCTIONS(FUNCTION_POINTER)
    const Walk *walk;
    Device *device;
    Queue queue;
    Address buffers[BUFFERS];
    cusparseHandle_t handle;
    cusparseSpMatDescr_t matrix;
    cusparseDnVecDescr_t vectors[2];
    cusparseDnMatDescr_t squares[2];
    int variant; /* of the two algorithms that suit each */
} Loop;

#define SPARSE(function, ...)                                                                      \
    (loop->function(__VA_ARGS__) == CUSPARSE_STATUS_SUCCESS ||                                     \
     fail(error, MATPOW_FAILED, "cuSPARSE failed in " #function))

static const double one = 1, zero = 0;
#define PRODUCT(side)                                                                              \
    loop->handle, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, loop->matrix, loop->vectors[side],       \
        &zero, loop->vectors[!(side)], CUDA_R_64F,                                                 \
        loop->variant ? CUSPARSE_SPMV_CSR_ALG2 : CUSPARSE_SPMV_CSR_ALG1
#define WHOLE_PRODUCT(side)                                                                        \
    loop->handle, CUSPARSE_OPERATION_NON_TRANSPOSE, CUSPARSE_OPERATION_NON_TRANSPOSE, &one,        \
        loop->matrix, loop->squares[side], &zero, loop->squares[!(side)], CUDA_R_64F,              \
        loop->variant ? CUSPARSE_SPMM_CSR_ALG3 : CUSPARSE_SPMM_CSR_ALG2

static void *pointer(const Loop *loop, int index)
{
    return (void *)loop->buffers[index]; // NOLINT(performance-no-int-to-ptr)
}

static bool send(Loop *loop, int index, const void *data, size_t bytes, Error *error)
{
    return loop->device->allocate(loop->device, bytes, &loop->buffers[index], error) &&
           loop->device->upload(loop->device, &loop->queue, loop->buffers[index], data, bytes,
                                error);
}

static bool send_graph(Loop *loop, Error *error)
{
    const Walk *walk = loop->walk;
    const InEdges *graph = &walk->graph;
    int32_t *offsets = malloc((graph->nodes + 1) * sizeof *offsets);
    double *values = malloc(graph->edges * sizeof *values);
    if (!offsets || !values)
        abort();
    for (int64_t i = 0; i <= graph->nodes; i++)
        offsets[i] = (int32_t)graph->offsets[i];
#pragma omp parallel for
    for (int64_t edge = 0; edge < graph->edges; edge++)
        values[edge] = walk->gains[graph->node_at[graph->sources[edge]]] / walk->job.damping;
    bool sent = send(loop, OFFSETS, offsets, (graph->nodes + 1) * sizeof *offsets, error) &&
                send(loop, SOURCES, graph->sources, graph->edges * sizeof(int32_t), error) &&
                send(loop, VALUES, values, graph->edges * sizeof *values, error);
    free(offsets);
    free(values);
    return sent;
}

static bool prepare_vectors(Loop *loop, Error *error)
{
    int64_t n = loop->walk->graph.nodes;
    for (int side = 0; side < 2; side++)
        if (!send(loop, FIRST + side, loop->walk->start, n * sizeof(double), error) ||
            !SPARSE(cusparseCreateDnVec, &loop->vectors[side], n, pointer(loop, FIRST + side),
                    CUDA_R_64F))
            return false;
    size_t bytes = 0;
    return SPARSE(cusparseSpMV_bufferSize, PRODUCT(0), &bytes) &&
           loop->device->allocate(loop->device, bytes, &loop->buffers[WORKSPACE], error) &&
           SPARSE(cusparseSpMV_preprocess, PRODUCT(0), pointer(loop, WORKSPACE));
}

static bool prepare_squares(Loop *loop, Error *error)
{
    int64_t n = loop->walk->graph.nodes;
    for (int side = 0; side < 2; side++)
        if (!send(loop, FIRST + side, loop->walk->output, n * n * sizeof(double), error) ||
            !SPARSE(cusparseCreateDnMat, &loop->squares[side], n, n, n, pointer(loop, FIRST + side),
                    CUDA_R_64F, CUSPARSE_ORDER_ROW))
            return false;
    size_t bytes = 0;
    return SPARSE(cusparseSpMM_bufferSize, WHOLE_PRODUCT(0), &bytes) &&
           loop->device->allocate(loop->device, bytes, &loop->buffers[WORKSPACE], error) &&
           SPARSE(cusparseSpMM_preprocess, WHOLE_PRODUCT(0), pointer(loop, WORKSPACE));
}

static bool prepare(Loop *loop, Error *error)
{
    int64_t n = loop->walk->graph.nodes;
    return loop->device->open_queue(loop->device, &loop->queue, error) && send_graph(loop, error) &&
           SPARSE(cusparseCreate, &loop->handle) &&
           SPARSE(cusparseSetStream, loop->handle, loop->queue.stream) &&
           SPARSE(cusparseCreateCsr, &loop->matrix, n, n, loop->walk->graph.edges,
                  pointer(loop, OFFSETS), pointer(loop, SOURCES), pointer(loop, VALUES),
                  CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F) &&
           (is_whole(loop->walk) ? prepare_squares : prepare_vectors)(loop, error);
}

static bool enqueue_steps(void *work, Error *error)
{
    Loop *loop = work;
    for (uint64_t step = 0; step < loop->walk->job.steps; step++)
        if (!(is_whole(loop->walk)
                  ? SPARSE(cusparseSpMM, WHOLE_PRODUCT(step % 2), pointer(loop, WORKSPACE))
                  : SPARSE(cusparseSpMV, PRODUCT(step % 2), pointer(loop, WORKSPACE))))
            return false;
    return true;
}

static void clean_up(Loop *loop)
{
    loop->device->close_queue(loop->device, &loop->queue);
    for (int side = 0; side < 2; side++) {
        if (loop->vectors[side])
            loop->cusparseDestroyDnVec(loop->vectors[side]);
        if (loop->squares[side])
            loop->cusparseDestroyDnMat(loop->squares[side]);
    }
    if (loop->matrix)
        loop->cusparseDestroySpMat(loop->matrix);
    if (loop->handle)
        loop->cusparseDestroy(loop->handle);
    for (int i = 0; i < BUFFERS; i++)
        loop->device->release(loop->device, loop->buffers[i]);
}

static bool time_loop(Loop loop, int repeat, double *best, Error *error)
{
    double seconds = 0;
    bool done = prepare(&loop, error) && time_replays(loop.device, &loop.queue, enqueue_steps,
                                                      &loop, repeat, &seconds, error);
    *best = done ? fmin(*best, seconds) : *best;
    clean_up(&loop);
    return done;
}

bool time_cusparse(matpow_plan *plan, int repeat, double *seconds, Error *error)
{
    static const char *const names[] = {SPARSE_FUNCTIONS(FUNCTION_NAME) nullptr};
    Loop loop = {.walk = plan->walk, .device = plan->context->device};
    void *library = open_toolkit_library("cusparse", 12);
    if (!library || find_functions(library, names, &loop))
        return fail(error, MATPOW_NO_RESOURCE, "cuSPARSE 12.4 or later was not found");
    if (!loop.device->enter(loop.device, error))
        return false;
    *seconds = INFINITY;
    bool done = time_loop(loop, repeat, seconds, error);
    loop.variant = 1; /* not every version supports it */
    time_loop(loop, repeat, seconds, &(Error){});
    loop.device->leave(loop.device);
    return done;
}
#else
bool time_cusparse(matpow_plan *, int, double *seconds, Error *error)
{
    *seconds = 0;
    return fail(error, MATPOW_NO_RESOURCE, "this build has no cuSPARSE");
}
#endif
