/* What a mistyped word was probably meant to be. */
#pragma once

#include "io/span.h"

/* Start it as {typed}, and offer it each name. */
typedef struct {
    Span typed;
    Span best; /* empty while no name is near enough */
    int slips;
} Guess;

/* "; did you mean NAME?", or "". */
typedef struct {
    char text[64];
} Suggestion;

void guess_offer(Guess *guess, Span name);
Suggestion suggest(const Guess *guess, const char *prefix);

/* From "one|two|three". */
Suggestion suggest_among(const char *typed, const char *choices);
