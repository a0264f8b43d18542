/* Turning a schedule into launches on device buffers. */
#include "plan/chain.h"

#include <math.h>

#include "plan/passes.h"

typedef struct {
    Chain *chain;
    Passes passes;
    Schedule schedule;
    bool padded;               /* the caller's arrays cannot serve as buffers */
    bool *checked;             /* for each step: ask after it whether the powers have settled */
    int checks;                /* how many are */
    Argument moved;            /* flags: two words for each step, one for each comparison */
    Argument traits;           /* flags for each matrix, if the job rescales; else null */
    Argument *places, *totals; /* for each step: its power, and the sum of the powers up to that */
} Builder;

void launch_product_kernel(Chain *chain, int kernel, int64_t blocks, double seconds,
                           const Operands *operands, Argument a_range, Argument b_range)
{
    LAUNCH(chain->program, kernel, blocks, seconds, operands->a, operands->b, operands->c,
           integer(operands->cropped), integer(chain->job->size), integer(chain->side),
           chain->symmetry, buffer(BUFFER_STATUS), a_range, b_range);
}

void launch_product(Chain *chain, const Operands *operands)
{
    launch_product_kernel(chain, chain->kernel, chain->blocks, chain->seconds, operands, integer(0),
                          integer(0));
}

static double buffer_bytes(const Chain *chain)
{
    double each = chain->packed ? 1.0 / 8 : type_facts(chain->value)->bytes;
    return (double)chain->job->count * chain->side * chain->side * each;
}

/* A check makes the host wait, so one is placed only after enough work to hide it, and only where
 * the products that it could save outnumber the one that it costs. */
static void place_checks(Builder *builder)
{
    const Chain *chain = builder->chain;
    const Schedule *schedule = &builder->schedule;
    builder->checked = NEW(chain->program->arena, bool, schedule->count);
    builder->checks = 0;
    if (chain->job->count > 1 || chain->job->exponent_count > 1 || chain->job->sums)
        return;
    double patience = 1000 * launch_seconds(chain->program->target);
    for (int i = 2, last = 0; i + 2 < schedule->count; i++) {
        const Step *step = &schedule->steps[i];
        bool frees_x = step->left == step->right && schedule->steps[step->left].last_use == i;
        if (frees_x && ((i - last) * chain->seconds > patience || i - last > 12)) {
            builder->checked[last = i] = true;
            builder->checks++;
            patience *= 2;
        }
    }
}

static Slots plan_slots(Builder *builder, Schedule schedule)
{
    builder->schedule = schedule;
    place_checks(builder);
    InputSlot input = !builder->padded ? INPUT_APART : builder->checks ? INPUT_KEPT : INPUT_REUSED;
    return assign_slots(builder->chain->program->arena, &schedule, input, false);
}

/* The shortest chain, unless it would take more than five buffers in all or more than there is. */
static Slots choose_schedule(Builder *builder)
{
    const Chain *chain = builder->chain;
    const Job *job = chain->job;
    Slots slots = plan_slots(builder, job->schedule);
    double bytes =
        program_bytes(chain->program) + (slots.count - !builder->padded) * buffer_bytes(chain);
    if (job->exponent_count > 1 || (slots.count <= 3 && bytes <= chain->program->target->memory))
        return slots;
    return plan_slots(builder, make_schedule(chain->program->arena, job->exponents, 1, true));
}

/* Where no padding is needed and `delivered` is set, the slot in which the chain ends is the
 * caller's output. `first` is the input's place, if it has one already. */
static Argument *place_steps(const Builder *builder, Slots slots, bool delivered,
                             const Argument *first)
{
    Program *program = builder->chain->program;
    const Schedule *schedule = &builder->schedule;
    int last = schedule->count - 1;
    Argument *buffers = NEW(program->arena, Argument, slots.count);
    for (int slot = 0; slot < slots.count; slot++)
        buffers[slot] = delivered && !builder->padded && slot == slots.of_step[last]
                            ? result_place(builder->chain->job, schedule->steps[last].result)
                            : add_buffer(program, buffer_bytes(builder->chain), nullptr);
    Argument *places = NEW(program->arena, Argument, schedule->count);
    for (int i = 0; i <= last; i++)
        places[i] = slots.of_step[i] == NONE ? buffer(BUFFER_INPUT) : buffers[slots.of_step[i]];
    places[0] = first ? *first : places[0];
    return places;
}

/* Symmetry halves each product, but the search costs two launches even when it fails at once. */
static void survey_input(Builder *builder)
{
    Chain *chain = builder->chain;
    bool symmetry = !chain->packed && chain->seconds * product_count(&builder->schedule) >
                                          200 * launch_seconds(chain->program->target);
    chain->program->seeks_symmetry = symmetry;
    bool needed = symmetry || chain->job->rescale;
    Argument flags = needed ? add_flags(chain->program, chain->job->count) : integer(0);
    builder->traits = chain->job->rescale ? flags : integer(0);
    chain->symmetry = symmetry ? flags : integer(0);
    if (chain->job->rescale)
        launch_pass(&builder->passes, PASS_SURVEY, buffer(BUFFER_INPUT), integer(0), flags,
                    integer(0));
    if (symmetry)
        launch_pass(&builder->passes, PASS_SYMMETRY, buffer(BUFFER_INPUT), integer(0), flags,
                    integer(0));
}

