/* Text that grows in an arena. */
#pragma once

#include "base/arena.h"

typedef struct {
    Arena *arena;
    char *chars; /* terminated, once anything has been added */
    size_t length, capacity;
} Text;

[[gnu::format(printf, 2, 3)]] void text_add(Text *text, const char *format, ...);
[[gnu::format(printf, 2, 3)]] const char *format_text(Arena *arena, const char *format, ...);

/* For people: "1.5 GiB", "230 us". */
const char *format_bytes(Arena *arena, double bytes);
const char *format_seconds(Arena *arena, double seconds);
