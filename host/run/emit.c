/* A job's main kernel as text, for a device that need not be here. */
#include <stdlib.h>
#include <string.h>

#include "run/plan.h"

static bool find_target(matpow_stage stage, const char *arch, Target *target, Error *error)
{
    if (stage == MATPOW_C) {
        *target = typical_cpu();
        return true;
    }
    char *end = nullptr;
    long number = strncmp(arch, "sm_", 3) == 0 ? strtol(arch + 3, &end, 10) : 0;
    return (number > 0 && number < 1000 && !*end && typical_gpu((int)number, target)) ||
           fail(error, MATPOW_USAGE,
                "no architecture is called '%s'; there are sm_75, sm_80, sm_86, sm_89, sm_90, "
                "sm_100 and sm_120",
                arch);
}

static const Kernel *main_kernel(Arena *arena, const matpow_power_job *request,
                                 const Target *target, bool staged, Error *error)
{
    Job job;
    if (!make_job(arena, request, &job, error))
        return nullptr;
    Candidates candidates = list_candidates(arena, &job, target, request->strategy.kernel);
    for (Candidate *each = candidates.items; each < candidates.items + candidates.count; each++)
        if (!each->obstacle &&
            (!each->program->kernel_count ||
             (staged && job.schedule.count > 1 && !each->program->kernels[0].staged)))
            each->obstacle = "it has no such code";
    const Candidate *chosen = choose_candidate(candidates, request->strategy.kernel, error);
    return chosen ? &chosen->program->kernels[0] : nullptr;
}

static char *emit(Arena *arena, const matpow_power_job *job, matpow_stage stage,
                  const Target *target, Error *error)
{
    if (setjmp(arena->escape))
        return nullptr;
    const Kernel *kernel = main_kernel(arena, job, target, stage == MATPOW_LETS, error);
    if (!kernel)
        return nullptr;
    if (stage == MATPOW_PTX)
        return compile_to_ptx(kernel, target->arch, error);
    if (stage == MATPOW_LETS)
        return strdup(
            format_text(arena, "/* The let-list of %s. */\n%s", kernel->name,
                        kernel->staged ? kernel->staged : "/* This power takes no product. */\n"));
    return strdup(kernel->source);
}

char *matpow_emit(const matpow_power_job *job, matpow_stage stage, const char *arch,
                  matpow_error *error)
{
    Target target;
    if (!find_target(stage, arch ? arch : "sm_90", &target, error))
        return nullptr;
    Arena arena = {};
    char *text = emit(&arena, job, stage, &target, error);
    arena_free(&arena);
    if (!text)
        (void)out_of_memory(error); /* unless another cause came first */
    return text;
}
