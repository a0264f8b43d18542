/* The table of families, and what they share. */
#include "plan/family.h"

#include <math.h>
#include <string.h>

#include "kernels/flags.h"

const Family *const families[] = {
    &cuda_unrolled, &cuda_strip,  &cuda_fused, &cuda_mma,     &cuda_split,   &cuda_tile,
    &cuda_bits,     &cuda_narrow, &cuda_limbs, &cuda_complex, &cpu_unrolled, &cpu_fused,
    &cpu_tile,      &cpu_bits,    &cpu_limbs,  &cpu_complex,  &interpreter,  nullptr,
};

Source begin_kernel(Program *program, const Job *job, Type value, int threads, const char *family,
                    const char *detail, const char *summary)
{
    Text name = {program->arena};
    text_add(&name, "matpow_%s", family);
    if (!job->semiring->is.arithmetic)
        text_add(&name, "_%s", job->semiring->name);
    text_add(&name, "_%s%s%s", type_facts(job->type)->name, detail ? "_" : "",
             detail ? detail : "");
    for (char *dash = name.chars; (dash = strchr(dash, '-'));)
        *dash = '_';
    Source source = {.name = name.chars,
                     .dialect = program->target->gpu ? DIALECT_CUDA : DIALECT_C,
                     .semiring = job->semiring,
                     .value = value,
                     .stored = job->type,
                     .threads = threads};
    source_begin(&source, program->arena, summary);
    return source;
}

int first_place(const Job *job, int place)
{
    int first = 0;
    while (job->exponents[first] != job->exponents[place])
        first++;
    return first;
}

double stack_bytes(const Job *job)
{
    return (double)job->count * job->size * job->size * type_facts(job->type)->bytes;
}

Argument result_place(const Job *job, int result)
{
    return offset(buffer(BUFFER_OUTPUT), result * (int64_t)stack_bytes(job));
}

double chain_terms(const Job *job, double size)
{
    return size * size * size * job->count * product_count(&job->schedule);
}

double term_rate(const Target *target, const Job *job)
{
    return plain_rate(target, job->type) / fmax(1, job->semiring->cost);
}

/* Closing a lazy sum is as long as a few more terms. */
double staged_length(const Job *job, double size)
{
    const Semiring *semiring = job->semiring;
    double closing = semiring->span ? 1 + 12 / fmin(size, semiring->span) : 1;
    return chain_terms(job, size) / (double)job->count * fmax(1, semiring->cost / 2.0) * closing;
}

double streaming_seconds(const Program *program)
{
    return (program->buffers[BUFFER_INPUT].bytes + program->buffers[BUFFER_OUTPUT].bytes) /
           program->target->bandwidth;
}

void launch_stack(Program *program, const Job *job, int kernel, int64_t blocks, double seconds,
                  Argument table)
{
    int products = product_count(&job->schedule);
    LAUNCH(program, kernel, blocks, seconds, buffer(BUFFER_INPUT), buffer(BUFFER_OUTPUT),
           buffer(BUFFER_STATUS), integer(job->count), table, integer(products));
    last_stretch(program)->products += products;
}

Argument add_schedule_table(Program *program, const Job *job, Slots slots, bool held)
{
    int products = product_count(&job->schedule);
    Product *table = NEW(program->arena, Product, products);
    for (int i = 1; i <= products; i++) {
        const Step *step = &job->schedule.steps[i];
        bool read_again = step->last_use > i + 1 || (i < products && step[1].right == i);
        table[i - 1] =
            (Product){.left = held && step->left == i - 1 ? NONE : slots.of_step[step->left],
                      .right = slots.of_step[step->right],
                      .into = held && !read_again ? NONE : slots.of_step[i],
                      .result = step->result};
    }
    return add_buffer(program, (double)products * sizeof *table, table);
}
