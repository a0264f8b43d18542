/* Spelling a let-list as statements of C, which CUDA shares. */
#pragma once

#include "base/text.h"
#include "stage/lets.h"

const char *spell_number(Arena *arena, Type type, Scalar number);
const char *spell_value(const Lets *lets, Val value);

/* One `const type_name t7 = ...;` for each let from `first` up to `end`. */
void print_lets(Text *text, const Lets *lets, int first, int end, const char *type_name);
