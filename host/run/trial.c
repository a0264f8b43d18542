/* Choices that only running can settle: whether this GPU's tensor cores are laid out as a kernel
 * believes, and, on request, which candidate is fastest here. The cache remembers both. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/integers.h"
#include "run/power.h"
#include "run/trial.h"

/* Small whole numbers where the semiring has them, and few enough that no power fills up. */
static double member(const Job *job, uint64_t random)
{
    const Semiring *semiring = job->semiring;
    double whole = (double)(random >> 20 & 63);
    if ((int64_t)(random >> 32) % job->size > 4)
        return semiring->zero;
    return semiring->is.tropical ? whole : semiring->one;
}

static void complete_blocks(void *x, Type type, int64_t rows, int64_t columns)
{
    for (int64_t i = 1; i < rows; i += 2)
        for (int64_t j = 0; j < columns; j++)
            set_value(x, type, i * columns + j,
                      (j % 2 ? 1 : -1) * get_value(x, type, (i - 1) * columns + (j ^ 1)));
}

/* Signed, irregular, and with a spectral radius near 1/2, so that no power overflows. */
static void *make_sample(Arena *arena, const Job *job)
{
    size_t entries = (size_t)job->count * job->size * job->size;
    void *sample = arena_array(arena, entries, type_facts(job->type)->bytes);
    double scale = job->size < 64 ? 1.0 / job->size : 1.6 / sqrt((double)job->size);
    uint64_t state = 1;
    for (size_t i = 0; i < entries; i++) {
        state = state * 6364136223846793005 + 1442695040888963407;
        double x = ((double)(state >> 11) * 0x1p-52 - 1) * scale;
        if (job->type == MATPOW_I64)
            set_scalar(sample, job->type, i, (state >> 1) % job->semiring->modulus);
        else
            set_value(sample, job->type, i, job->semiring->is.arithmetic ? x : member(job, state));
    }
    if (job->doubled)
        complete_blocks(sample, job->type, job->count * job->size, job->size);
    return sample;
}

static void *make_output(Arena *arena, const Job *job)
{
    return arena_array(arena, (size_t)stack_bytes(job), job->exponent_count);
}

/* Borrows the plan's executor, so that a jump out of the arena leaks nothing. */
static bool try_program(matpow_plan *plan, const Program *program, int repeat, Arrays arrays,
                        Outcome *outcome, Error *error)
{
    Executor *executor = &plan->executors[0];
    bool done =
        executor_load(executor, &plan->arena, plan->context->device, program, repeat, error) &&
        executor_open(executor, error) && execute(executor, arrays, outcome, error);
    executor_close(executor);
    return done;
}

static void *run_forced(matpow_plan *plan, const Job *job, const char *name, const void *sample,
                        Error *error)
{
    Candidates candidates = list_candidates(&plan->arena, job, &plan->target, name);
    const Candidate *candidate = choose_candidate(candidates, name, error);
    void *output = make_output(&plan->arena, job);
    return candidate && try_program(plan, candidate->program, 1,
                                    whole_arrays(candidate->program, sample, output), &(Outcome){},
                                    error)
               ? output
               : nullptr;
}

/* A^3 takes a square and a product of two different matrices. 256 fills every kernel's tile. */
static bool matches_plain_kernel(matpow_plan *plan, const Job *like, const char *name,
                                 bool *matches, Error *error)
{
    const uint64_t cube = 3;
    int64_t size = smaller(like->size, 256);
    const Job job = {size,
                     1,
                     &cube,
                     1,
                     like->type,
                     like->semiring,
                     make_schedule(&plan->arena, &cube, 1, false),
                     .doubled = like->doubled};
    const void *sample = make_sample(&plan->arena, &job);
    const void *theirs = run_forced(plan, &job, name, sample, error);
    const void *plain = theirs ? run_forced(plan, &job, "tile", sample, error) : nullptr;
    if (!plain)
        return false;
    if (!job.semiring->is.arithmetic) {
        *matches = memcmp(theirs, plain, (size_t)stack_bytes(&job)) == 0;
        return true;
    }
    double largest = 0;
    for (int64_t i = 0; i < size * size; i++)
        largest = fmax(largest, fabs(get_value(plain, job.type, i)));
    *matches = true;
    for (int64_t i = 0; i < size * size; i++)
        *matches &= fabs(get_value(theirs, job.type, i) - get_value(plain, job.type, i)) <=
                    256 * type_facts(job.type)->epsilon * largest;
    return true;
}

static const Kernel *tensor_kernel(const Program *program)
{
    for (int i = 0; i < program->kernel_count; i++)
        if (program->kernels[i].tensor)
            return &program->kernels[i];
    return nullptr;
}

/* Once for each kernel, compiler and model of GPU. */
static bool find_verdict(matpow_plan *plan, const Kernel *kernel, const Job *like, const char *name,
                         bool *trusted, Error *error)
{
    const Device *device = plan->context->device;
    Path path =
        keyed_path(device->cache.folder, kernel->name, "trial",
                   (const char *[]){kernel->source, device->compiler, device->name, nullptr});
    size_t size;
    char *verdict = cache_read(&path, &size);
    bool known_already = verdict;
    *trusted = verdict && strcmp(verdict, "agrees") == 0;
    free(verdict);
    if (known_already)
        return true;
    if (!matches_plain_kernel(plan, like, name, trusted, error))
        return false;
    const char *word = *trusted ? "agrees" : "disagrees";
    cache_write(&path, word, strlen(word));
    return true;
}

