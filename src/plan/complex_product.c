/* The family for complex matrices, which come as real ones of blocks [x y; -y x]. The upper rows of
 * a product give its lower ones, so only those are multiplied. */
#include "plan/chain.h"
#include "plan/multiplier.h"
#include "plan/passes.h"

typedef struct {
    Chain chain;
    Multiplier *multiplier;
    Passes passes;
    Argument upper_rows;
} HalfChain;

static void multiply_upper_rows(Chain *chain, const Operands *operands)
{
    HalfChain *half = (HalfChain *)chain;
    int64_t side = chain->side;
    Layout layout = {side / 2, side, side, 2 * side, side, side * side};
    half->multiplier->launch(half->multiplier,
                             &(BlockProduct){operands->a, operands->b, half->upper_rows, layout});
    launch_pass(&half->passes, PASS_TWIN, half->upper_rows, operands->c, integer(0), integer(0));
}

static const char *build_complex(Program *program, const Job *job, const Shape *)
{
    if (!job->doubled)
        return "it needs complex numbers";
    int64_t side = 2 * padded_size(program->target, job->size / 2);
    double bytes = (double)job->count * side * side * type_facts(job->type)->bytes;
    HalfChain half = {{program, job, job->type, side, multiply_upper_rows, .never_crops = true},
                      new_multiplier(program, job, nullptr, nullptr),
                      {program, job, job->type, side},
                      add_buffer(program, bytes, nullptr)};
    program->floor_seconds /= 2;
    build_chain(&half.chain);
    return nullptr;
}

const Family cuda_complex = {"complex", .gpu = true, .build = build_complex};
const Family cpu_complex = {"complex", .build = build_complex};
