/* What the simulator can count of the sparse kernels: launches, sectors and bank conflicts. */
#include <math.h>

#include "support/devices.h"

enum { NODES = 1 << 15, EDGES = 20 * NODES, STEPS = 3 };

static int32_t from[EDGES], to[EDGES];

static int32_t skewed(uint64_t *seed, int nodes)
{
    return (int32_t)(pow(random_unit(seed), 3) * nodes);
}

/* Targets are skewed, so that there are rows of every length. Sources may be too. */
static void make_graph(int nodes, int edges, bool has_hubs)
{
    uint64_t seed = 1;
    for (int edge = 0; edge < edges; edge++) {
        from[edge] = has_hubs ? skewed(&seed, nodes) : (int32_t)(random_bits(&seed) % nodes);
        to[edge] = skewed(&seed, nodes);
    }
}

#define LIMIT(count, most)                                                                         \
    CHECK_THAT((count) <= (most), #count " is %g, over %g", (double)(count), (double)(most))

static SimCounters count_walk(int nodes, int edges, bool has_hubs, const double *weights)
{
    const SimControl *sim = simulator_or_skip();
    matpow_context *context = open_or_skip((matpow_options){"cuda"});
    make_graph(nodes, edges, has_hubs);
    matpow_walk_job job = {nodes,
                           edges,
                           from,
                           to,
                           .weighted = weights,
                           .damping = 0.85,
                           STEPS,
                           .strategy.kernel = "step"};
    matpow_error error = {};
    matpow_plan *plan = matpow_plan_walk(context, &job, &error);
    static double scores[NODES];
    matpow_walk_input input = {.weights = weights};
    matpow_walk_result result = {scores};
    sim->reset_counters();
    CHECK_DONE(plan && matpow_run_walk(plan, &input, &result, &error), error);
    SimCounters counters = sim->counters();
    matpow_comparison comparison;
    CHECK_DONE(matpow_compare_walk(plan, &input, &result, &comparison, &error), error);
    CHECK_THAT(comparison.agrees, "plain steps differ by %g", comparison.max_error);
    matpow_free(plan);
    matpow_close(context);
    return counters;
}

/* An edge's share is a sector of its own. Its source, and the nodes' arrays, are dense. */
TEST(a_step_reads_a_sector_an_edge_and_writes_each_node_once)
{
    SimCounters counters = count_walk(NODES, EDGES, false, nullptr);
    LIMIT(counters.launches, STEPS + 1);
    LIMIT(counters.graph_launches, 1);
    LIMIT(counters.global_loads.sectors, STEPS * 1.5 * EDGES);
    LIMIT(counters.global_stores.bytes, 1.1 * (STEPS + 2) * NODES * sizeof(double));
    LIMIT(counters.shared_loads.conflicts + counters.shared_stores.conflicts, 0);
    LIMIT(counters.bytes_to_host, NODES * sizeof(double) + sizeof(unsigned));
    counters = count_walk(100, 400, false, nullptr);
    LIMIT(counters.launches, 1);
}

TEST(a_step_finds_the_shares_of_hubs_in_shared_memory)
{
    static double weights[EDGES];
    for (int edge = 0; edge < EDGES; edge++)
        weights[edge] = 1 + edge % 7;
    for (int weighted = 0; weighted < 2; weighted++) {
        SimCounters counters = count_walk(NODES, EDGES, true, weighted ? weights : nullptr);
        LIMIT(0.25 * STEPS * EDGES * sizeof(double), counters.shared_loads.bytes);
    }
}

/* Were its entries left in their own order, a narrow panel's banks would collide far more. */
TEST(a_panel_stays_in_shared_memory_for_all_its_steps)
{
    enum { SMALL = 2000, FEW = 8 * SMALL };
    const SimControl *sim = simulator_or_skip();
    matpow_context *context = open_or_skip((matpow_options){"cuda"});
    make_graph(SMALL, FEW, false);
    matpow_sparse_job job = {
        {SMALL, 1, (uint64_t[]){STEPS}, 1, .strategy.kernel = "panel"}, FEW, from, to};
    matpow_error error = {};
    matpow_plan *plan = matpow_plan_sparse(context, &job, &error);
    static double power[SMALL][SMALL];
    sim->reset_counters();
    CHECK_DONE(plan && matpow_run_sparse(plan, nullptr, nullptr, power, &error), error);
    SimCounters counters = sim->counters();
    LIMIT(counters.launches, 2);
    LIMIT(counters.global_stores.bytes, 2 * sizeof power);
    LIMIT(counters.global_loads.sectors, 6 * counters.global_loads.requests);
    LIMIT(counters.shared_loads.bytes, 1.2 * STEPS * FEW * SMALL * sizeof(double));
    LIMIT(counters.shared_loads.conflicts, 2.5 * counters.shared_loads.requests);
    matpow_free(plan);
    matpow_close(context);
}
