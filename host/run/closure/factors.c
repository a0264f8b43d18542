/* Sparse elimination. Taking out a node joins each edge into it to each edge out of it, so the node
 * with the fewest such pairs goes first, after Markowitz. Its edges stay, as the factors. */
#include "base/integers.h"
#include "run/closure/heap.h"
#include "run/closure/solve.h"

enum { OUT, IN, MOST_FILL = 1 << 23 };

typedef struct {
    int32_t ends[2]; /* the node that it is OUT of, and the one that it goes IN to */
    int32_t next[2]; /* in those nodes' lists; edges count from 1 */
    double weight;
} Edge;

typedef struct {
    int32_t first[2], degree[2]; /* the degrees count only edges whose other end is still there */
    int32_t turn;                /* from 1, once it has been taken out */
    double loop, size;           /* its edge to itself and then that one's star; its terms' sizes */
} Node;

typedef struct {
    const Semiring *semiring;
    Arena *arena;
    Node *nodes;
    Edge *edges;
    int32_t *table; /* open addressing, from a pair of nodes to their edge */
    int64_t count, room, table_size;
    int32_t *order, *outward;
    bool has_signs;
} Factors;

static int32_t *slot_of(const Factors *factors, int32_t from, int32_t to)
{
    uint64_t hash = (((uint64_t)from << 32 | (uint32_t)to) * 0x9e3779b97f4a7c15) >> 32;
    for (;; hash++) {
        int32_t *slot = &factors->table[hash & (factors->table_size - 1)];
        if (!*slot ||
            (factors->edges[*slot].ends[OUT] == from && factors->edges[*slot].ends[IN] == to))
            return slot;
    }
}

static void grow_table(Factors *factors)
{
    factors->table_size = larger(1024, 4 * factors->table_size);
    factors->table = NEW(factors->arena, int32_t, factors->table_size);
    for (int32_t i = 1; i <= factors->count; i++)
        *slot_of(factors, factors->edges[i].ends[OUT], factors->edges[i].ends[IN]) = i;
}

/* Adds a b to the edge's weight. */
static void add_to_edge(Factors *factors, int32_t from, int32_t to, double a, double b)
{
    Node *source = &factors->nodes[from], *target = &factors->nodes[to];
    if (from == to) {
        source->loop = with_term(factors->semiring, source->loop, a, b);
        source->size += factors->has_signs ? fabs(a * b) : 0;
        return;
    }
    if (2 * factors->count >= factors->table_size)
        grow_table(factors);
    int32_t *slot = slot_of(factors, from, to);
    if (!*slot) {
        *slot = (int32_t)++factors->count;
        factors->edges[*slot] =
            (Edge){{from, to}, {source->first[OUT], target->first[IN]}, factors->semiring->zero};
        source->first[OUT] = target->first[IN] = *slot;
        source->degree[OUT]++, target->degree[IN]++;
    }
    factors->edges[*slot].weight = with_term(factors->semiring, factors->edges[*slot].weight, a, b);
}

static double pairs_at(const Node *node)
{
    return (double)node->degree[IN] * node->degree[OUT];
}

static void take_out(Factors *factors, int32_t index, int32_t turn, Heap *heap)
{
    const Semiring *semiring = factors->semiring;
    const Edge *edges = factors->edges;
    Node *nodes = factors->nodes, *node = &nodes[index];
    node->turn = turn, factors->order[turn - 1] = index;
    node->loop = (double)compute_formula(semiring, semiring->star, node->loop, 0, 0);
    int count = 0;
    for (int32_t out = node->first[OUT]; out; out = edges[out].next[OUT])
        if (!nodes[edges[out].ends[IN]].turn)
            factors->outward[count++] = out;
    for (int32_t in = node->first[IN]; in; in = edges[in].next[IN]) {
        double through = with_term(semiring, semiring->zero, edges[in].weight, node->loop);
        for (int i = 0; i < count && !nodes[edges[in].ends[OUT]].turn; i++)
            add_to_edge(factors, edges[in].ends[OUT], edges[factors->outward[i]].ends[IN], through,
                        edges[factors->outward[i]].weight);
    }
    for (int way = OUT; way <= IN; way++) {
        for (int32_t edge = node->first[way]; edge; edge = edges[edge].next[way]) {
            int32_t other = edges[edge].ends[!way];
            nodes[other].degree[!way]--;
            if (!nodes[other].turn &&
                pairs_at(&nodes[other]) < heap->items[heap->places[other] - 1].key)
                heap_lower(heap, other, pairs_at(&nodes[other]));
        }
    }
}

