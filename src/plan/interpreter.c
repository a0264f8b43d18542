/* The family with no kernel: the host runs `power` on numbers. It wins where compiling would cost
 * more than it saves, and it is all that a machine with no compiler has. */
#include "plan/family.h"

static const char *build_interpreted(Program *program, const Job *job, const Shape *)
{
    enum { CYCLES_A_TERM = 50 };
    /* Each exponent is reached on its own, and each product is kept until the last is made. */
    int products = 0;
    for (int i = 0; i < job->exponent_count; i++)
        products += make_schedule(program->arena, &job->exponents[i], 1, false).count - 1;
    if (program->target->compiles && job->exponent_count > 1)
        return "it shares no products between exponents";
    if (job->sums && job->rescale && program->target->compiles)
        return "it cannot rescale the powers within a sum";
    double size = (double)job->size;
    program->interpreted = program->sums = true;
    products *= 1 + job->sums;
    program->seconds =
        size * size * size * job->count * products * CYCLES_A_TERM / program->target->clock;
    last_stretch(program)->products = products;
    return nullptr;
}

const Family interpreter = {"interpreter", .build = build_interpreted};
