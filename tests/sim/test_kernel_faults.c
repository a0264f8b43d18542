/* Each check on kernels, shown on a kernel that is sound when n is 0 and faulty when n is 1. */
#include "sim/rig.h"

enum { BUFFER_BYTES = 64 * sizeof(int) };
static const Shape two_warps = {.threads = 64, .shared_bytes = BUFFER_BYTES};

static void check_twins(const char *body, Shape shape, CUresult code, const char *words)
{
    CUfunction kernel = kernel_of("int", body);
    Arguments arguments = {zeros(BUFFER_BYTES), upload(nullptr, BUFFER_BYTES)};
    OK(run(kernel, shape, arguments));
    CHECK(sim_control.counters().faults == 0);
    arguments.n = 1;
    CHECK_FAULT(run(kernel, shape, arguments), code, words);
}

static void check_hazard(const char *body, const char *words)
{
    check_twins(body, two_warps, CUDA_ERROR_LAUNCH_FAILED, words);
}

static void check_range(const char *body, const char *words)
{
    check_twins(body, two_warps, CUDA_ERROR_ILLEGAL_ADDRESS, words);
}

TEST(a_fault_names_kernel_line_block_and_thread)
{
    check_twins("int i = t + n * blockIdx.x;\n"
                "int value = in[t] + 1;\n"
                "out[i] = value;\n"
                "in[t] = 0;",
                (Shape){64, .blocks = 2}, CUDA_ERROR_ILLEGAL_ADDRESS,
                "kernel, test.cu:3, block (1,0,0), thread (63,0,0): global access of 4 bytes");
}

TEST(a_fault_shows_at_the_wait_and_then_sticks)
{
    CUfunction kernel = kernel_of("int", "__trap();");
    size_t available, total;
    CHECK_FAULT(launch(kernel, two_warps, (Arguments){}), CUDA_SUCCESS, "trap");
    CHECK_CODE(cuStreamSynchronize(stream), CUDA_ERROR_LAUNCH_FAILED);
    CHECK_CODE(cuMemGetInfo(&available, &total), CUDA_ERROR_LAUNCH_FAILED);
}

TEST(global_read_before_the_start)
{
    check_range("out[t] = in[t - n];", "is out of range");
}

TEST(global_read_of_freed_memory)
{
    CUfunction kernel = kernel_of("int", "out[t] = in[0];");
    Arguments arguments = {.out = zeros(BUFFER_BYTES)};
    OK(cuMemAlloc(&arguments.in, 4));
    OK(cuMemsetD8Async(arguments.in, 0, 4, stream));
    OK(run(kernel, two_warps, arguments));
    OK(cuMemFree(arguments.in));
    CHECK_FAULT(run(kernel, two_warps, arguments), CUDA_ERROR_ILLEGAL_ADDRESS, "is out of range");
}

TEST(shared_write_past_the_end)
{
    check_range("dynamic[t + n] = t;", "shared access of 4 bytes at 0x100 is out of");
}

TEST(local_read_past_the_end)
{
    check_range("int own[4] = {1, 2, 3, t};"
                "out[t] = own[t % 4 + n];",
                "local access");
}

TEST(misaligned_vector)
{
    check_twins("*(int4 *)out = *(int4 *)(in + n);", two_warps, CUDA_ERROR_MISALIGNED_ADDRESS,
                "is misaligned");
}

TEST(unwritten_global_memory)
{
    check_hazard("if (t == 0) out[0] = 1;"
                 "__syncthreads();"
                 "in[t] = out[n];",
                 "reads unwritten memory");
}

TEST(unwritten_shared_memory)
{
    check_hazard("if (t >= n) dynamic[t] = t;"
                 "__syncthreads();"
                 "out[t] = dynamic[63 - t];",
                 "shared access at 0 reads unwritten memory");
}

TEST(shared_memory_is_not_inherited_from_the_last_block)
{
    check_twins("if (blockIdx.x == 0 || !n) dynamic[t] = t;"
                "__syncthreads();"
                "out[t] = dynamic[63 - t];",
                (Shape){64, 2, .shared_bytes = BUFFER_BYTES}, CUDA_ERROR_LAUNCH_FAILED,
                "reads unwritten memory");
}

TEST(the_unused_bytes_of_a_widened_load_need_not_be_written)
{
    check_hazard("int4 v;"
                 "if (t < 3 - n) dynamic[t] = t;"
                 "__syncthreads();"
                 "asm volatile(\".pragma \\\"used_bytes_mask 4095\\\";\""
                 "    \"ld.shared.v4.u32 {%0, %1, %2, %3}, [dynamic];\""
                 "    : \"=r\"(v.x), \"=r\"(v.y), \"=r\"(v.z), \"=r\"(v.w));"
                 "out[t] = v.x + v.y + v.z;",
                 "at 0x8 reads unwritten memory");
}

/* The warps happen to run in the order that gives the right answer. */
TEST(read_after_write_race)
{
    check_hazard("dynamic[t] = t;"
                 "if (!n) __syncthreads();"
                 "out[t] = dynamic[t % 32];",
                 "race on shared memory at 0, which thread 0 wrote");
}

