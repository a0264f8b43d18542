/* Gauss and Jordan's inversion with partial pivoting. Each half of the columns is eliminated by
 * itself, and one product then does the same to the other half. */
#include "base/integers.h"
#include "plan/elimination.h"
#include "plan/passes.h"

#define FUNCTION static inline
#include "kernels/records.h"

typedef struct {
    Halving halving;
    Argument records;
    int pivot_kernel, lift_kernel;
} Inversion;

static int lines_per_block(const Target *target)
{
    return target->gpu ? 4 : 256;
}

static Source begin_step(const Halving *halving, int threads, const char *name, const char *summary,
                         bool by_lines)
{
    Source source =
        begin_kernel(halving->program, halving->job, MATPOW_F64, threads, name, nullptr, summary);
    source_constant(&source, "LEAF", halving->leaf, "columns that one launch eliminates");
    source_constant(&source, "LINES", lines_per_block(halving->program->target), "for each block");
    text_add(&source.text, "%s", by_lines ? "#define BY_LINES\n" : "");
    source_skeleton(&source, "records.h");
    source_skeleton(&source, "inversion.h");
    return source;
}

static int add_pivot_kernel(const Halving *halving)
{
    bool gpu = halving->program->target->gpu;
    int warps = halving->side > 256 ? 32 : 4;
    Source source = begin_step(halving, 32 * warps, "pivot", "Eliminates a few columns.", false);
    if (!gpu)
        source_skeleton(&source, "columns.h");
    source_skeleton(&source, gpu ? "inversion_pivot.cu" : "inversion_pivot.c");
    return add_kernel(halving->program, &source,
                      (int)sizeof(double) * (int)(gpu ? 2 * warps : halving->side * halving->leaf));
}

static int add_line_kernel(const Halving *halving, const char *name, const char *summary)
{
    Source source =
        begin_step(halving, 32 * lines_per_block(halving->program->target), name, summary, true);
    source_skeleton(&source, format_text(halving->program->arena, "inversion_%s.h", name));
    return add_kernel(halving->program, &source, 0);
}

static void launch_step(const Inversion *inversion, int kernel, Argument other, Span pivots,
                        Span columns)
{
    const Halving *halving = &inversion->halving;
    const Target *target = halving->program->target;
    int64_t count = halving->job->count, n = halving->job->size;
    bool pivoting = kernel == inversion->pivot_kernel;
    double cycles = (double)(divide_up(count, target->processors) * pivots.count) *
                    (8.0 * n + 2000 * target->gpu);
    double bytes = 3.0 * count * pivots.count * columns.count * sizeof(double);
    LAUNCH(halving->program, kernel,
           count * (pivoting ? 1 : divide_up(pivots.count, lines_per_block(target))),
           pivoting ? cycles / target->clock : bytes / target->bandwidth, halving->matrix, other,
           inversion->records, integer(n), integer(halving->side), integer(pivots.first),
           integer(pivots.count), integer(columns.first), integer(columns.count));
}

static void catch_up(const Inversion *inversion, Span pivots, Span columns)
{
    const Halving *halving = &inversion->halving;
    launch_step(inversion, inversion->lift_kernel, halving->shadow, pivots, columns);
    BlockProduct product = {place_in(halving, halving->matrix, 0, pivots.first),
                            place_in(halving, halving->shadow, pivots.first, columns.first),
                            place_in(halving, halving->matrix, 0, columns.first),
                            block_layout(halving, (Span){0, halving->side}, pivots, columns, true)};
    halving->multiplier->launch(halving->multiplier, &product);
}

static void eliminate_span(const Inversion *inversion, Span span)
{
    if (span.count <= inversion->halving.leaf) {
        launch_step(inversion, inversion->pivot_kernel, integer(0), span, span);
        return;
    }
    Span halves[2];
    halve_span(&inversion->halving, span, halves);
    for (int half = 0; half < 2; half++) {
        eliminate_span(inversion, halves[half]);
        catch_up(inversion, halves[half], halves[!half]);
    }
}

bool plan_inversion(Arena *arena, const Target *target, const Job *job, const char *forced,
                    Elimination *elimination, Error *error)
{
    Inversion inversion = {};
    Halving *halving = &inversion.halving;
    if (!begin_halving(arena, target, job, forced, halving, error))
        return false;
    int64_t side = halving->side;
    halving->leaf = target->gpu ? GPU_GRAIN : 8;
    halving->matrix = add_matrix_buffer(halving);
    halving->shadow = side == job->size ? buffer(BUFFER_OUTPUT) : add_matrix_buffer(halving);
    inversion.records = add_flags(halving->program, job->count * RECORD_WORDS(side));
    inversion.pivot_kernel = add_pivot_kernel(halving);
    inversion.lift_kernel =
        add_line_kernel(halving, "lift", "Takes the pivots' rows out of some columns.");

    Passes passes = {halving->program, job, MATPOW_F64, side};
    launch_pass(&passes, PASS_PAD, buffer(BUFFER_INPUT), halving->matrix, integer(0), integer(0));
    eliminate_span(&inversion, (Span){0, side});
    Span all = {0, job->size};
    launch_step(&inversion, add_line_kernel(halving, "order", "Puts an inverse in order."),
                buffer(BUFFER_OUTPUT), all, all);
    *elimination =
        (Elimination){halving->program, halving->multiplier->family, side, inversion.records};
    return true;
}