/* Keys that have risen are put right only when they come to the top. With signs and no pivoting,
 * elimination is trusted only while no pivot cancels or grows by much. */
static Verdict factor(Factors *factors, const Equations *equations, double work, Error *error)
{
    const Reach *reach = equations->reach;
    Heap heap = new_heap(factors->arena, equations->graph->nodes);
    for (int64_t i = 0; i < reach->count; i++)
        heap_lower(&heap, reach->nodes[i], pairs_at(&factors->nodes[reach->nodes[i]]));
    for (int32_t turn = 0; heap.count;) {
        Ranked least = heap_pop(&heap);
        const Node *node = &factors->nodes[least.node];
        double pairs = pairs_at(node);
        if (pairs > least.key) {
            heap_lower(&heap, least.node, pairs);
            continue;
        }
        work -= pairs;
        if (pairs * (double)heap.count / 3 > work ||
            (double)factors->count + pairs >= (double)factors->room ||
            (factors->has_signs && !(node->size < 1e3 && fabs(1 - node->loop) > 1e-6)))
            return GAVE_UP;
        if (!factors->has_signs && !converges(factors->semiring, node->loop, 4 * DBL_EPSILON))
            return fail_at_row(error, MATPOW_NO_ANSWER, diverges_at, least.node), FAILED;
        take_out(factors, least.node, ++turn, &heap);
        if (turn % 256 == 0 &&
            !tell_progress(equations->watcher, turn / (double)reach->count, error))
            return FAILED;
    }
    return SOLVED;
}

/* Adds what flows in from the nodes that were taken out before it, or else after it. */
static double inflow(const Factors *factors, const Node *node, const double *x, double sum,
                     bool before)
{
    for (int32_t in = node->first[IN]; in; in = factors->edges[in].next[IN]) {
        const Edge *edge = &factors->edges[in];
        if ((factors->nodes[edge->ends[OUT]].turn < node->turn) == before)
            sum = with_term(factors->semiring, sum, x[edge->ends[OUT]], edge->weight);
    }
    return sum;
}

/* x = x A*. */
static void substitute(const Factors *factors, int64_t count, double *x)
{
    const Semiring *semiring = factors->semiring;
    for (const int32_t *at = factors->order; at < factors->order + count; at++) {
        const Node *node = &factors->nodes[*at];
        x[*at] =
            with_term(semiring, semiring->zero, inflow(factors, node, x, x[*at], true), node->loop);
    }
    for (int64_t turn = count - 1; turn >= 0; turn--) {
        int32_t at = factors->order[turn];
        const Node *node = &factors->nodes[at];
        x[at] =
            with_term(semiring, x[at], inflow(factors, node, x, semiring->zero, false), node->loop);
    }
}

/* b A* A* over b A* is the mean length of the paths that make the solution, and each of their edges
 * brings a rounding. Returns a node where that leaves no digit, or NONE. */
static int32_t doubtful_node(const Factors *factors, const Reach *reach, const double *x,
                             double *sizes, double *lengths)
{
    int32_t worst = NONE;
    double most = 0.25 / DBL_EPSILON;
    if (!factors->semiring->is.arithmetic || factors->has_signs)
        return NONE;
    for (int64_t i = 0; i < reach->count; i++)
        sizes[reach->nodes[i]] = fabs(x[reach->nodes[i]]);
    substitute(factors, reach->count, sizes);
    for (int64_t i = 0; i < reach->count; i++)
        lengths[reach->nodes[i]] = sizes[reach->nodes[i]];
    substitute(factors, reach->count, lengths);
    for (int64_t turn = 0; turn < reach->count; turn++) {
        int32_t node = factors->order[turn];
        if (lengths[node] > most * sizes[node] && sizes[node] > DBL_MIN && isfinite(lengths[node]))
            worst = worst == NONE || factors->nodes[node].loop > factors->nodes[worst].loop ? node
                                                                                            : worst;
    }
    return worst;
}

