/* Graphs captured from one stream: a list of tasks with their arguments frozen. */
#include "sim/driver/driver.h"

#include <pthread.h>
#include <stdlib.h>

typedef struct {
    Task *task;
    void *arguments;
    size_t size;
} Node;

/* An executable graph is a copy of one of these, under another class. */
struct CUgraph_st {
    Object object;
    Node *nodes;
    int node_count;
    bool is_spoiled;
    CUstreamCaptureMode mode; /* relaxed once the capture has ended */
    pthread_t capturer;
};

static void release_graph(void *object)
{
    CUgraph graph = object;
    for (int i = 0; i < graph->node_count; i++)
        free(graph->nodes[i].arguments);
    free(graph->nodes);
}

static const Class graph_class = {"graph", release_graph};
static const Class executable_class = {"executable graph", release_graph};

CUresult graph_record(CUgraph graph, Task *task, const void *arguments, size_t size)
{
    if (graph->is_spoiled)
        return CUDA_ERROR_STREAM_CAPTURE_INVALIDATED;
    *APPEND(graph->nodes, graph->node_count) = (Node){task, copy_of(arguments, size), size};
    return CUDA_SUCCESS;
}

CUresult graph_refuse(CUgraph graph)
{
    graph->is_spoiled = true;
    return misuse(CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED, "not allowed during a capture");
}

static bool is_ours(CUgraph graph)
{
    return pthread_equal(graph->capturer, pthread_self());
}

CUresult refuse_if_capturing()
{
    for (CUgraph graph = nullptr; (graph = object_next(&graph_class, graph));)
        if (graph->mode == CU_STREAM_CAPTURE_MODE_GLOBAL ||
            (graph->mode == CU_STREAM_CAPTURE_MODE_THREAD_LOCAL && is_ours(graph)))
            return graph_refuse(graph);
    return CUDA_SUCCESS;
}

CUresult cuStreamBeginCapture(CUstream stream, CUstreamCaptureMode mode)
{
    ENTER(NEEDS_CONTEXT);
    TRY(stream_check(stream));
    if (stream->capture)
        return misuse(CUDA_ERROR_ILLEGAL_STATE, "the stream is already capturing");
    stream->capture = object_create(&graph_class, sizeof *stream->capture);
    stream->capture->mode = mode;
    stream->capture->capturer = pthread_self();
    return CUDA_SUCCESS;
}

CUresult cuStreamEndCapture(CUstream stream, CUgraph *result)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    *result = nullptr;
    TRY(stream_check(stream));
    CUgraph graph = stream->capture;
    if (!graph)
        return misuse(CUDA_ERROR_ILLEGAL_STATE, "the stream is not capturing");
    if (graph->mode != CU_STREAM_CAPTURE_MODE_RELAXED && !is_ours(graph))
        return misuse(CUDA_ERROR_STREAM_CAPTURE_WRONG_THREAD, "another thread began the capture");
    stream->capture = nullptr;
    graph->mode = CU_STREAM_CAPTURE_MODE_RELAXED;
    if (status || graph->is_spoiled)
        return object_destroy(&graph_class, graph,
                              status ? status : CUDA_ERROR_STREAM_CAPTURE_INVALIDATED);
    *result = graph;
    return CUDA_SUCCESS;
}

CUresult cuGraphInstantiateWithFlags(CUgraphExec *result, CUgraph graph, unsigned long long flags)
{
    ENTER(NEEDS_CONTEXT);
    TRY(object_check(&graph_class, graph));
    if (flags)
        return misuse(CUDA_ERROR_NOT_SUPPORTED, "flags %#llx are not simulated", flags);
    CUgraph copy = object_create(&executable_class, sizeof *copy);
    for (const Node *node = graph->nodes; node < graph->nodes + graph->node_count; node++)
        graph_record(copy, node->task, node->arguments, node->size);
    *result = (CUgraphExec)copy;
    return CUDA_SUCCESS;
}

CUresult cuGraphLaunch(CUgraphExec executable, CUstream stream)
{
    ENTER(NEEDS_CONTEXT);
    TRY(object_check(&executable_class, executable));
    TRY(stream_check(stream));
    CUgraph graph = (CUgraph)executable;
    if (stream->capture)
        return graph_refuse(stream->capture);
    counters.graph_launches++;
    for (const Node *node = graph->nodes; node < graph->nodes + graph->node_count; node++)
        TRY(stream_submit(stream, node->task, node->arguments, node->size));
    return CUDA_SUCCESS;
}

CUresult cuGraphDestroy(CUgraph graph)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    return object_destroy(&graph_class, graph, status);
}

CUresult cuGraphExecDestroy(CUgraphExec executable)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    return object_destroy(&executable_class, executable, status);
}
