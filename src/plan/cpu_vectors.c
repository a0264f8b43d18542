/* What the CPU families share. */
#include "plan/cpu_vectors.h"

int vector_width(const Target *target, Type type, int64_t most)
{
    int width = target->vector_bytes / type_facts(type)->bytes;
    while (width > most)
        width /= 2;
    return width;
}

/* A macro, because the preprocessor chooses instructions by it. */
void source_vectors(Source *source, int width)
{
    text_add(&source->text, "#define VECTOR_BYTES %d\n", width * type_facts(source->value)->bytes);
    source_skeleton(source, "vector.c");
    if (source->semiring->modulus)
        source_skeleton(source, "modular.c");
    else if (is_costly(source->semiring))
        source_skeleton(source, "logarithms.c");
}

void source_part(Source *source, Part part)
{
    source_constant(source, "PART_ROWS", part.rows, "of a product, held in registers");
    source_constant(source, "PART_VECTORS", part.vectors, "in each of those rows");
    source_open_row(source, part.vectors, "Vector");
    source_skeleton(source, "part.c");
}

/* A step that is not one fused instruction needs a register for its first half. */
int most_rows(const Target *target, const Semiring *semiring, int vectors)
{
    if (is_costly(semiring))
        return 2;
    return (target->vector_registers - vectors - 1 - !semiring->is.arithmetic) / vectors;
}

double term_cycles(const Semiring *semiring, double vectors)
{
    return vectors * semiring->cost * 0.5;
}
