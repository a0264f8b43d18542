/* What closing and inverting by halves share. */
#include "plan/elimination.h"

#include "base/integers.h"

bool begin_halving(Arena *arena, const Target *target, const Job *job, const char *forced,
                   Halving *halving, Error *error)
{
    Program *program = new_program(arena, target, stack_bytes(job), stack_bytes(job));
    double terms = (double)job->count * job->size * job->size * job->size;
    double rate = term_rate(target, job),
           tensor = job->semiring->is.arithmetic * tensor_rate(target);
    program->floor_seconds =
        terms / ((rate > tensor ? rate : tensor) * target->processors * target->clock);
    last_stretch(program)->products = 1;
    *halving = (Halving){program, job, new_multiplier(program, job, forced, error),
                         padded_size(target, job->size)};
    return halving->multiplier;
}

Argument add_matrix_buffer(const Halving *halving)
{
    const Job *job = halving->job;
    return add_buffer(
        halving->program,
        (double)job->count * halving->side * halving->side * type_facts(job->type)->bytes, nullptr);
}

/* Cuts fall at round numbers, where the largest tiles and whole vectors fit. */
void halve_span(const Halving *halving, Span span, Span halves[2])
{
    enum { ROUNDEST = 128 };
    int64_t multiple = halving->leaf;
    while (multiple < ROUNDEST && 8 * multiple <= span.count)
        multiple *= 2;
    int64_t cut = round_up(span.count / 2, multiple);
    halves[0] = (Span){span.first, cut};
    halves[1] = (Span){span.first + cut, span.count - cut};
}

Argument place_in(const Halving *halving, Argument matrix, int64_t row, int64_t column)
{
    return offset(matrix, (row * halving->side + column) * type_facts(halving->job->type)->bytes);
}

Layout block_layout(const Halving *halving, Span rows, Span terms, Span columns, bool adds)
{
    int64_t side = halving->side;
    return (Layout){rows.count, terms.count, columns.count, side, side, side * side, adds};
}
