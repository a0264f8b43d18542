/* One PTX instruction. Types, spaces, rounding and hints are taken out of the opcode, and what is
 * left must be a known mnemonic, so that no modifier is ever ignored by accident. */
#include "sim/base/storage.h"
#include "sim/ptx/parser.h"
#include "sim/warp/mnemonics.h"

#include <fenv.h>
#include <stdio.h>

enum { LONGEST_OPCODE = 128 };

bool type_named(const char *name, Type *type)
{
    static const struct {
        const char *name;
        Type type;
    } types[] = {
        {"b8", {UNSIGNED, 8}},   {"b16", {UNSIGNED, 16}},    {"b32", {UNSIGNED, 32}},
        {"b64", {UNSIGNED, 64}}, {"u8", {UNSIGNED, 8}},      {"u16", {UNSIGNED, 16}},
        {"u32", {UNSIGNED, 32}}, {"u64", {UNSIGNED, 64}},    {"s8", {SIGNED, 8}},
        {"s16", {SIGNED, 16}},   {"s32", {SIGNED, 32}},      {"s64", {SIGNED, 64}},
        {"f16", {HALF, 16}},     {"f32", {SINGLE, 32}},      {"f64", {DOUBLE, 64}},
        {"pred", {UNSIGNED, 1}}, {"f16x2", {HALF_PAIR, 32}},
    };
    for (int i = 0; i < COUNT_OF(types); i++)
        if (same_text(name, types[i].name)) {
            *type = types[i].type;
            return true;
        }
    return false;
}

static int position(const char *word, const char *const *words)
{
    for (int i = 0; words[i]; i++)
        if (same_text(word, words[i]))
            return i;
    return -1;
}

bool space_named(const char *name, Space *space)
{
    static const char *const spaces[] = {"global", "shared", "local", "param", "const", nullptr};
    int index = same_text(name, "shared::cta") ? SHARED : position(name, spaces);
    if (index >= 0)
        *space = index;
    return index >= 0;
}

/* These mean nothing where memory is sequentially consistent and every result is well rounded. */
static bool is_hint(const char *word)
{
    static const char *const hints[] = {
        "nc",      "ca",      "cg",      "cs",      "lu",     "cv",   "wb",      "wt",
        "sc",      "weak",    "cta",     "gpu",     "sys",    "gl",   "aligned", "volatile",
        "relaxed", "acquire", "release", "acq_rel", "approx", "full", nullptr};
    return position(word, hints) >= 0 || starts_with(word, "L1") || starts_with(word, "L2");
}

