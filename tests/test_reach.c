/* Panels that take only the rows which their columns have reached, against loops over the edges. */
#include <math.h>
#include <string.h>

#include "base/integers.h"
#include "run/plan.h"
#include "support/devices.h"

enum { SIDE = 30, NODES = SIDE * SIDE + 20, MOST_EDGES = 4 * NODES, RESULTS = 3 };
static const uint64_t exponents[RESULTS] = {9, 1, 4};

static int32_t from[MOST_EDGES], to[MOST_EDGES];
static double weights[MOST_EDGES], output[RESULTS * NODES * NODES];

/* A grid with some one-way streets, so that some nodes are never read, and a ring apart from it. */
static int make_streets(uint64_t seed)
{
    int edges = 0;
    for (int32_t node = 0; node < NODES; node++) {
        for (int way = 0; way < 4; way++) {
            int32_t next = node + (int[]){1, -1, SIDE, -SIDE}[way], grid = SIDE * SIDE;
            if (node >= grid)
                next = grid + (node + 1) % (NODES - grid);
            else if (next < 0 || next >= grid || random_unit(&seed) < 0.3)
                continue;
            from[edges] = node, to[edges] = next;
            weights[edges++] = 1 + (int)(random_bits(&seed) % 3);
        }
    }
    return edges;
}

/* Every number is a whole one that the job's type holds. */
static void power_column(const matpow_sparse_job *job, int column, uint64_t k, double *x)
{
    bool lengths = job->power.semiring;
    double zero = lengths ? INFINITY : 0, one = !lengths, next[NODES];
    for (int i = 0; i < NODES; i++)
        x[i] = i == column ? one : zero;
    while (k--) {
        for (int i = 0; i < NODES; i++)
            next[i] = i == column && job->power.series == MATPOW_SUM ? one : zero;
        for (int edge = 0; edge < job->edges; edge++) {
            double *sum = &next[from[edge]], a = weights[edge], b = x[to[edge]];
            *sum = lengths ? fmin(*sum, a + b) : *sum + a * b;
        }
        memcpy(x, next, sizeof next);
    }
}

static void check_columns(const matpow_sparse_job *job)
{
    bool whole = job->question == MATPOW_WHOLE;
    for (int each = 0; each < RESULTS * NODES; each += 7) {
        int result = each / NODES, j = each % NODES;
        double x[NODES];
        power_column(job, j, exponents[result], x);
        for (int i = whole ? 0 : j; i < (whole ? NODES : j + 1); i++) {
            double found =
                get_value(output, job->power.type, whole ? (result * NODES + i) * NODES + j : each);
            CHECK_THAT(found == x[i], "entry (%d, %d) is %g, not %g", i, j, found, x[i]);
        }
    }
}

TEST(a_panel_that_follows_its_reach_misses_nothing)
{
    static const matpow_power_job kinds[] = {
        {.type = MATPOW_F64},
        {.type = MATPOW_F64, .series = MATPOW_SUM},
        {.type = MATPOW_F32, .semiring = "min-plus"},
    };
    matpow_context *context = open_or_skip((matpow_options){"cpu"});
    for (int round = 0; round < 2 * LENGTH(kinds); round++) {
        matpow_sparse_job job = {kinds[round / 2], make_streets(round), from, to,
                                 round % 2 ? MATPOW_DIAGONAL : MATPOW_WHOLE};
        job.power.size = NODES, job.power.count = 1, job.power.strategy.kernel = "panel";
        job.power.exponents = exponents, job.power.exponent_count = RESULTS;
        matpow_error error = {};
        matpow_plan *plan = matpow_plan_sparse(context, &job, &error);
        CHECK_DONE(plan && matpow_run_sparse(plan, weights, nullptr, output, &error), error);
        CHECK(strstr(plan->program->kernels[0].source, "spread(reach)"));
        check_columns(&job);
        matpow_free(plan);
    }
    matpow_close(context);
}
