/* Making and launching the passes. */
#include "plan/passes.h"

#include "base/integers.h"
#include "plan/cpu_vectors.h"

typedef struct {
    const char *name, *summary;
    double trips; /* how many times over it moves the matrix, as a rule */
    bool cuda_only;
    bool cpu_vectors; /* it runs after every product, so the CPU has a skeleton of its own */
} PassFacts;

static const PassFacts facts[PASS_COUNT] = {
    [PASS_PAD] = {"pad", "Copies the input into a padded buffer.", 2},
    [PASS_CROP] = {"crop", "Copies a result out of a padded buffer.", 2},
    [PASS_SURVEY] = {"survey", "Finds out whether the input is stochastic.", 2},
    [PASS_SYMMETRY] = {"symmetry", "Finds out whether the input is symmetric.", 0},
    [PASS_RESCALE] = {"rescale", "Keeps a stochastic matrix stochastic.", 0, .cpu_vectors = true},
    [PASS_SETTLED] = {"settled", "Finds out whether two powers are equal.", 0},
    [PASS_IDENTITY] = {"identity", "Delivers the power 0.", 2},
    [PASS_ADD] = {"add", "Adds one matrix to another.", 3},
    [PASS_TWIN] = {"twin", "Completes the blocks of a complex matrix.", 1.5},
    [PASS_PEAK] = {"peak", "Finds the largest magnitude.", 1, .cuda_only = true},
    [PASS_HALVE] = {"halve", "Splits each f32 into two f16.", 2, .cuda_only = true},
    [PASS_GAUGE] = {"gauge", "Finds how few bits hold every length.", 1, .cuda_only = true},
    [PASS_FLIP] = {"flip", "Transposes a matrix of bits.", 2, .cuda_only = true},
};

/* A warp takes a line on a GPU. On a CPU a block is long enough to be worth handing to a thread. */
static int lines_per_block(const Target *target)
{
    return target->gpu ? 4 : 64;
}

/* Formulas on a CPU take vectors, here of one lane. */
static void source_addition(Source *source)
{
    if (source->dialect == DIALECT_C)
        source_vectors(source, 1);
    text_add(&source->text, "typedef %s Sum;\n", source->dialect == DIALECT_C ? "Vector" : "Value");
    source_register_tile(source, 1, 1, 1, "Sum");
}

static int make_kernel(Passes *passes, Pass pass)
{
    Program *program = passes->program;
    int lines = lines_per_block(program->target);
    Source source = begin_kernel(program, passes->job, passes->value, 32 * lines, facts[pass].name,
                                 passes->packed ? "bits" : nullptr, facts[pass].summary);
    source_constant(&source, "LINES", lines, "for each block");
    source_constant(&source, "ARITHMETIC", passes->job->semiring->is.arithmetic,
                    "ordinary + and *");
    source_skeleton(&source, "pass.h");
    const char *shared = facts[pass].cuda_only ? "range.cu" : "stochastic.h";
    source_skeleton(&source, passes->packed ? "bits.h" : shared);
    bool vectors = facts[pass].cpu_vectors && !program->target->gpu;
    if (vectors)
        source_vectors(&source, vector_width(program->target, MATPOW_F64, INT64_MAX));
    if (pass == PASS_ADD && !passes->packed)
        source_addition(&source);
    const char *suffix = vectors ? "c" : facts[pass].cuda_only ? "cu" : "h";
    source_skeleton(&source,
                    format_text(program->arena, "%s_%s.%s", passes->packed ? "bits" : "pass",
                                facts[pass].name, suffix));
    return add_kernel(program, &source, 0);
}

void launch_pass(Passes *passes, Pass pass, Argument from, Argument to, Argument flags,
                 Argument extra)
{
    Program *program = passes->program;
    if (!passes->kernels[pass])
        passes->kernels[pass] = make_kernel(passes, pass) + 1;
    int64_t lines = passes->job->count * passes->side;
    double bytes = (double)lines * passes->side * type_facts(passes->value)->bytes;
    if (passes->packed) /* only the caller's side of a copy is wide */
        bytes /= pass == PASS_PAD || pass == PASS_CROP ? 2 : 8 * type_facts(passes->value)->bytes;
    LAUNCH(program, passes->kernels[pass] - 1, divide_up(lines, lines_per_block(program->target)),
           facts[pass].trips * bytes / program->target->bandwidth, from, to, flags, extra,
           buffer(BUFFER_STATUS), integer(passes->job->size), integer(passes->side),
           integer(lines));
}
