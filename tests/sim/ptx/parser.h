/* The state that the parts of the PTX parser share. */
#pragma once

#include "sim/base/program.h"
#include "sim/ptx/cubin.h"

#include <setjmp.h>

typedef struct {
    const char *text;
    int line;
} Token;

typedef enum { REGISTERS, VARIABLE, MODULE_SHARED, FUNCTION } Role;

typedef struct {
    const char *name;
    Role role;
    int first, count; /* of REGISTERS; the count is 0 unless they are numbered, as in %r<9> */
    Space space;
    uint64_t address;
    size_t size, alignment;
    int placed_in; /* the kernel, counted from 1, for which a MODULE_SHARED address holds */
    const Token *definition; /* of a FUNCTION, from just after .func */
} Symbol;

typedef struct {
    char *spellings;
    Token *tokens;
    const Token *at;
    Symbol *symbols; /* innermost last */
    int symbol_count;
    Program *program;
    Kernel *kernel;
    int call_depth;
    int return_label;    /* of the function being inlined */
    uint32_t used_bytes; /* of the next load, if a pragma has said */
    jmp_buf escape;
} Parser;

/* tokens.c */
void tokenize(Parser *parser, Section text);
[[gnu::format(printf, 2, 3), noreturn]] void reject(Parser *parser, const char *format, ...);
const char *take(Parser *parser);
bool next_is(const Parser *parser, const char *text);
bool accept(Parser *parser, const char *text);
void expect(Parser *parser, const char *text);
void skip_past(Parser *parser, const char *text);
const Token *closing_brace(Parser *parser);
bool next_is_number(const Parser *parser);
uint64_t take_number(Parser *parser);

/* symbols.c */
Symbol *declare(Parser *parser, Symbol symbol);
void declare_fixed_registers(Parser *parser);
Symbol *find_symbol(Parser *parser, const char *name);
void place_in_kernel(Kernel *kernel, Symbol *variable);
int register_named(Parser *parser, const char *name);
int constant_register(Parser *parser, uint64_t value);
int new_label(Parser *parser);
void place_label(Parser *parser, int label);

/* declarations.c */
void parse_registers(Parser *parser);
void parse_variable(Parser *parser, Space space);

/* instructions.c */
bool type_named(const char *name, Type *type);
bool space_named(const char *name, Space *space);
void parse_instruction(Parser *parser);
void emit_exit(Parser *parser);

/* registers.c */
void reuse_registers(Kernel *kernel);
