/* What the simulator can count of the sparse kernels: launches, sectors and bank conflicts. */
#include "support/devices.h"

enum { NODES = 2048, EDGES = 16 * NODES, STEPS = 6 };

static int32_t from[EDGES], to[EDGES];

/* Targets are skewed, so that there are rows of every length. */
static void make_graph(int nodes, int edges)
{
    uint64_t seed = 1;
    for (int edge = 0; edge < edges; edge++) {
        double u = random_unit(&seed);
        from[edge] = (int32_t)(random_bits(&seed) % nodes), to[edge] = (int32_t)(u * u * nodes);
    }
}

#define LIMIT(count, most)                                                                         \
    CHECK_THAT((count) <= (most), #count " is %g, over %g", (double)(count), (double)(most))

static SimCounters count_walk(int nodes, int edges)
{
    const SimControl *sim = simulator_or_skip();
    matpow_context *context = open_or_skip((matpow_options){"cuda"});
    make_graph(nodes, edges);
    matpow_walk_job job = {
        nodes, edges, from, to, .damping = 0.85, STEPS, .strategy.kernel = "step"};
    matpow_error error = {};
    matpow_plan *plan = matpow_plan_walk(context, &job, &error);
    static double scores[NODES];
    sim->reset_counters();
    CHECK_DONE(plan && matpow_run_walk(plan, nullptr, &(matpow_walk_result){scores}, &error),
               error);
    SimCounters counters = sim->counters();
    matpow_free(plan);
    matpow_close(context);
    return counters;
}

/* An edge's share is a sector of its own. Its source, and the nodes' arrays, are nearly dense. */
TEST(a_step_reads_a_sector_an_edge_and_writes_each_node_once)
{
    SimCounters counters = count_walk(NODES, EDGES);
    LIMIT(counters.launches, STEPS + 1);
    LIMIT(counters.graph_launches, 1);
    LIMIT(counters.global_loads.sectors, STEPS * (1.5 * EDGES + 2 * NODES));
    LIMIT(counters.global_stores.bytes, 1.1 * (STEPS + 2) * NODES * sizeof(double));
    LIMIT(counters.shared_loads.conflicts + counters.shared_stores.conflicts, 0);
    LIMIT(counters.bytes_to_host, NODES * sizeof(double) + sizeof(unsigned));
    counters = count_walk(100, 400);
    LIMIT(counters.launches, 1);
}

/* A narrow panel's rows are gathered at random, so its banks must collide. */
TEST(a_panel_stays_in_shared_memory_for_all_its_steps)
{
    enum { SMALL = 256, FEW = 8 * SMALL };
    const SimControl *sim = simulator_or_skip();
    matpow_context *context = open_or_skip((matpow_options){"cuda"});
    make_graph(SMALL, FEW);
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
    LIMIT(counters.shared_loads.conflicts, 6 * counters.shared_loads.requests);
    matpow_free(plan);
    matpow_close(context);
}
