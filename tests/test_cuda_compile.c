/* Every kernel of every family compiles for every architecture, with no warning and no spill. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/integers.h"
#include "device/cuda/compiler.h"
#include "plan/choose.h"
#include "plan/panels.h"
#include "plan/steps.h"
#include "support/devices.h"

static Arena arena;
static const Kernel **kernels;
static int kernel_count;

static void collect_kernels(const Program *program)
{
    for (const Kernel *kernel = program->kernels; kernel < program->kernels + program->kernel_count;
         kernel++) {
        bool seen = false;
        for (int i = 0; i < kernel_count; i++)
            seen |= strcmp(kernels[i]->source, kernel->source) == 0;
        if (!seen)
            *APPEND(&arena, kernels, kernel_count) = kernel;
    }
}

static Candidates candidates_for(const Target *target, matpow_power_job request, const char *family)
{
    Job job;
    CHECK(make_job(&arena, &request, &job, &(Error){}));
    return list_candidates(&arena, &job, target, family);
}

static void collect_job(const Target *target, matpow_power_job request, const char *family)
{
    Candidates candidates = candidates_for(target, request, family);
    for (int i = 0; i < candidates.count; i++)
        if (!candidates.items[i].obstacle)
            collect_kernels(candidates.items[i].program);
}

/* A ring long enough for the largest block, and for ROWS too long for shared memory. */
static void collect_panels(const Target *target, Type type, matpow_question question)
{
    int nodes = question == MATPOW_WHOLE ? 1500 : 40000;
    int32_t *ends = NEW(&arena, int32_t, nodes + 1);
    for (int node = 0; node < nodes; node++)
        ends[node] = node;
    SparseJob job = {.pattern = {nodes, nodes, ends, ends + 1}, question, 64};
    CHECK(make_job(&arena, &(matpow_power_job){nodes, 1, (uint64_t[]){50}, 1, type}, &job.job,
                   &(Error){}));
    collect_kernels(plan_panels(&arena, target, &job).program);
}

/* Edges enough for the largest block, where registers are fewest, and all from one hub. */
static void collect_step(const Target *target, Type type, bool weighted)
{
    enum { NODES = 2000, EDGES = 1 << 20 };
    static int32_t ends[EDGES];
    matpow_walk_job walk = {NODES, EDGES, .weighted = weighted, .steps = 1, .type = type};
    InEdges graph = gather_in_edges(&arena, (Pattern){NODES, EDGES, ends, ends});
    collect_kernels(
        plan_steps(&arena, target, &walk, &graph, find_semiring(&arena, nullptr, 0, &(Error){}))
            .program);
}

/* Kernels that bake the size in are tried where their registers are tightest. */
static void collect_all(const Target *target, matpow_type type)
{
    const uint64_t odd = 7, endless = 1000000000000000000, copies[] = {0, 1};
    collect_job(target, (matpow_power_job){type == MATPOW_F32 ? 8 : 6, 999, &odd, 1, type},
                "unrolled");
    collect_job(target, (matpow_power_job){3, 999, &endless, 1, type}, "unrolled");
    collect_job(target, (matpow_power_job){64, 999, &odd, 1, type}, nullptr);
    collect_job(target, (matpow_power_job){13, 999, &endless, 1, type}, nullptr);
    collect_job(target, (matpow_power_job){2001, 1, &endless, 1, type}, nullptr);
    collect_job(target, (matpow_power_job){9, 1, copies, 2, type}, nullptr);
    collect_job(target, (matpow_power_job){2048, 1, &odd, 1, type, "min-plus"}, "tile:128x64");
    for (matpow_question question = MATPOW_WHOLE; question <= MATPOW_ROWS; question++)
        collect_panels(target, type, question);
    for (int weighted = 0; weighted < 2; weighted++)
        collect_step(target, type, weighted);
}

/* The product and what feeds it, without the passes that every chain has. */
static void collect_first(const Target *target, matpow_power_job request, const char *name,
                          int count)
{
    Candidate candidate = candidates_for(target, request, name).items[0];
    if (candidate.obstacle)
        return;
    candidate.program->kernel_count = count;
    collect_kernels(candidate.program);
}

