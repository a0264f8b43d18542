/* Making and simplifying regular expressions. */
#include "algebra/expressions.h"

#include <string.h>

enum { BUCKETS = 1 << 16, MOST_WORK = 1 << 25 };

typedef const Expression *Part;

static size_t bucket_of(const Expression *wanted)
{
    uint64_t hash = wanted->form;
    for (int i = 0; wanted->letter[i]; i++)
        hash = hash * 257 + (unsigned char)wanted->letter[i];
    for (int i = 0; i < wanted->count; i++)
        hash = (hash + (uint64_t)wanted->parts[i]->age + 1) * 0x9e3779b97f4a7c15;
    return (hash ^ hash >> 40) % BUCKETS;
}

static bool is_same(const Expression *a, const Expression *b)
{
    return a->form == b->form && a->count == b->count && strcmp(a->letter, b->letter) == 0 &&
           (!a->count || memcmp(a->parts, b->parts, a->count * sizeof(Part)) == 0);
}

static Part intern(Expressions *all, Expression wanted)
{
    Expression **bucket = &all->buckets[bucket_of(&wanted)];
    for (const Expression *each = *bucket; each; each = each->next_in_bucket)
        if (is_same(each, &wanted))
            return each;
    wanted.letters = wanted.form == LETTER;
    wanted.nullable = wanted.form == SEQUENCE || wanted.form == REPEAT;
    for (int i = 0; i < wanted.count; i++) {
        wanted.letters += wanted.parts[i]->letters;
        if (wanted.form != REPEAT && wanted.parts[i]->nullable == (wanted.form == CHOICE))
            wanted.nullable = wanted.form == CHOICE;
    }
    all->too_large |= wanted.letters > MATPOW_LONGEST_EXPRESSION || all->work > MOST_WORK;
    if (all->too_large)
        return all->nothing;
    wanted.age = all->made++;
    wanted.next_in_bucket = *bucket;
    *bucket = NEW(all->arena, Expression, 1);
    **bucket = wanted;
    return *bucket;
}

/* Of a sequence or a choice. Anything else is a list of one, itself. */
typedef struct {
    const Part *parts;
    int count;
} List;

static List list_of(const Part *x, Form form)
{
    return (*x)->form == form ? (List){(*x)->parts, (*x)->count} : (List){x, 1};
}

static Part *new_parts(Expressions *all, int count)
{
    enum { OVERHEAD = 12 }; /* of the expression that they are for */
    all->work += count + OVERHEAD;
    return NEW(all->arena, Part, count);
}

/* The parts must last as long as the arena, unless there is only one. */
static Part from_list(Expressions *all, Form form, const Part *parts, int count)
{
    return count == 1 ? parts[0] : intern(all, (Expression){form, count, parts});
}

/* Whether x* x, or x x*, is just x*: it is when x is x* itself or x?. */
static bool absorbs(Part repeat, Part x)
{
    return repeat->form == REPEAT &&
           (x == repeat || (x->form == CHOICE && x->count == 2 && x->parts[0]->letters == 0 &&
                            x->parts[1] == repeat->parts[0]));
}

static Part then(Expressions *all, Part a, Part b)
{
    if (a == all->nothing || b == all->nothing || all->too_large)
        return all->nothing;
    List first = list_of(&a, SEQUENCE), second = list_of(&b, SEQUENCE);
    if (first.count && second.count && absorbs(first.parts[first.count - 1], second.parts[0]))
        second.parts++, second.count--;
    else if (first.count && second.count && absorbs(second.parts[0], first.parts[first.count - 1]))
        first.count--;
    Part *parts = new_parts(all, first.count + second.count);
    for (int i = 0; i < first.count + second.count; i++)
        parts[i] = i < first.count ? first.parts[i] : second.parts[i - first.count];
    return from_list(all, SEQUENCE, parts, first.count + second.count);
}

/* p x s | p y s as p (x | y) s, or null if they neither begin nor end alike. */
static Part factored(Expressions *all, Part a, Part b)
{
    List x = list_of(&a, SEQUENCE), y = list_of(&b, SEQUENCE);
    int shorter = x.count < y.count ? x.count : y.count, head = 0, tail = 0;
    while (head < shorter && x.parts[head] == y.parts[head])
        head++;
    while (head + tail < shorter && x.parts[x.count - 1 - tail] == y.parts[y.count - 1 - tail])
        tail++;
    if (head + tail == 0)
        return nullptr;
    Part middle = either(all, from_list(all, SEQUENCE, x.parts + head, x.count - head - tail),
                         from_list(all, SEQUENCE, y.parts + head, y.count - head - tail));
    return then(all, then(all, from_list(all, SEQUENCE, x.parts, head), middle),
                from_list(all, SEQUENCE, x.parts + x.count - tail, tail));
}

