/* Choosing how to compute A^K. */
#include "plan/choose.h"

#include <math.h>
#include <string.h>

#include "base/integers.h"
#include "base/rules.h"
#include "plan/passes.h"

static bool check_request(const matpow_power_job *request, Error *error)
{
    if (request->size < 1 || request->count < 0)
        return fail(error, MATPOW_USAGE, "a power needs a size of at least 1");
    if (request->exponent_count < 1 || request->exponent_count > MATPOW_MOST_EXPONENTS ||
        !request->exponents)
        return fail(error, MATPOW_USAGE, "a power needs from 1 to %d exponents",
                    MATPOW_MOST_EXPONENTS);
    if (request->type > MATPOW_I64 || (request->type == MATPOW_I64) != (request->modulus > 0))
        return fail(error, MATPOW_USAGE, "kernels take f64, f32, or integers with a modulus");
    if (request->strategy.method == MATPOW_STEP)
        return fail(error, MATPOW_USAGE, "a dense power is made by squaring, and cannot step");
    double entries = (double)request->size * request->size * larger(request->count, 1);
    if (entries * (request->exponent_count + 1) > 0x1p50)
        return fail(error, MATPOW_NO_RESOURCE, "not enough memory for a result of %.3g entries",
                    entries * request->exponent_count);
    return true;
}

bool make_job(Arena *arena, const matpow_power_job *request, Job *job, Error *error)
{
    if (!check_request(request, error))
        return false;
    int count = request->exponent_count;
    *job = (Job){request->size,
                 larger(request->count, 1),
                 memcpy(NEW(arena, uint64_t, count), request->exponents, count * sizeof(uint64_t)),
                 count,
                 request->type,
                 find_semiring(arena, request->semiring, request->modulus, error),
                 make_schedule(arena, request->exponents, count, false),
                 .sums = request->series == MATPOW_SUM};
    for (int i = 0; i < count && job->semiring; i++)
        job->rescale |=
            job->semiring->is.arithmetic && job->exponents[i] > LONGEST_WITHOUT_RESCALING;
    return job->semiring;
}

/* The powers 0 and 1, and exponents that the list repeats, are copies. */
static void add_copies(Program *program, const Job *job)
{
    Passes passes = {program, job, job->type, job->size};
    for (int i = 0; i < job->exponent_count; i++) {
        int first = first_place(job, i);
        Argument from = job->exponents[i] <= 1 ? buffer(BUFFER_INPUT) : result_place(job, first);
        if (job->exponents[i] <= 1 || first < i)
            launch_pass(&passes, job->exponents[i] ? PASS_CROP : PASS_IDENTITY, from,
                        result_place(job, i), integer(0), integer(0));
    }
}

static double roofline(const Program *program, const Job *job)
{
    const Target *target = program->target;
    double rate = fmax(term_rate(target, job), job->semiring->is.arithmetic * tensor_rate(target));
    return fmax(streaming_seconds(program),
                chain_terms(job, job->size) / (rate * target->processors * target->clock));
}

/* With no family, the job has no products. */
static Candidate make_candidate(Arena *arena, const Job *job, const Target *target,
                                const Family *family, const Shape *shape, const char *name)
{
    Program *program =
        new_program(arena, target, stack_bytes(job), stack_bytes(job) * job->exponent_count);
    program->chain = spell_schedule(arena, &job->schedule);
    program->floor_seconds = roofline(program, job);
    Candidate candidate = {name, program, family ? family->build(program, job, shape) : nullptr};
    if (family && !candidate.obstacle && job->sums && !program->sums)
        candidate.obstacle = "it makes powers, and not their sums";
    if (candidate.obstacle)
        return candidate;
    if (!program->interpreted)
        add_copies(program, job);
    candidate.obstacle = target_obstacle(program);
    candidate.too_large = program_bytes(program) > (double)target->memory;
    return candidate;
}

Candidates list_candidates(Arena *arena, const Job *job, const Target *target, const char *forced)
{
    Candidates candidates = {};
    bool products = product_count(&job->schedule) > 0;
    if (!products)
        *APPEND(arena, candidates.items, candidates.count) =
            make_candidate(arena, job, target, nullptr, nullptr, "copy");
    for (const Family *const *each = families; *each; each++) {
        const Family *family = *each;
        if (family->gpu != target->gpu || (!products && family != &interpreter))
            continue;
        const Shape *shape = family->shapes;
        do {
            const char *name =
                shape ? format_text(arena, "%s:%s", family->name, shape->name) : family->name;
            if (!forced || strcmp(forced, name) == 0 || strcmp(forced, family->name) == 0)
                *APPEND(arena, candidates.items, candidates.count) =
                    make_candidate(arena, job, target, family, shape, name);
            shape = shape ? shape + 1 : nullptr;
        } while (shape && shape->name);
    }
    return candidates;
}

/* A kernel is compiled once and then cached for good, so a run bears a small share of that. On a
 * GPU it is smaller still, since starting the driver takes longer than any compile. */
static double cost(const Program *program)
{
    return program->seconds + program->compile_seconds /
                                  (program->target->gpu || program->target->patient ? 1e7 : 3e4);
}

static void explain_failure(Candidates candidates, const char *forced, Error *error)
{
    const Candidate *smallest = nullptr;
    for (const Candidate *each = candidates.items; each < candidates.items + candidates.count;
         each++)
        if (each->too_large &&
            (!smallest || program_bytes(each->program) < program_bytes(smallest->program)))
            smallest = each;
    if (smallest)
        error_set(error, MATPOW_NO_RESOURCE, "not enough %smemory for this job: %s",
                  smallest->program->target->gpu ? "GPU " : "", smallest->obstacle);
    else if (candidates.count)
        error_set(error, forced ? MATPOW_USAGE : MATPOW_FAILED,
                  "the kernel %s cannot do this job: %s", candidates.items[0].name,
                  candidates.items[0].obstacle);
    else
        error_set(error, MATPOW_USAGE,
                  "this device has no kernel called '%s'; the plan's explanation lists them",
                  forced);
}

Candidate *choose_candidate(Candidates candidates, const char *forced, Error *error)
{
    Candidate *best = nullptr;
    for (Candidate *each = candidates.items; each < candidates.items + candidates.count; each++)
        if (!each->obstacle && (!best || cost(each->program) < cost(best->program)))
            best = each;
    if (!best)
        explain_failure(candidates, forced, error);
    return best;
}
