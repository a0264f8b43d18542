/* The let-list, with constant folding and hash-consing. */
#include "stage/lets.h"

#include <string.h>

static uint64_t hash_let(const Let *let)
{
    uint64_t hash = let->op;
    for (int i = 0; i < MOST_OPERANDS; i++) {
        uint64_t bits;
        memcpy(&bits, &(double){(double)let->operands[i].number}, sizeof bits);
        hash = (hash + (bits >> 32) + (uint64_t)let->operands[i].let) * 0x9e3779b97f4a7c15;
    }
    return hash >> 32;
}

static bool same_let(const Let *a, const Let *b)
{
    for (int i = 0; i < MOST_OPERANDS; i++)
        if (!same_value(a->operands[i], b->operands[i]))
            return false;
    return a->op == b->op;
}

/* The entry that holds this let, or the empty one where it belongs. */
static int *find_entry(Lets *lets, const Let *let)
{
    for (uint64_t probe = hash_let(let);; probe++) {
        int *entry = &lets->table[probe & (lets->table_size - 1)];
        if (!*entry || same_let(&lets->items[*entry - 1], let))
            return entry;
    }
}

static void grow_table(Lets *lets)
{
    do
        lets->table_size = lets->table_size ? 4 * lets->table_size : 64;
    while (2 * lets->count >= lets->table_size);
    lets->table = NEW(lets->arena, int, lets->table_size);
    for (int i = 0; i < lets->count; i++)
        if (lets->items[i].op != OP_INPUT)
            *find_entry(lets, &lets->items[i]) = i + 1;
}

static Val append(Lets *lets, Let let)
{
    *APPEND(lets->arena, lets->items, lets->count) = let;
    return (Val){lets->count - 1};
}

static Val intern(Lets *lets, Let let)
{
    if (2 * lets->count >= lets->table_size)
        grow_table(lets);
    int *entry = find_entry(lets, &let);
    if (!*entry)
        *entry = append(lets, let).let + 1;
    return (Val){*entry - 1};
}

Val stage_input(Lets *lets, const char *name)
{
    lets->input_count++;
    return append(lets, (Let){OP_INPUT, .name = name});
}

/* Names go in the order of their binding and a known operand last, so that a * b meets b * a. */
static bool out_of_order(Val a, Val b)
{
    return (unsigned)a.let > (unsigned)b.let;
}

/* The only function that knows there are two stages. */
Val stage_op(Lets *lets, Op op, Val a, Val b, Val c)
{
    if (is_known(a) && is_known(b) && is_known(c))
        return known(evaluate(lets->domain, op, a.number, b.number, c.number));
    const OpFacts *facts = op_facts(op);
    if (facts->commutes && out_of_order(a, b))
        return stage_op(lets, op, b, a, c);
    if (op == OP_FMA && (is_number(b, 0) || is_number(b, 1) || is_number(c, 0)))
        return stage_binary(lets, OP_ADD, stage_binary(lets, OP_MULTIPLY, a, b), c);
    if (op == OP_MULTIPLY && is_number(b, 0))
        return b;
    if (is_number(b, facts->unit) || (facts->idempotent && same_value(a, b)))
        return a;
    return intern(lets, (Let){op, {a, b, c}});
}
