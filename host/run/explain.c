/* A plan in words: what will run, what it holds, and what was passed over. */
#include "run/plan.h"

static int64_t launches_of(const Program *program, int kernel, int64_t *blocks)
{
    int64_t launches = 0;
    for (const Stretch *stretch = program->stretches; stretch <= last_stretch(program); stretch++) {
        for (int i = 0; i < stretch->launch_count; i++) {
            if (stretch->launches[i].kernel == kernel) {
                launches += (int64_t)stretch->repeats;
                *blocks = stretch->launches[i].blocks;
            }
        }
    }
    return launches;
}

static void explain_kernel(Text *text, const matpow_plan *plan, const Executor *executor, int index)
{
    const Module *module = &executor->modules[index];
    const Kernel *kernel = module->kernel;
    int64_t blocks = 0, launches = launches_of(executor->program, index, &blocks);
    text_add(text, "  %s: at most %lld x %lld blocks", kernel->name, (long long)launches,
             (long long)blocks);
    if (plan->target.gpu)
        text_add(text,
                 " of %d threads\n    %d registers, %d bytes spilled, %s shared, occupancy %d%% "
                 "(%d blocks resident)",
                 kernel->threads, module->registers, module->spilled_bytes,
                 format_bytes(text->arena, kernel->shared_bytes),
                 100 * module->resident_blocks * kernel->threads /
                     plan->target.threads_per_processor,
                 module->resident_blocks);
    text_add(text, "\n");
}

static void explain_candidates(Text *text, const Power *power)
{
    const Candidate *first = power->candidates.items;
    text_add(text, "%s", power->candidates.count > 1 ? "rejected\n" : "");
    for (const Candidate *each = first; each < first + power->candidates.count; each++) {
        if (each->obstacle)
            text_add(text, "  %-16s %s\n", each->name, each->obstacle);
        else if (each != power->chosen)
            text_add(text, "  %-16s predicted %s, and %s to compile\n", each->name,
                     format_seconds(text->arena, each->program->seconds),
                     format_seconds(text->arena, each->program->compile_seconds));
    }
}

static const char *explain_programs(const matpow_plan *plan, Arena *arena)
{
    const Program *program = plan->program;
    const Device *device = plan->context->device;
    Text text = {arena};
    if (program->chain)
        text_add(&text, "products   %s\n", program->chain);
    text_add(&text, "memory     %s in %d buffers\n",
             format_bytes(arena, (double)plan->report.bytes), program->buffer_count);
    text_add(&text, "time       predicted %s; the roofline floor is %s\n",
             format_seconds(arena, plan->report.seconds.predicted),
             format_seconds(arena, program->floor_seconds));
    if (program->kernel_count)
        text_add(&text, "kernels    by %s\n", device->compiler);
    for (int i = 0; i < program->kernel_count; i++)
        explain_kernel(&text, plan, plan->executors, i);
    const Executor *second = &plan->executors[1];
    for (int i = 0;
         second->program && second->program != program && i < second->program->kernel_count; i++)
        explain_kernel(&text, plan, second, i);
    if (plan->power)
        explain_candidates(&text, plan->power);
    return text.chars;
}

static void explain_work(Text *text, matpow_plan *plan, Arena *arena)
{
    if (plan->routes)
        text_add(text, "routes     %s\n", plan->routes);
    if (plan->program)
        text_add(text, "%s", explain_programs(plan, arena));
    for (matpow_plan *inner = plan->inner; inner; inner = inner->next_inner)
        explain_work(text, inner, arena);
}

const char *explain_plan(matpow_plan *plan)
{
    Text text = {&plan->arena};
    text_add(&text, "device     %s\n", plan->context->device->name);
    text_add(&text, "method     %s, by %s\n", plan->report.method, plan->report.choice);
    explain_work(&text, plan, &plan->arena);
    for (int i = 0; i < plan->report.note_count; i++)
        text_add(&text, "note       %s\n", plan->notes[i]);
    return text.chars;
}
