/* Control flow, exchanges between threads, the memory spaces, and what the counters make of them.
 */
#include "sim/rig.h"

#include <math.h>
#include <stdio.h>

enum { THREADS = 96, INPUTS = 32 * THREADS };
static int inputs[INPUTS], results[THREADS];

static void run_on_inputs(CUfunction kernel)
{
    uint64_t seed = 2;
    for (int i = 0; i < INPUTS; i++)
        inputs[i] = (int)(random_bits(&seed) % 2000) - 1000;
    Arguments arguments = {upload(inputs, sizeof inputs), zeros(sizeof results), 3};
    sim_control.reset_counters();
    OK(launch(kernel, (Shape){THREADS, .shared_bytes = sizeof inputs}, arguments));
    download(results, arguments.out, sizeof results);
}

/* Runs a body with n = 3, and compares each thread's out[t] with an expression in t. */
#define CHECK_THREADS(body, expected)                                                              \
    do {                                                                                           \
        run_on_inputs(kernel_of("int", body));                                                     \
        for (int t = 0; t < THREADS; t++)                                                          \
            CHECK_THAT(results[t] == (int)(expected), "thread %d gave %d", t, results[t]);         \
    } while (0)

static int collatz_steps(int x)
{
    int steps = 0;
    for (; x > 1; steps++)
        x = x % 2 ? 3 * x + 1 : x / 2;
    return steps;
}

TEST(lanes_diverge_in_a_loop_and_meet_again)
{
    CHECK_THREADS("int steps = 0;"
                  "for (int x = t; x > 1; steps++) if (x % 2) x = n * x + 1; else x /= 2;"
                  "out[t] = __shfl_xor_sync(~0u, steps, 5);",
                  collatz_steps(t ^ 5));
}

TEST(shuffles_keep_within_their_segments)
{
    CHECK_THREADS("out[t] = __shfl_up_sync(~0u, in[t], n, 8);", inputs[t % 8 < 3 ? t : t - 3]);
    CHECK_THREADS("out[t] = __shfl_down_sync(~0u, in[t], n, 16);", inputs[t % 16 > 12 ? t : t + 3]);
    CHECK_THREADS("out[t] = __shfl_sync(~0u, in[t], 7 * t, 4);", inputs[t / 4 * 4 + 7 * t % 4]);
}

static int sum_of(int first, int count)
{
    int sum = 0;
    for (int i = first; i < first + count; i++)
        sum += inputs[i];
    return sum;
}

TEST(votes_and_reductions_take_their_members)
{
    CHECK_THREADS("out[t] = __ballot_sync(0xffu << (t & 24), t % 2);", 0xaaU << (t & 24));
    CHECK_THREADS("out[t] = __any_sync(~0u, t == 40) + 2 * __all_sync(~0u, t > n);",
                  (t / 32 == 1) + 2 * (t >= 32));
    CHECK_THREADS("out[t] = __reduce_add_sync(0xffffu << (t & 16), in[t]);", sum_of(t & ~15, 16));
    CHECK_THREADS("out[t] = __reduce_min_sync(~0u, t - 40);", t / 32 * 32 - 40);
    CHECK_THREADS("if (t % 32 < n) out[t] = __activemask();", t % 32 < 3 ? 7 : 0);
}

TEST(barriers_carry_votes_and_ignore_warps_that_have_exited)
{
    CHECK_THREADS("if (t >= 64) return;"
                  "out[t] = __syncthreads_count(t > n) + 100 * __syncthreads_or(t == 40)"
                  "    + 1000 * __syncthreads_and(t != 40) + 10000 * __syncthreads_and(n);",
                  t < 64 ? 10160 : 0);
}

TEST(a_warp_can_arrive_at_a_barrier_without_waiting)
{
    CHECK_THREADS(
        "if (t >= 64) { dynamic[t] = in[t]; asm volatile(\"bar.arrive 2, 96;\" ::: \"memory\"); }"
        "else { asm volatile(\"bar.sync 2, 96;\" ::: \"memory\"); out[t] = dynamic[64 + t % 32]; }",
        t < 64 ? inputs[64 + t % 32] : 0);
}

TEST(atomics_count_every_thread)
{
    CHECK_THREADS("__shared__ int sum, most;"
                  "sum = most = 0; __syncthreads();"
                  "atomicAdd(&sum, in[t]); atomicMax(&most, t - 40); atomicOr(out, 1 << t % 8);"
                  "__threadfence(); __syncthreads();"
                  "if (t) out[t] = sum + most + atomicCAS(in + t, in[t], 0);",
                  t ? sum_of(0, THREADS) + 55 + inputs[t] : 255);
}

