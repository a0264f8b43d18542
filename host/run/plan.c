/* What all plans share: their making, their report and their end. */
#include "run/kinds.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "device/machine.h"

/* Touching a large array for the first time, a small page at a time, takes longer than filling it.
 */
void prefer_huge_pages(void *memory, size_t bytes)
{
    enum { PAGE = 4096, LARGE = 4 << 20 };
    size_t into_page = (uintptr_t)memory % PAGE;
    if (bytes >= LARGE)
        madvise((char *)memory - into_page, bytes + into_page, MADV_HUGEPAGE);
}

static bool find_target(matpow_plan *plan, Error *error)
{
    Device *device = plan->context->device;
    plan->target = device->target;
    plan->target.patient = plan->strategy.reused;
    if (!device->free_memory(device, &plan->target.memory, error))
        return false;
    if (plan->context->memory && plan->context->memory < plan->target.memory)
        plan->target.memory = plan->context->memory;
    return true;
}

static bool build_guarded(matpow_plan *plan, PlanBuilder *build, const void *job, Error *error)
{
    if (setjmp(plan->arena.escape))
        return out_of_memory(error);
    if (plan->strategy.kernel)
        plan->strategy.kernel = format_text(&plan->arena, "%s", plan->strategy.kernel);
    if (!find_target(plan, error) || !build(plan, job, error))
        return false;
    plan->lasting_notes = plan->report.note_count;
    plan->explanation = explain_plan(plan);
    return true;
}

matpow_plan *new_plan(matpow_context *context, matpow_strategy strategy, PlanBuilder *build,
                      const void *job, Error *error)
{
    matpow_plan *plan = calloc(1, sizeof *plan);
    if (!plan)
        return (void)out_of_memory(error), nullptr;
    *plan = (matpow_plan){
        context, {.advise = prefer_huge_pages}, .strategy = strategy, .report.notes = plan->notes};
    double start = now();
    bool built = context->device->enter(context->device, error);
    if (built) {
        begin_range("plan");
        built = build_guarded(plan, build, job, error);
        end_range();
        context->device->leave(context->device);
    }
    plan->report.seconds.prepare = plan->planning_seconds =
        now() - start - plan->report.seconds.compile;
    if (built)
        return plan;
    matpow_free(plan);
    return nullptr;
}

void report_kernel(matpow_plan *plan, const char *name)
{
    for (int i = 0; i < plan->report.kernel_count; i++)
        if (strcmp(plan->kernel_names[i], name) == 0)
            return;
    name = format_text(&plan->arena, "%s", name);
    *APPEND(&plan->arena, plan->kernel_names, plan->report.kernel_count) = name;
    plan->report.kernels = plan->kernel_names;
}

static void report_program(matpow_plan *plan, const Executor *executor)
{
    const Program *program = executor->program;
    matpow_report *report = &plan->report;
    report->bytes += (size_t)program_bytes(program);
    if (program == plan->program)
        return;
    for (int i = 0; i < program->kernel_count; i++) {
        report_kernel(plan, program->kernels[i].name);
        report->compiled += executor->modules[i].compiled;
    }
    report->seconds.predicted += program->seconds;
    if (!plan->program)
        plan->program = program, report->chain = program->chain;
}

Executor *free_executor(matpow_plan *plan)
{
    return &plan->executors[plan->program != nullptr];
}

bool adopt_program(matpow_plan *plan, const Program *program, Error *error)
{
    Executor *executor = free_executor(plan);
    double start = now();
    if (!executor_load(executor, &plan->arena, plan->context->device, program,
                       plan->strategy.repeat, error))
        return false;
    plan->report.seconds.compile += now() - start;
    report_program(plan, executor);
    executor->watcher = plan->context->watcher;
    return plan->strategy.explain_only || executor_open(executor, error);
}

bool check_host_memory(Arena *arena, double bytes, Error *error)
{
    enum { NEGLIGIBLE = 4 << 20 }; /* reading the limits takes longer than so small a job */
    double limit = bytes < NEGLIGIBLE ? NEGLIGIBLE : (double)matpow_host_memory();
    return bytes <= limit ||
           fail(error, MATPOW_NO_RESOURCE, "not enough memory: this job takes %s, and there is %s",
                format_bytes(arena, bytes), format_bytes(arena, limit));
}

void add_note(matpow_plan *plan, const char *note)
{
    for (int i = 0; i < plan->report.note_count; i++)
        if (strcmp(plan->notes[i], note) == 0)
            return;
    if (plan->report.note_count < MOST_NOTES)
        plan->notes[plan->report.note_count++] = note;
}

static bool enter_plan(matpow_plan *plan, const void *wanted_part, Error *error)
{
    if (!wanted_part)
        return fail(error, MATPOW_USAGE, "this plan is for another kind of job");
    if (plan->strategy.explain_only)
        return fail(error, MATPOW_USAGE, "this plan was made only to be explained");
    return plan->context->device->enter(plan->context->device, error);
}

bool begin_comparison(matpow_plan *plan, const void *wanted_part, Error *error)
{
    if (!enter_plan(plan, wanted_part, error))
        return false;
    begin_range("compare");
    return true;
}

bool end_comparison(matpow_plan *plan, bool done)
{
    end_range();
    plan->context->device->leave(plan->context->device);
    return done;
}

bool begin_run(matpow_plan *plan, const void *wanted_part, Error *error)
{
    plan->report.note_count = plan->lasting_notes;
    return enter_plan(plan, wanted_part, error);
}

void end_run(matpow_plan *plan, const Outcome *outcome)
{
    plan->context->device->leave(plan->context->device);
    matpow_report *report = &plan->report;
    report->products = outcome->products;
    report->steps = outcome->steps;
    report->launches = outcome->launches;
    report->seconds.transfer = outcome->transfer_seconds;
    report->seconds.compute = outcome->compute_seconds;
}

const matpow_report *matpow_report_of(const matpow_plan *plan)
{
    return &plan->report;
}

const char *matpow_explain(const matpow_plan *plan)
{
    return plan->explanation;
}

/* A second try at entering, since without the context everything on the GPU would leak. */
void matpow_free(matpow_plan *plan)
{
    if (!plan)
        return;
    while (plan->inner)
        drop_inner(plan, plan->inner);
    if (plan->kind && plan->kind->free && plan->state)
        plan->kind->free(plan);
    Device *device = plan->context->device;
    Error ignored = {};
    bool entered = false;
    for (int tries = 0; tries < 2 && !entered; tries++)
        entered = device->enter(device, &ignored);
    for (int i = 0; i < MOST_EXECUTORS; i++)
        executor_close(&plan->executors[i]);
    if (entered)
        device->leave(device);
    arena_free(&plan->arena);
    free(plan);
}
