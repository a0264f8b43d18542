/* What a mistyped word was probably meant to be. */
#include "cli/suggest.h"

#include <stdio.h>

enum { LONGEST_WORD = 24 };

/* How many letters were left out, added, changed, or swapped with their neighbour. */
static int count_slips(Span typed, Span name)
{
    int rows = span_size(typed), columns = span_size(name);
    int slips[LONGEST_WORD + 1][LONGEST_WORD + 1] = {{}};
    for (int i = 0; i <= rows; i++)
        for (int j = 0; j <= columns; j++) {
            if (!i || !j) {
                slips[i][j] = i + j;
                continue;
            }
            char letter = lower_case(typed.at[i - 1]);
            slips[i][j] = smaller(slips[i - 1][j - 1] + (letter != name.at[j - 1]),
                                  smaller(slips[i - 1][j], slips[i][j - 1]) + 1);
            if (i > 1 && j > 1 && letter == name.at[j - 2] && typed.at[i - 2] == name.at[j - 1])
                slips[i][j] = smaller(slips[i][j], slips[i - 2][j - 2] + 1);
        }
    return slips[rows][columns];
}

/* A third of a word may be wrong. One that stops short or runs on, as "tolerance" does, counts as
 * a single slip. */
void guess_offer(Guess *guess, Span name)
{
    Span typed = guess->typed;
    int64_t shared = smaller(span_size(typed), span_size(name));
    if (larger(span_size(typed), span_size(name)) > LONGEST_WORD)
        return;
    int slips = count_slips(typed, name);
    if (shared >= 3 && memcmp(typed.at, name.at, shared) == 0)
        slips = smaller(slips, 1);
    if (3 * slips <= span_size(typed) && (!guess->best.at || slips < guess->slips))
        *guess = (Guess){typed, name, slips};
}

Suggestion suggest(const Guess *guess, const char *prefix)
{
    Suggestion suggestion = {""};
    if (guess->best.at)
        snprintf(suggestion.text, sizeof suggestion.text, "; did you mean %s%.*s?", prefix,
                 SHOWN(guess->best));
    return suggestion;
}

Suggestion suggest_among(const char *typed, const char *choices)
{
    Guess guess = {span_of(typed)};
    for (const char *end; *choices; choices = *end ? end + 1 : end) {
        end = strchrnul(choices, '|');
        guess_offer(&guess, (Span){choices, end});
    }
    return suggest(&guess, "");
}