TEST(one_generic_load_reaches_every_space)
{
    run_on_inputs(load(
        "struct Arguments { int *in, *out, n; };"
        "__constant__ int table[4] = {10, 20, 30, 40};"
        "__shared__ int staged[96];"
        "__device__ __noinline__ int fetch(const int *from, int i) { return i < 0 ? 0 : from[i]; }"
        "extern \"C\" __global__ void kernel(Arguments x) {"
        "    int t = threadIdx.x, own[4] = {t, -t, 2 * t, x.n};"
        "    staged[t] = 5 * t; __syncthreads();"
        "    const int *places[] = {x.in, staged, own, table};"
        "    x.out[t] = fetch(places[t % 4], t % 5 - 1) + fetch(table, 0); }"));
    for (int t = 0; t < THREADS; t++) {
        const int places[][4] = {{inputs[0], inputs[1], inputs[2], inputs[3]},
                                 {0, 5, 10, 15},
                                 {t, -t, 2 * t, 3},
                                 {10, 20, 30, 40}};
        CHECK(results[t] == 10 + (t % 5 ? places[t % 4][t % 5 - 1] : 0));
    }
}

TEST(narrow_loads_extend_their_sign)
{
    CHECK_THREADS(
        "short2 pair = ((short2 *)in)[t]; out[t] = pair.x + pair.y + ((signed char *)in)[t];",
        inputs[t] - (inputs[t] < 0) + ((signed char *)inputs)[t]);
}

TEST(the_maths_library_runs)
{
    CHECK_THREADS("out[t] = 1e3 * (pow(1.1, (double)t) + log(t + 0.5) + ldexp(exp(0.01 * t), n));",
                  1e3 * (pow(1.1, t) + log(t + 0.5) + 8 * exp(0.01 * t)));
}

TEST(cp_async_fills_with_zeros_beyond_its_source)
{
    CHECK_THREADS(
        "unsigned to = __cvta_generic_to_shared(dynamic + 4 * t);"
        "asm volatile(\"cp.async.cg.shared.global [%0], [%1], 16, %2; cp.async.wait_all;\""
        "    :: \"r\"(to), \"l\"(t % 5 ? in + 4 * t : 0), \"r\"(t % 5 * 4) : \"memory\");"
        "for (int i = 0; i < 4; i++) out[t] += dynamic[4 * t + i];",
        sum_of(4 * t, t % 5));
}

TEST(threads_and_blocks_are_numbered_along_each_axis)
{
    enum { BLOCKS = 6, PARTIAL = 40 };
    int numbers[BLOCKS][PARTIAL];
    Arguments arguments = {.out = upload(nullptr, sizeof numbers)};
    OK(launch(kernel_of("int", "out[(blockIdx.y * gridDim.x + blockIdx.x) * blockDim.x + t] ="
                               "    1000 * blockIdx.y + 100 * blockIdx.x + t; __syncthreads();"),
              (Shape){PARTIAL, 2, 3}, arguments));
    download(numbers, arguments.out, sizeof numbers);
    for (int block = 0; block < BLOCKS; block++)
        for (int t = 0; t < PARTIAL; t++)
            CHECK(numbers[block][t] == 1000 * (block / 2) + 100 * (block % 2) + t);
}

TEST(sectors_and_widths_are_counted)
{
    run_on_inputs(kernel_of("int", "int4 v = ((int4 *)in)[t];"
                                   "out[t] = v.x + v.y + v.z + v.w + in[32 * t] + in[n];"));
    SimCounters counted = sim_control.counters();
    enum { WARPS = THREADS / 32 };
    CHECK(counted.launches == 1 && counted.bytes_to_host == sizeof results);
    CHECK(counted.global_loads.requests == 3 * WARPS && counted.global_loads.bytes == 24 * THREADS);
    CHECK(counted.global_loads.by_width[16] == WARPS &&
          counted.global_loads.by_width[4] == 2 * WARPS);
    CHECK(counted.global_loads.sectors == (16 + 32 + 1) * WARPS);
    CHECK(counted.global_stores.requests == WARPS && counted.global_stores.sectors == 4 * WARPS);
}

/* Stores at one stride, loads at another, and checks the replays in each warp. */
static void check_conflicts(const char *type, int store_stride, uint64_t store_replays,
                            const char *load_index, uint64_t load_replays)
{
    char body[256];
    snprintf(body, sizeof body,
             "dynamic[t * %d] = in[t]; __syncthreads();"
             "in[t] = dynamic[%s];",
             store_stride, load_index);
    run_on_inputs(kernel_of(type, body));
    SimCounters counted = sim_control.counters();
    CHECK(counted.shared_stores.conflicts == store_replays * counted.shared_stores.requests);
    CHECK(counted.shared_loads.conflicts == load_replays * counted.shared_loads.requests);
    CHECK(counted.shared_loads.requests == THREADS / 32);
}

TEST(bank_conflicts_are_counted_for_loads_and_stores_apart)
{
    check_conflicts("int", 32, 31, "32 * (t % 2)", 1);
    check_conflicts("int", 3, 0, "3 * (t / 4)", 0);
    check_conflicts("short", 1, 0, "t % 2 * 64", 1);
    check_conflicts("double", 1, 0, "2 * (t % 32)", 2);
    check_conflicts("int4", 2, 4, "2 * (t % 4)", 0);
}