/* The program is judged by a power of a job `like` this, made by the candidate of that name. */
static bool try_tensor_cores(matpow_plan *plan, const Program *program, const Job *like,
                             const char *name, bool *trusted, Error *error)
{
    const Kernel *kernel = tensor_kernel(program);
    *trusted = true;
    if (!kernel || plan->strategy.explain_only)
        return true;
    if (!find_verdict(plan, kernel, like, name, trusted, error))
        return false;
    if (!*trusted)
        add_note(plan, format_text(&plan->arena,
                                   "The kernel %s disagreed with the plain one on this GPU, so "
                                   "tensor cores are set aside.",
                                   name));
    return true;
}

/* All shapes of mma, for squares and for blocks, lay their fragments out alike. */
bool try_multiplier(matpow_plan *plan, const Program *program, const Job *job, bool *trusted,
                    Error *error)
{
    const Job like = {64, .type = job->type, .semiring = job->semiring};
    return try_tensor_cores(plan, program, &like, "mma:32x32", trusted, error);
}

static Candidate *candidates_end(const Power *power)
{
    return power->candidates.items + power->candidates.count;
}

/* One wrong layout condemns them all. */
static void set_tensor_kernels_aside(Power *power)
{
    for (Candidate *each = power->candidates.items; each < candidates_end(power); each++)
        if (!each->obstacle && tensor_kernel(each->program))
            each->obstacle = "a tensor-core kernel disagreed with the plain one on this GPU";
}

/* Stacks of about the same height, and chains of the same length, share a winner. */
static Path winner_path(matpow_plan *plan, const Job *job)
{
    const Device *device = plan->context->device;
    const char *key =
        format_text(&plan->arena, "%s %d %d %s n %lld, 2^%d matrices, %d products, %d processors",
                    job->semiring->name, job->semiring->span, job->sums,
                    type_facts(job->type)->name, (long long)job->size, ilogb((double)job->count),
                    product_count(&job->schedule), device->target.processors);
    return keyed_path(
        device->cache.folder, "winner", "tuned",
        (const char *[]){key, device->compiler, device->name, MATPOW_VERSION, nullptr});
}

static void recall_winner(matpow_plan *plan, Power *power)
{
    Path path = winner_path(plan, &power->piece);
    size_t size;
    char *name = cache_read(&path, &size);
    for (const Candidate *each = power->candidates.items; name && each < candidates_end(power);
         each++)
        if (!each->obstacle && strcmp(each->name, name) == 0)
            power->chosen = each;
    free(name);
}

/* Only candidates that the model puts near the front are worth their compiling. */
static bool is_contender(const Candidate *candidate, double predicted)
{
    return !candidate->obstacle && candidate->program->kernel_count &&
           candidate->program->seconds <= 2.5 * predicted;
}

/* As one program, whose kernels are compiled in parallel, into the cache. */
static bool compile_contenders(matpow_plan *plan, const Power *power, Error *error)
{
    Program *all = new_program(&plan->arena, &plan->target, 0, 0);
    for (const Candidate *each = power->candidates.items; each < candidates_end(power); each++)
        if (is_contender(each, power->chosen->program->seconds))
            *APPEND(&plan->arena, all->kernels, all->kernel_count) = each->program->kernels[0];
    bool done = executor_load(plan->executors, &plan->arena, plan->context->device, all, 1, error);
    executor_close(plan->executors);
    return done;
}

static bool tune(matpow_plan *plan, Power *power, Error *error)
{
    if (!compile_contenders(plan, power, error))
        return false;
    const void *sample = make_sample(&plan->arena, &power->piece);
    void *output = make_output(&plan->arena, &power->piece);
    double predicted = power->chosen->program->seconds, best = INFINITY;
    Text note = {&plan->arena};
    text_add(&note, "Tuned:");
    for (const Candidate *each = power->candidates.items; each < candidates_end(power); each++) {
        const Program *program = each->program;
        if (!is_contender(each, predicted))
            continue;
        Outcome outcome = {};
        int repeat = (int)fmin(25, fmax(1, 0.05 / program->seconds));
        if (!try_program(plan, program, repeat, whole_arrays(program, sample, output), &outcome,
                         error))
            return false;
        text_add(&note, " %s %s,", each->name,
                 format_seconds(&plan->arena, outcome.compute_seconds));
        if (outcome.compute_seconds < best)
            best = outcome.compute_seconds, power->chosen = each;
    }
    text_add(&note, " so %s.", power->chosen->name);
    add_note(plan, note.chars);
    Path path = winner_path(plan, &power->piece);
    if (!plan->strategy.kernel)
        cache_write(&path, power->chosen->name, strlen(power->chosen->name));
    return true;
}

bool choose_by_trial(matpow_plan *plan, Power *power, Error *error)
{
    if (!plan->strategy.tune)
        recall_winner(plan, power);
    else if (!tune(plan, power, error))
        return false;
    bool trusted;
    if (!try_tensor_cores(plan, power->chosen->program, &power->job, power->chosen->name, &trusted,
                          error))
        return false;
    if (!trusted) {
        set_tensor_kernels_aside(power);
        power->chosen = choose_candidate(power->candidates, plan->strategy.kernel, error);
    }
    return power->chosen;
}