TEST(write_after_read_race_is_not_hidden_by_the_writers_own_read)
{
    check_hazard("dynamic[t] = t;"
                 "__syncthreads();"
                 "out[t] = dynamic[0];"
                 "if (!n) __syncthreads();"
                 "__syncwarp();"
                 "if (t == 0) dynamic[0] = 1;",
                 "which thread 63 read");
}

TEST(writes_race_unless_they_agree)
{
    check_hazard("dynamic[0] = t * n;", "race on shared memory");
}

TEST(neighbouring_bytes_do_not_race)
{
    check_hazard("dynamic[t] = 0;"
                 "__syncthreads();"
                 "((char *)dynamic)[t >> n] = t + 1;",
                 "race on shared memory");
}

TEST(lanes_race_without_a_warp_barrier)
{
    check_hazard("dynamic[t] = t;"
                 "if (!n) __syncwarp();"
                 "out[t] = dynamic[t ^ 1];",
                 "which thread 1 wrote");
}

TEST(a_warp_barrier_orders_only_its_members)
{
    check_hazard("dynamic[t] = t;"
                 "__syncwarp(0xffffu << (t & 16));"
                 "out[t] = dynamic[t ^ (8 << n)];",
                 "which thread 16 wrote");
}

TEST(a_named_barrier_orders_only_its_members)
{
    check_hazard(
        "dynamic[t] = t;"
        "asm volatile(\"bar.sync %0, %1;\" ::\"r\"(1 + n * (t / 32)), \"r\"(64 >> n) : \"memory\");"
        "out[t] = dynamic[t % 32];",
        "which thread 0 wrote");
}

TEST(atomics_race_with_plain_accesses_only)
{
    check_hazard("dynamic[t] = 0;"
                 "__syncthreads();"
                 "atomicAdd(dynamic, 1);"
                 "if (!n) __syncthreads();"
                 "out[t] = *(volatile int *)dynamic;",
                 "race on shared memory");
}

TEST(part_of_a_warp_skips_a_barrier)
{
    check_hazard("if (t < 64 - n) __syncthreads();"
                 "out[t] = t;",
                 "divergent barrier");
}

TEST(warps_wait_at_different_barriers)
{
    check_hazard("if (t < 64 >> n) asm volatile(\"bar.sync 0;\");"
                 "else asm volatile(\"barrier.sync 0;\");",
                 "divergent barrier: warp 0 waits at another one");
}

TEST(a_barrier_waits_for_too_many)
{
    check_hazard("asm volatile(\"bar.sync 1, %0;\" ::\"r\"(64 + 32 * n));",
                 "warps that never come");
}

TEST(lanes_wait_at_different_barriers)
{
    check_hazard("if (t >= n) out[t] = __shfl_xor_sync(~0u, t, 1);"
                 "__syncthreads();",
                 "lanes of its warp that never come");
}

#define START_COPY                                                                                 \
    "unsigned to = __cvta_generic_to_shared(dynamic + t);"                                         \
    "asm volatile(\"cp.async.ca.shared.global [%0], [%1], 4;\" ::\"r\"(to), \"l\"(in + t));"

TEST(cp_async_is_read_with_too_few_groups_waited_for)
{
    check_hazard(START_COPY "asm volatile(\"cp.async.commit_group;\");"
                            "if (!n) asm volatile(\"cp.async.commit_group;\");"
                            "asm volatile(\"cp.async.wait_group 1;\" ::: \"memory\");"
                            "__syncthreads();"
                            "out[t] = dynamic[63 - t];",
                 "needs a wait for the cp.async of thread 31");
}

TEST(cp_async_is_read_by_another_thread_without_a_barrier)
{
    check_hazard(START_COPY "__syncthreads();"
                            "asm volatile(\"cp.async.wait_all;\" ::: \"memory\");"
                            "out[t] = dynamic[t ^ n];",
                 "race on shared memory");
}

TEST(an_early_launch_touches_memory_before_its_wait)
{
    check_twins("asm volatile(\"griddepcontrol.launch_dependents;\");"
                "if (!n) asm volatile(\"griddepcontrol.wait;\" ::: \"memory\");"
                "out[t] = t;",
                (Shape){64, .starts_early = true}, CUDA_ERROR_LAUNCH_FAILED,
                "comes before griddepcontrol.wait");
}

static void check_unknown(const char *body, const char *words)
{
    const void *cubin = compile(kernel_source("int", body), 0);
    CUmodule module;
    CHECK_FAULT(cuModuleLoadData(&module, cubin), CUDA_ERROR_INVALID_PTX, words);
}

TEST(an_unknown_instruction_or_modifier_is_an_error)
{
    check_unknown("out[t] = __sad(in[t], t, n);", "unknown instruction sad.s32");
    check_unknown("asm(\"add.sat.s32 %0, %1, %1;\" : \"=r\"(out[t]) : \"r\"(n));",
                  "unknown instruction add.sat.s32");
}
