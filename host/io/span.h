/* A run of bytes inside a file. Letters and digits are ASCII's, whatever the locale. */
#pragma once

#include <stdint.h>
#include <string.h>

#include "base/integers.h"

typedef struct {
    const char *at, *end;
} Span;

/* The arguments for a "%.*s" that quotes the input in a message. */
#define SHOWN(span) (int)smaller(span_size(span), 40), (span).at

static inline Span span_of(const char *text)
{
    return (Span){text, text + strlen(text)};
}

static inline int64_t span_size(Span span)
{
    return span.end - span.at;
}

static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

static inline bool is_line_end(char c)
{
    return c == '\n' || c == '\r';
}

static inline char lower_case(char c)
{
    return c >= 'A' && c <= 'Z' ? c + 'a' - 'A' : c;
}

static inline bool span_starts(Span span, const char *prefix)
{
    int64_t size = strlen(prefix);
    return span_size(span) >= size && memcmp(span.at, prefix, size) == 0;
}

/* Equal but for letter case. */
static inline bool spans_alike(Span a, Span b)
{
    if (span_size(a) != span_size(b))
        return false;
    while (a.at < a.end && lower_case(*a.at) == lower_case(*b.at))
        a.at++, b.at++;
    return a.at == a.end;
}

/* The position of a word among "one|two|three", in any letter case, or -1. */
static inline int span_among(Span word, const char *choices)
{
    for (int position = 0;; position++) {
        Span choice = {choices, strchrnul(choices, '|')};
        if (spans_alike(word, choice))
            return position;
        if (!*choice.end)
            return -1;
        choices = choice.end + 1;
    }
}

static inline bool span_is(Span word, const char *choices)
{
    return span_among(word, choices) >= 0;
}
