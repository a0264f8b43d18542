/* The structure of a PTX module: kernels, blocks and calls. Calls are inlined by parsing the
 * callee again at each one, so a kernel is a flat list and needs no stack. */
#include "sim/ptx/module.h"

#include "sim/base/heap.h"
#include "sim/base/report.h"
#include "sim/base/storage.h"
#include "sim/ptx/parser.h"

#include <stdlib.h>

enum { DEEPEST_CALL = 16 };

static void parse_block(Parser *parser);

/* Gives the callee's names for one list of parameters to the caller's variables. */
static void bind_parameters(Parser *parser, const Token **formal)
{
    expect(parser, "(");
    while (!accept(parser, ")")) {
        Symbol variable = *find_symbol(parser, take(parser));
        while (!same_text((*formal)->text, ".param"))
            ++*formal;
        while (strchr(".0123456789", *(*formal)->text))
            ++*formal;
        variable.name = (*formal)->text;
        declare(parser, variable);
        accept(parser, ",");
    }
}

static void inline_body(Parser *parser, const Token *header)
{
    const Token *resume = parser->at;
    int outer_label = parser->return_label;
    if (++parser->call_depth > DEEPEST_CALL)
        reject(parser, "recursion is not simulated");
    parser->return_label = new_label(parser);
    parser->at = header;
    skip_past(parser, "{");
    parse_block(parser);
    place_label(parser, parser->return_label);
    parser->call_depth--;
    parser->return_label = outer_label;
    parser->at = resume;
}

/* Reads what follows the opcode in `call (result), function, (arguments);`. */
static void parse_call(Parser *parser)
{
    const char *name = parser->at[next_is(parser, "(") ? 4 : 0].text;
    const Token *formal = find_symbol(parser, name)->definition;
    if (!formal)
        reject(parser, "%s is not a function of this module", name);
    if (next_is(parser, "("))
        bind_parameters(parser, &formal);
    skip_past(parser, name);
    if (accept(parser, ","))
        bind_parameters(parser, &formal);
    expect(parser, ";");
    inline_body(parser, formal);
}

static void parse_pragma(Parser *parser)
{
    static const char prefix[] = "\"used_bytes_mask ";
    const char *text = take(parser);
    if (starts_with(text, prefix))
        parser->used_bytes = strtoul(text + strlen(prefix), nullptr, 0);
}

static void parse_directive(Parser *parser)
{
    const char *directive = take(parser);
    Space space;
    if (same_text(directive, ".reg"))
        parse_registers(parser);
    else if (same_text(directive, ".pragma"))
        parse_pragma(parser);
    else if (space_named(directive + 1, &space))
        parse_variable(parser, space == PARAMETER ? LOCAL : space);
    else
        reject(parser, "unknown directive %s", directive);
    expect(parser, ";");
}

static void parse_statement(Parser *parser)
{
    if (accept(parser, "{")) {
        parse_block(parser);
    } else if (*parser->at->text == '.') {
        parse_directive(parser);
    } else if (same_text(parser->at[1].text, ":")) {
        place_label(parser, register_named(parser, take(parser)));
        take(parser);
    } else if (accept(parser, "call") || accept(parser, "call.uni")) {
        parse_call(parser);
    } else if (!accept(parser, ";")) {
        parse_instruction(parser);
    }
}

/* A branch can come before its label, so a block's labels are declared first. */
static void declare_labels(Parser *parser, const Token *end)
{
    int depth = 0;
    for (const Token *token = parser->at; token < end; token++) {
        depth += (*token->text == '{') - (*token->text == '}');
        if (depth == 0 && same_text(token[1].text, ":"))
            declare(parser, (Symbol){token->text, REGISTERS, .first = new_label(parser)});
    }
}

static void parse_block(Parser *parser)
{
    int outer_symbols = parser->symbol_count;
    declare_labels(parser, closing_brace(parser));
    while (!accept(parser, "}"))
        parse_statement(parser);
    parser->symbol_count = outer_symbols;
}

static void parse_kernel_header(Parser *parser)
{
    expect(parser, "(");
    while (accept(parser, ".param")) {
        parse_variable(parser, PARAMETER);
        accept(parser, ",");
    }
    expect(parser, ")");
    while (!accept(parser, "{")) {
        if (!same_text(take(parser), ".maxntid"))
            continue;
        parser->kernel->most_threads = take_number(parser);
        while (accept(parser, ","))
            parser->kernel->most_threads *= take_number(parser);
    }
}

static void parse_kernel(Parser *parser)
{
    int outer_symbols = parser->symbol_count;
    const char *name = take(parser);
    parser->kernel = APPEND(parser->program->kernels, parser->program->kernel_count);
    *parser->kernel = (Kernel){copy_of(name, strlen(name) + 1), .register_count = FIXED_REGISTERS};
    parse_kernel_header(parser);
    parse_block(parser);
    emit_exit(parser);
    reuse_registers(parser->kernel);
    parser->kernel = nullptr;
    parser->symbol_count = outer_symbols;
}

/* Notes where each function's definition is, since a kernel may come before it. */
static void declare_functions(Parser *parser)
{
    for (; !next_is(parser, ""); parser->at++) {
        if (!accept(parser, ".func"))
            continue;
        const Token *definition = parser->at;
        if (next_is(parser, "("))
            skip_past(parser, ")");
        const char *name = take(parser);
        while (!next_is(parser, "{") && !next_is(parser, ";"))
            take(parser);
        if (next_is(parser, "{"))
            declare(parser, (Symbol){name, FUNCTION, .definition = definition});
    }
    parser->at = parser->tokens;
}

static void skip_definition(Parser *parser)
{
    while (!accept(parser, ";")) {
        if (same_text(take(parser), "{")) {
            parser->at = closing_brace(parser) + 1;
            return;
        }
    }
}

/* What is passed over is linkage, the target and debugging information. */
static void parse_module(Parser *parser)
{
    declare_fixed_registers(parser);
    declare_functions(parser);
    while (!next_is(parser, "")) {
        const char *word = take(parser);
        Space space;
        if (same_text(word, ".version"))
            parser->program->ptx_major = strtol(take(parser), nullptr, 10);
        else if (same_text(word, ".entry"))
            parse_kernel(parser);
        else if (same_text(word, ".func") || same_text(word, ".section"))
            skip_definition(parser);
        else if (*word == '.' && space_named(word + 1, &space))
            parse_variable(parser, space);
    }
}

static CUresult try_to_parse(Parser *parser)
{
    if (setjmp(parser->escape))
        return CUDA_ERROR_INVALID_PTX;
    parse_module(parser);
    return CUDA_SUCCESS;
}

CUresult program_load(Program *program, const void *cubin)
{
    Section text = cubin_section(cubin, ".nv_debug_ptx_txt", "");
    if (!text.size)
        return report(CUDA_ERROR_INVALID_IMAGE, "the cubin holds no PTX: compile with -lineinfo");
    Parser parser = {.program = program};
    tokenize(&parser, text);
    CUresult status = try_to_parse(&parser);
    cubin_read_lines(cubin, program);
    free(parser.spellings);
    free(parser.tokens);
    free(parser.symbols);
    return status;
}

void program_release(Program *program)
{
    for (int i = 0; i < program->kernel_count; i++) {
        free(program->kernels[i].name);
        free(program->kernels[i].code);
        free(program->kernels[i].constants);
    }
    for (int i = 0; i < program->variable_count; i++)
        heap_free(program->variables[i]);
    free(program->kernels);
    free(program->variables);
    free(program->lines);
    free(program->file_names);
}