static bool apply_real_modifier(const char *word, Instruction *instruction)
{
    static const char *const names[] = {"rn",  "rz",  "rm",  "rp",   "rni",
                                        "rzi", "rmi", "rpi", nullptr};
    static const int modes[] = {FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
    int rounding = position(word, names);
    if (rounding >= 0) {
        instruction->rounding = modes[rounding % 4];
        instruction->rounds_to_integer = rounding >= 4;
    } else if (same_text(word, "ftz")) {
        instruction->flushes = true;
    } else if (same_text(word, "sat")) {
        instruction->saturates = true;
    } else {
        return false;
    }
    return true;
}

/* Of several types the first is the result's; of two spaces, the first is the destination. */
static bool apply_modifier(const char *word, Instruction *instruction)
{
    Space space;
    if (type_named(word, &instruction->source_type)) {
        if (instruction->type.kind == UNTYPED)
            instruction->type = instruction->source_type;
    } else if (space_named(word, &space)) {
        if (instruction->space == GENERIC)
            instruction->space = space;
    } else if (word[0] == 'v' && word[1] && strchr("248", word[1]) && !word[2]) {
        instruction->vector = word[1] - '0';
    } else {
        return is_hint(word);
    }
    return true;
}

/* The type of an integer mma's factors is neither its first nor its last, so it stays in the name.
 */
static bool is_factor_type(const char *opcode, const char *word)
{
    return starts_with(opcode, "mma.") && (same_text(word, "u8") || same_text(word, "s8"));
}

static void decode(Parser *parser, const char *opcode, Instruction *instruction)
{
    char words[LONGEST_OPCODE], name[LONGEST_OPCODE], *rest = words;
    bool has_reals = strstr(opcode, ".f16") || strstr(opcode, ".f32") || strstr(opcode, ".f64");
    snprintf(words, sizeof words, "%s", opcode);
    char *end = stpcpy(name, strsep(&rest, "."));
    for (const char *word; (word = strsep(&rest, "."));)
        if (is_factor_type(opcode, word) ||
            (!apply_modifier(word, instruction) &&
             !(has_reals && apply_real_modifier(word, instruction))))
            end = stpcpy(stpcpy(end, "."), word);
    const Mnemonic *mnemonic = find_mnemonic(name, instruction->type.kind);
    if (!mnemonic)
        reject(parser, "unknown instruction %s", opcode);
    instruction->execute = mnemonic->execute;
    instruction->variant = mnemonic->variant;
}

static void add_operand(Parser *parser, Instruction *instruction, int operand)
{
    if (instruction->operand_count == MOST_OPERANDS)
        reject(parser, "too many operands");
    instruction->operands[instruction->operand_count++] = operand;
}

static void parse_value(Parser *parser, Instruction *instruction)
{
    instruction->operand_negated |= accept(parser, "!");
    add_operand(parser, instruction,
                next_is_number(parser) ? constant_register(parser, take_number(parser))
                                       : register_named(parser, take(parser)));
}

static void parse_address(Parser *parser, Instruction *instruction)
{
    /* The parameters of an inlined function are in local memory, whatever the opcode says. */
    if (instruction->space == PARAMETER && find_symbol(parser, parser->at->text)->space == LOCAL)
        instruction->space = LOCAL;
    parse_value(parser, instruction);
    if (accept(parser, "+"))
        instruction->offsets[instruction->operand_count > 1] = take_number(parser);
    expect(parser, "]");
}

static void parse_operand(Parser *parser, Instruction *instruction)
{
    if (accept(parser, "[")) {
        parse_address(parser, instruction);
    } else if (accept(parser, "{")) {
        do
            parse_value(parser, instruction);
        while (accept(parser, ","));
        expect(parser, "}");
    } else {
        do
            parse_value(parser, instruction);
        while (accept(parser, "|"));
    }
}

static void parse_operands(Parser *parser, Instruction *instruction)
{
    if (accept(parser, ";"))
        return;
    bool has_results = !next_is(parser, "[");
    parse_operand(parser, instruction);
    instruction->result_count = has_results ? instruction->operand_count : 0;
    while (accept(parser, ","))
        parse_operand(parser, instruction);
    expect(parser, ";");
}

static Instruction *emit(Parser *parser)
{
    Instruction *instruction = APPEND(parser->kernel->code, parser->kernel->length);
    *instruction = (Instruction){.rounding = FE_TONEAREST,
                                 .type = {UNTYPED},
                                 .space = GENERIC,
                                 .vector = 1,
                                 .line = parser->at->line};
    return instruction;
}

void parse_instruction(Parser *parser)
{
    Instruction *instruction = emit(parser);
    if (accept(parser, "@")) {
        instruction->guard_negated = accept(parser, "!");
        instruction->guard = register_named(parser, take(parser));
    }
    const char *opcode = take(parser);
    if (parser->call_depth && same_text(opcode, "ret")) {
        opcode = "bra";
        add_operand(parser, instruction, parser->return_label);
    }
    decode(parser, opcode, instruction);
    parse_operands(parser, instruction);
    if (strstr(opcode, "cache_hint"))
        instruction->operand_count--;
    instruction->used_bytes = parser->used_bytes;
    parser->used_bytes = 0;
}

void emit_exit(Parser *parser)
{
    decode(parser, "exit", emit(parser));
}