static void take_edges(Factors *factors, const Equations *equations)
{
    const Graph *graph = equations->graph;
    const Semiring *semiring = factors->semiring;
    for (int32_t node = 0; node < graph->nodes; node++) {
        factors->nodes[node].loop = semiring->zero;
        for (int64_t place = graph->offsets[node];
             place < graph->offsets[node + 1] && equations->reach->has[node]; place++) {
            double weight = graph->weights[place];
            factors->has_signs |= weight != size_of(semiring, weight);
            if (weight != semiring->zero)
                add_to_edge(factors, node, graph->targets[place], weight, semiring->one);
        }
    }
}

/* Whether x solves equations that differ from the given ones by little more than rounding. */
static bool fits(const Equations *equations, int64_t vector, const double *x, double *residuals,
                 double *sizes)
{
    const SparseJob *sparse = equations->sparse;
    const Graph *graph = equations->graph;
    for (int64_t node = 0; node < graph->nodes; node++) {
        residuals[node] = get_value(equations->data.vectors, sparse->job.type,
                                    vector_place(sparse, vector, node)) -
                          x[node];
        sizes[node] = fabs(x[node]) + DBL_MIN / DBL_EPSILON;
    }
    for (int64_t node = 0; node < graph->nodes; node++) {
        for (int64_t place = graph->offsets[node]; place < graph->offsets[node + 1]; place++) {
            double term = x[node] * graph->weights[place];
            residuals[graph->targets[place]] += term, sizes[graph->targets[place]] += fabs(term);
        }
    }
    int64_t node = 0;
    while (node < graph->nodes && fabs(residuals[node]) <= 1e4 * DBL_EPSILON * sizes[node])
        node++;
    return node == graph->nodes;
}

static Verdict solve(const Factors *factors, const Equations *equations, Error *error)
{
    const SparseJob *sparse = equations->sparse;
    int64_t n = sparse->job.size;
    double *x = NEW(factors->arena, double, 3 * n);
    for (int64_t vector = 0; vector < sparse->width; vector++) {
        for (int64_t node = 0; node < n; node++)
            x[node] = get_value(equations->data.vectors, sparse->job.type,
                                vector_place(sparse, vector, node));
        int32_t doubtful = doubtful_node(factors, equations->reach, x, x + n, x + 2 * n);
        if (doubtful != NONE)
            return fail_at_row(error, MATPOW_NO_ANSWER, diverges_at, doubtful), FAILED;
        substitute(factors, equations->reach->count, x);
        if (factors->has_signs && !fits(equations, vector, x, x + n, x + 2 * n))
            return GAVE_UP;
        for (int64_t node = 0; node < n; node++)
            set_value(equations->data.output, sparse->job.type, vector_place(sparse, vector, node),
                      x[node]);
    }
    return SOLVED;
}

Verdict eliminate_nodes(Arena *arena, const Equations *equations, double work, Error *error)
{
    enum { BYTES_AN_EDGE = sizeof(Edge) + 11 * sizeof(int32_t) };
    int64_t n = equations->graph->nodes, room = 3 * equations->graph->edges + MOST_FILL;
    if (room > INT32_MAX / 2 || (size_t)room * BYTES_AN_EDGE > matpow_host_memory())
        return GAVE_UP;
    Factors factors = {
        equations->sparse->job.semiring,  arena,        NEW(arena, Node, n),
        NEW(arena, Edge, room + 1),       .room = room, .order = NEW(arena, int32_t, n),
        .outward = NEW(arena, int32_t, n)};
    take_edges(&factors, equations);
    Verdict verdict = factor(&factors, equations, work, error);
    return verdict == SOLVED ? solve(&factors, equations, error) : verdict;
}
