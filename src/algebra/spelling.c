/* Spelling a regular expression. POSIX has no empty group and Python reads two quantifiers as one,
 * so neither is ever written. Ranges depend on the locale, so brackets list their letters. */
#include <string.h>

#include "algebra/expressions.h"
#include "base/text.h"

static void spell(Text *text, const Expression *x);

static bool is_plain(const Expression *x)
{
    char c = x->letter[0];
    return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

/* The empty word is older than any other option, and so comes first. */
static bool is_optional(const Expression *x)
{
    return x->form == CHOICE && x->parts[0]->letters == 0;
}

/* A letter of several bytes is grouped too, so that it repeats whole in any locale. */
static void spell_quantified(Text *text, const Expression *x, char quantifier)
{
    bool single = x->form == LETTER ? !x->letter[1] : x->form == CHOICE && !is_optional(x);
    text_add(text, "%s", single ? "" : "(");
    spell(text, x);
    text_add(text, "%s%c", single ? "" : ")", quantifier);
}

static void spell_choice(Text *text, const Expression *x)
{
    int first = is_optional(x), plain = 0;
    if (x->count - first == 1) {
        spell_quantified(text, x->parts[first], '?');
        return;
    }
    for (int i = first; i < x->count; i++)
        plain += is_plain(x->parts[i]);
    bool bracket = plain > 1, group = !bracket || plain < x->count - first;
    text_add(text, "%s%s", group ? "(" : "", bracket ? "[" : "");
    for (int i = first; i < x->count && bracket; i++)
        text_add(text, "%s", is_plain(x->parts[i]) ? x->parts[i]->letter : "");
    text_add(text, "%s", bracket ? "]" : "");
    for (int i = first, written = bracket; i < x->count; i++) {
        if (bracket && is_plain(x->parts[i]))
            continue;
        text_add(text, "%s", written++ ? "|" : "");
        spell(text, x->parts[i]);
    }
    text_add(text, "%s%s", group ? ")" : "", first ? "?" : "");
}

/* If the parts from `at` on begin with x x* or x* x: how many make that up, and x. Else 0. */
static int parts_of_plus(const Expression *sequence, int at, const Expression **body)
{
    enum { LONGEST_BODY = 64 };
    for (int i = at; i < sequence->count && i <= at + LONGEST_BODY; i++) {
        if (sequence->parts[i]->form != REPEAT)
            continue;
        const Expression *x = *body = sequence->parts[i]->parts[0];
        int count = x->form == SEQUENCE ? x->count : 1;
        bool fits = i == at ? at + count < sequence->count : i == at + count;
        if (fits && memcmp(sequence->parts + at + (i == at), x->form == SEQUENCE ? x->parts : body,
                           count * sizeof(Expression *)) == 0)
            return count + 1;
    }
    return 0;
}

static void spell_sequence(Text *text, const Expression *x)
{
    for (int at = 0; at < x->count;) {
        const Expression *body = nullptr;
        int taken = parts_of_plus(x, at, &body);
        if (taken)
            spell_quantified(text, body, '+');
        else
            spell(text, x->parts[at]);
        at += taken ? taken : 1;
    }
}

static void spell(Text *text, const Expression *x)
{
    if (x->form == LETTER)
        text_add(text, "%s%s", strchr(".[\\()*+?{|^$", x->letter[0]) ? "\\" : "", x->letter);
    else if (x->form == REPEAT)
        spell_quantified(text, x->parts[0], '*');
    else
        (x->form == CHOICE ? spell_choice : spell_sequence)(text, x);
}

/* No letter comes before the start of a line, so "a^" matches nothing. */
const char *spell_expression(Arena *arena, const Expression *expression)
{
    if (expression->letters == 0)
        return expression->nullable ? "^$" : "a^";
    Text text = {arena};
    spell(&text, expression);
    return text.chars;
}
