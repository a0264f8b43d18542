/* Text that grows in an arena. */
#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/integers.h"

static void add_list(Text *text, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    size_t added = vsnprintf(nullptr, 0, format, again);
    va_end(again);
    if (text->length + added >= text->capacity) {
        text->capacity = 2 * text->length + added + 1;
        char *chars = NEW(text->arena, char, text->capacity);
        text->chars = text->length ? memcpy(chars, text->chars, text->length) : chars;
    }
    text->length += vsnprintf(text->chars + text->length, added + 1, format, arguments);
}

void text_add(Text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_list(text, format, arguments);
    va_end(arguments);
}

const char *format_text(Arena *arena, const char *format, ...)
{
    Text text = {arena};
    va_list arguments;
    va_start(arguments, format);
    add_list(&text, format, arguments);
    va_end(arguments);
    return text.chars;
}

const char *format_bytes(Arena *arena, double bytes)
{
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    int unit = 0;
    for (; bytes >= 1000 && unit + 1 < LENGTH(units); unit++)
        bytes /= 1024;
    return format_text(arena, "%.3g %s", bytes, units[unit]);
}

const char *format_seconds(Arena *arena, double seconds)
{
    static const char *const units[] = {"s", "ms", "us", "ns"};
    int unit = 0;
    for (; seconds < 0.9995 && unit + 1 < LENGTH(units); unit++)
        seconds *= 1000;
    return format_text(arena, "%.3g %s", seconds, units[unit]);
}