/* x* if `plus` is x x* or x* x, else null. */
static Part repeat_within(Expressions *all, Part plus)
{
    for (int end = 0; end < 2 && plus->form == SEQUENCE && plus->count > 1; end++) {
        Part repeat = plus->parts[end * (plus->count - 1)];
        if (repeat->form == REPEAT &&
            repeat->parts[0] == from_list(all, SEQUENCE, plus->parts + !end, plus->count - 1))
            return repeat;
    }
    return nullptr;
}

/* What `whole` and `part` come to if the first covers the second, or nearly; else null. */
static Part covering(Expressions *all, Part whole, Part part)
{
    if (part == all->empty)
        return whole->nullable ? whole : repeat_within(all, whole);
    return whole->form == REPEAT && whole->parts[0] == part ? whole : nullptr;
}

static Part merged(Expressions *all, Part a, Part b)
{
    Part one = covering(all, a, b);
    one = one ? one : covering(all, b, a);
    return one ? one : factored(all, a, b);
}

static Part without(Expressions *all, List list, int index)
{
    Part *parts = new_parts(all, list.count - 1);
    for (int i = 0; i < list.count - 1; i++)
        parts[i] = list.parts[i + (i >= index)];
    return from_list(all, CHOICE, parts, list.count - 1);
}

/* `option` is not itself a choice. */
static Part with_option(Expressions *all, Part choice, Part option)
{
    List list = list_of(&choice, CHOICE);
    for (int i = 0; i < list.count; i++) {
        Part one = merged(all, list.parts[i], option);
        if (one)
            return either(all, without(all, list, i), one);
    }
    Part *parts = new_parts(all, list.count + 1);
    int place = list.count;
    for (; place > 0 && list.parts[place - 1]->age > option->age; place--)
        parts[place] = list.parts[place - 1];
    parts[place] = option;
    while (place--)
        parts[place] = list.parts[place];
    return from_list(all, CHOICE, parts, list.count + 1);
}

Part either(Expressions *all, Part a, Part b)
{
    List options = list_of(&b, CHOICE);
    if (a == b || a == all->nothing)
        return b;
    for (int i = 0; i < options.count && !all->too_large; i++)
        a = with_option(all, a, options.parts[i]);
    return a;
}

/* What has the same repeat as x, and no repeats or empty words of its own on the outside. */
static Part bared(Expressions *all, Part x)
{
    Part plus = repeat_within(all, x), bare = all->nothing;
    if (plus)
        return plus->parts[0];
    if (x->form != CHOICE && !x->nullable)
        return x;
    for (int i = 0; i < x->count; i++)
        bare = either(all, bare, bared(all, x->parts[i]));
    return bare;
}

static Part repeated(Expressions *all, Part x)
{
    Part *body = new_parts(all, 1);
    *body = bared(all, x);
    return *body == all->nothing ? all->empty : intern(all, (Expression){REPEAT, 1, body});
}

static int letter_bytes(const unsigned char *text)
{
    int bytes = *text < 0x80   ? 1
                : *text < 0xc2 ? 0
                : *text < 0xe0 ? 2
                : *text < 0xf0 ? 3
                : *text < 0xf5 ? 4
                               : 0;
    for (int i = 1; i < bytes; i++)
        if (text[i] >> 6 != 2)
            return 0;
    return *text == '\n' || *text == '\r' ? 0 : bytes;
}

Part literal(Expressions *all, const char *text)
{
    Part *parts = NEW(all->arena, Part, strlen(text));
    int count = 0;
    for (int bytes; *text; text += bytes) {
        Expression letter = {LETTER};
        if (!(bytes = letter_bytes((const unsigned char *)text)))
            return nullptr;
        memcpy(letter.letter, text, bytes);
        parts[count++] = intern(all, letter);
    }
    return from_list(all, SEQUENCE, parts, count);
}

static Element multiply(Kleene *kleene, Element a, Element b)
{
    return (Element){.object = (void *)then((Expressions *)kleene, a.object, b.object)};
}

static Element step(Algebra *algebra, Element a, Element b, Element sum)
{
    Expressions *all = (Expressions *)algebra;
    return (Element){.object = (void *)either(all, sum.object, then(all, a.object, b.object))};
}

static Element repeat(Kleene *kleene, Element a)
{
    return (Element){.object = (void *)repeated((Expressions *)kleene, a.object)};
}

static bool is_nothing(Kleene *kleene, Element a)
{
    return a.object == ((Expressions *)kleene)->nothing;
}

Expressions new_expressions(Arena *arena)
{
    Expressions all = {{{step}, multiply, repeat, is_nothing},
                       arena,
                       .buckets = NEW(arena, Expression *, BUCKETS)};
    all.nothing = intern(&all, (Expression){CHOICE});
    all.empty = intern(&all, (Expression){SEQUENCE});
    return all;
}
