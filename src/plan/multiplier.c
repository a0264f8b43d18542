/* What products of blocks share between the devices. */
#include "plan/multiplier.h"

#include <string.h>

#include "base/integers.h"

Multiplier *new_multiplier(Program *program, const Job *job, const char *forced, Error *error)
{
    Multiplier *multiplier =
        program->target->gpu ? cuda_multiplier(program, job, forced) : cpu_multiplier(program, job);
    if (!forced || strcmp(forced, multiplier->family) == 0)
        return multiplier;
    error_set(error, MATPOW_USAGE, "the kernel %s cannot do this job, and %s can", forced,
              multiplier->family);
    return nullptr;
}

int64_t padded_size(const Target *target, int64_t size)
{
    return target->gpu ? round_up(size, GPU_GRAIN * (size > 1024 ? 4 : size > 256 ? 2 : 1)) : size;
}

Source begin_product_kernel(Program *program, const Job *job, Type value, int threads,
                            const char *family, const char *detail, const char *summary,
                            bool rectangular)
{
    if (rectangular)
        detail = detail ? format_text(program->arena, "%s_blocks", detail) : "blocks";
    Source source = begin_kernel(program, job, value, threads, family, detail, summary);
    text_add(&source.text, "%s", rectangular ? "#define RECTANGULAR\n" : "");
    source_skeleton(&source, "layout.h");
    source_skeleton(&source, "product.h");
    return source;
}

void launch_block_product(Program *program, int kernel, int64_t blocks, double seconds,
                          const BlockProduct *product, int64_t rows, int64_t columns)
{
    const Argument none = integer(0);
    Layout layout = product->layout;
    LAUNCH(program, kernel, blocks, seconds, product->a, product->b, product->c, none, none, none,
           none, buffer(BUFFER_STATUS), integer(rows), integer(columns), integer(layout.rows),
           integer(layout.terms), integer(layout.columns), integer(layout.a_pitch),
           integer(layout.pitch), integer(layout.stride), integer(layout.adds));
}