/* Each shape of limbs is tried with the longest modulus that it takes. */
static void collect_packed(const Target *target)
{
    const uint64_t *odd = (uint64_t[]){7};
    matpow_power_job job = {2001, 1, odd, 1, MATPOW_F32, "bool", .series = MATPOW_SUM};
    collect_job(target, job, "bits");
    job = (matpow_power_job){2001, 1, odd, 1, MATPOW_F64, "min-plus"};
    collect_first(target, job, "narrow:128x128", 2);
    job.type = MATPOW_F32;
    collect_first(target, job, "narrow:64x64", 2);
    job = (matpow_power_job){2001, 1, odd, 1, MATPOW_I64, .modulus = 65521};
    collect_first(target, job, "limbs:128x64", 1);
    job.modulus = (1ull << 40) - 87;
    collect_first(target, job, "limbs:64x64", 1);
    job.modulus = INT64_MAX;
    collect_first(target, job, "limbs:64x32", 2);
}

/* The generic families, with the semirings whose steps are longest. */
static void collect_costly(const Target *target)
{
    const uint64_t *odd = (uint64_t[]){7};
    const matpow_power_job jobs[] = {{5, 999, odd, 1, MATPOW_I64, .modulus = 998244353},
                                     {2, 999, odd, 1, MATPOW_I64, .modulus = INT64_MAX},
                                     {2, 999, odd, 1, MATPOW_F64, "log"}};
    for (int i = 0; i < LENGTH(jobs); i++) {
        matpow_power_job job = jobs[i];
        collect_first(target, job, "unrolled", 1);
        job.size = 40;
        collect_first(target, job, "fused:4x4", 1);
        collect_first(target, job, i ? "tile:32x32" : "tile:128x64", 1);
    }
}

static bool compiles_cleanly(const Nvrtc *nvrtc, const Kernel *kernel, const char *arch)
{
    const char *options[] = {arch, "-fmad=false", "-std=c++17", "-Xptxas=--warn-on-spills",
                             "-Xptxas=--warn-on-local-memory-usage"};
    nvrtcProgram program;
    CHECK(nvrtc->nvrtcCreateProgram(&program, kernel->source, kernel->name, 0, nullptr, nullptr) ==
          NVRTC_SUCCESS);
    nvrtcResult result = nvrtc->nvrtcCompileProgram(program, LENGTH(options), options);
    size_t size = 0;
    nvrtc->nvrtcGetProgramLogSize(program, &size);
    char *log = calloc(1, size + 1);
    CHECK(log && nvrtc->nvrtcGetProgramLog(program, log) == NVRTC_SUCCESS);
    bool clean = result == NVRTC_SUCCESS && !strstr(log, "warning");
    if (!clean)
        fprintf(stderr, "%s, %s: %s", kernel->name, arch, log);
    free(log);
    nvrtc->nvrtcDestroyProgram(&program);
    return clean;
}

static void check_architecture(int arch)
{
    Nvrtc nvrtc;
    Output output;
    Target target;
    Error error = {};
    setenv("CUDA_CACHE_DISABLE", "1", 1); /* a hit in NVRTC's own cache has no log */
    CHECK_DONE(open_nvrtc(&nvrtc, INT_MAX, &error) && choose_output(&nvrtc, arch, &output, &error),
               error);
    if (output.arch != arch)
        check_skip("this NVRTC is older than the architecture");
    CHECK(typical_gpu(arch, &target));
    collect_all(&target, MATPOW_F64);
    collect_all(&target, MATPOW_F32);
    collect_packed(&target);
    if (arch == 90)
        collect_costly(&target);
    CHECK(kernel_count > 40);
    const char *option = format_text(&arena, "-arch=sm_%d", arch);
    int unclean = 0;
#pragma omp parallel for schedule(dynamic) reduction(+ : unclean)
    for (int i = 0; i < kernel_count; i++)
        unclean += !compiles_cleanly(&nvrtc, kernels[i], option);
    CHECK(unclean == 0);
}

#define ARCHITECTURE(arch)                                                                         \
    TEST(every_kernel_compiles_for_sm_##arch)                                                      \
    {                                                                                              \
        check_architecture(arch);                                                                  \
    }

ARCHITECTURE(75)
ARCHITECTURE(80)
ARCHITECTURE(86)
ARCHITECTURE(89)
ARCHITECTURE(90)
ARCHITECTURE(100)
ARCHITECTURE(120)
