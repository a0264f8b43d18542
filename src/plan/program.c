/* Building programs. */
#include "plan/program.h"

#include <assert.h>
#include <string.h>

Program *new_program(Arena *arena, const Target *target, double input_bytes, double output_bytes)
{
    Program *program = NEW(arena, Program, 1);
    *program = (Program){arena, target};
    add_buffer(program, input_bytes, nullptr);
    add_buffer(program, output_bytes, nullptr);
    add_buffer(program, sizeof(uint32_t), nullptr);
    add_stretch(program);
    return program;
}

Argument add_buffer(Program *program, double bytes, const void *contents)
{
    *APPEND(program->arena, program->buffers, program->buffer_count) = (Buffer){bytes, contents};
    return buffer(program->buffer_count - 1);
}

double program_bytes(const Program *program)
{
    double bytes = 0;
    for (int i = 0; i < program->buffer_count; i++)
        bytes += program->buffers[i].bytes;
    return bytes;
}

const char *target_obstacle(const Program *program)
{
    double bytes = program_bytes(program), limit = (double)program->target->memory;
    if (bytes > limit)
        return format_text(program->arena, "it needs %s, and there is %s",
                           format_bytes(program->arena, bytes),
                           format_bytes(program->arena, limit));
    return program->kernel_count && !program->target->compiles ? "there is no C compiler" : nullptr;
}

/* Both compilers take a fixed time to start, then about this long for each byte of staged code. */
static double compile_seconds(const Source *source)
{
    return 0.08 + 3e-6 * (double)source->staged.length;
}

int add_kernel(Program *program, Source *source, int shared_bytes)
{
    source_end(source);
    program->compile_seconds += compile_seconds(source);
    *APPEND(program->arena, program->kernels, program->kernel_count) = (Kernel){
        source->name, source->text.chars, source->staged.chars, source->threads, shared_bytes};
    return program->kernel_count - 1;
}

void add_launch(Program *program, int kernel, int64_t blocks, double seconds,
                const Argument *arguments, int argument_count)
{
    assert(argument_count <= MOST_ARGUMENTS);
    Stretch *stretch = last_stretch(program);
    Launch *launch = APPEND(program->arena, stretch->launches, stretch->launch_count);
    *launch = (Launch){kernel, blocks, .argument_count = argument_count};
    memcpy(launch->arguments, arguments, argument_count * sizeof *arguments);
    bool handed_over = program->target->gpu || blocks > 1;
    launch->seconds = seconds + (handed_over ? launch_seconds(program->target) : 0);
    stretch->seconds += launch->seconds;
    program->seconds += (double)stretch->repeats * launch->seconds;
}

Argument add_flags(Program *program, int64_t words)
{
    Argument flags = add_buffer(program, (double)words * sizeof(uint32_t), nullptr);
    LAUNCH(program, NONE, 0, 0, flags);
    return flags;
}

Stretch *add_stretch(Program *program)
{
    if (program->stretch_count)
        last_stretch(program)->next = program->stretch_count;
    *APPEND(program->arena, program->stretches, program->stretch_count) =
        (Stretch){.repeats = 1, .test = integer(0), .next = STOP};
    return last_stretch(program);
}

Argument real(double number)
{
    int64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return integer(bits);
}