static void multiply_buffers(Chain *chain, Operands operands)
{
    chain->multiply(chain, &operands);
    last_stretch(chain->program)->products++;
}

static void multiply(Builder *builder, int left, int right, Argument into, bool cropped)
{
    multiply_buffers(builder->chain,
                     (Operands){builder->places[left], builder->places[right], into, cropped});
    if (builder->chain->job->rescale)
        launch_pass(&builder->passes, PASS_RESCALE, integer(0), into, builder->traits, integer(0));
}

static void deliver(Builder *builder, Argument from, int result)
{
    Argument to = result_place(builder->chain->job, result);
    if (!same_argument(from, to))
        launch_pass(&builder->passes, PASS_CROP, from, to, integer(0), integer(0));
}

/* Ends the stretch with a test of whether a and b differ, which word `word` of `moved` records. */
static void compare(Builder *builder, Argument a, Argument b, int word)
{
    Chain *chain = builder->chain;
    Argument flag = offset(builder->moved, word * (int64_t)sizeof(uint32_t));
    launch_pass(&builder->passes, PASS_SETTLED, a, b, builder->traits, flag);
    Stretch *stretch = last_stretch(chain->program);
    stretch->test = flag;
    stretch->if_zero = chain->program->stretch_count;
    add_stretch(chain->program);
}

/* X X = X is not enough, since a periodic chain has it too: X A = X must hold as well. X's own
 * buffer is free to hold that product. */
static void stop_if_settled(Builder *builder, int square)
{
    Program *program = builder->chain->program;
    const Schedule *schedule = &builder->schedule;
    Argument x = builder->places[schedule->steps[square].left], xx = builder->places[square];
    int first = program->stretch_count - 1;
    compare(builder, x, xx, 2 * square);
    double seconds = program->seconds;
    multiply(builder, square, 0, x, false);
    compare(builder, x, xx, 2 * square + 1);
    deliver(builder, xx, schedule->steps[schedule->count - 1].result);
    add_stretch(program);
    program->stretches[first].next = program->stretches[first + 1].next = first + 3;
    program->stretches[first + 2].next = STOP;
    program->seconds = seconds + 8 * launch_seconds(program->target);
}

static void add_step(Builder *builder, int index)
{
    const Job *job = builder->chain->job;
    const Step *step = &builder->schedule.steps[index];
    if (builder->padded && step->last_use == index && !job->rescale &&
        !builder->chain->never_crops) {
        multiply(builder, step->left, step->right, result_place(job, step->result), true);
        return;
    }
    multiply(builder, step->left, step->right, builder->places[index], false);
    if (step->result != NONE)
        deliver(builder, builder->places[index], step->result);
    if (builder->checked[index])
        stop_if_settled(builder, index);
}

/* The product of algebra/pairs.h, on buffers. Where addition is idempotent, a sum can stand for its
 * own power, since all that it brings besides is in the total already. */
static void add_summing_step(Builder *builder, int index)
{
    const Step *step = &builder->schedule.steps[index];
    const Argument *totals = builder->totals;
    multiply_buffers(builder->chain,
                     (Operands){builder->places[step->left], totals[step->right], totals[index]});
    launch_pass(&builder->passes, PASS_ADD, totals[step->left], totals[index], integer(0),
                integer(0));
    if (step->result != NONE)
        launch_pass(&builder->passes, PASS_CROP, totals[index],
                    result_place(builder->chain->job, step->result), integer(0), integer(0));
    if (builder->places != totals && step->last_use > index)
        multiply(builder, step->left, step->right, builder->places[index], false);
}

static double packed_floor(const Chain *chain)
{
    const Target *target = chain->program->target;
    double rate = chain->peak_rate * target->processors * target->clock;
    return fmax(streaming_seconds(chain->program),
                chain_terms(chain->job, chain->job->size) / rate);
}

void build_chain(Chain *chain)
{
    const Job *job = chain->job;
    chain->never_crops |= chain->packed;
    Builder builder = {chain,
                       {chain->program, job, chain->value, chain->side, chain->packed},
                       .padded =
                           chain->side != job->size || chain->value != job->type || chain->packed};
    Slots slots = choose_schedule(&builder);
    builder.totals = builder.places = place_steps(&builder, slots, !job->sums, nullptr);
    if (job->sums && !job->semiring->is.selective)
        builder.totals = place_steps(&builder, slots, false, builder.places);
    chain->program->sums = true;
    if (chain->peak_rate)
        chain->program->floor_seconds = packed_floor(chain);
    chain->program->chain = spell_schedule(chain->program->arena, &builder.schedule);
    if (builder.checks)
        builder.moved = add_flags(chain->program, 2 * builder.schedule.count);
    survey_input(&builder);
    if (builder.padded)
        launch_pass(&builder.passes, PASS_PAD, buffer(BUFFER_INPUT), builder.places[0], integer(0),
                    integer(0));
    for (int i = 1; i < builder.schedule.count; i++)
        (job->sums ? add_summing_step : add_step)(&builder, i);
}
