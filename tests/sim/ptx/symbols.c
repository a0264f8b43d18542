/* Names in scope, and the registers that they stand for. */
#include "sim/base/storage.h"
#include "sim/ptx/parser.h"

#include <ctype.h>
#include <stdlib.h>

Symbol *declare(Parser *parser, Symbol symbol)
{
    Symbol *place = APPEND(parser->symbols, parser->symbol_count);
    *place = symbol;
    return place;
}

void declare_fixed_registers(Parser *parser)
{
    static const char *const names[] = {
        "_",        "%tid.x",   "%tid.y",   "%tid.z",    "%ntid.x",   "%ntid.y",   "%ntid.z",
        "%ctaid.x", "%ctaid.y", "%ctaid.z", "%nctaid.x", "%nctaid.y", "%nctaid.z", "%laneid"};
    static_assert(COUNT_OF(names) == LANE_INDEX + 1, "one name for each, in order");
    for (int i = 0; i < COUNT_OF(names); i++)
        declare(parser, (Symbol){names[i], REGISTERS, .first = i});
}

static bool answers_to(const Symbol *symbol, const char *name)
{
    if (!symbol->count)
        return same_text(symbol->name, name);
    if (!starts_with(name, symbol->name))
        return false;
    const char *number = name + strlen(symbol->name);
    char *end;
    return isdigit((unsigned char)*number) && strtol(number, &end, 10) < symbol->count && !*end;
}

Symbol *find_symbol(Parser *parser, const char *name)
{
    for (int i = parser->symbol_count; i-- > 0;)
        if (answers_to(&parser->symbols[i], name))
            return &parser->symbols[i];
    reject(parser, "unknown name %s", name);
}

void place_in_kernel(Kernel *kernel, Symbol *variable)
{
    variable->address = round_up(kernel->bytes[variable->space], variable->alignment);
    kernel->bytes[variable->space] = variable->address + variable->size;
}

/* A module's shared variables take room only in the kernels that mention them. */
static uint64_t address_in_kernel(Parser *parser, Symbol *variable)
{
    if (variable->placed_in != parser->program->kernel_count)
        place_in_kernel(parser->kernel, variable);
    variable->placed_in = parser->program->kernel_count;
    return variable->address;
}

int register_named(Parser *parser, const char *name)
{
    if (same_text(name, "WARP_SZ"))
        return constant_register(parser, 32);
    Symbol *symbol = find_symbol(parser, name);
    switch (symbol->role) {
    case REGISTERS:
        return symbol->first +
               (symbol->count ? strtol(name + strlen(symbol->name), nullptr, 10) : 0);
    case VARIABLE:
        return constant_register(parser, symbol->address);
    case MODULE_SHARED:
        return constant_register(parser, address_in_kernel(parser, symbol));
    default:
        reject(parser, "the address of function %s is taken", name);
    }
}

static int new_constant(Kernel *kernel, uint64_t value)
{
    *APPEND(kernel->constants, kernel->constant_count) = (Constant){kernel->register_count, value};
    return kernel->register_count++;
}

int constant_register(Parser *parser, uint64_t value)
{
    Kernel *kernel = parser->kernel;
    for (int i = 0; i < kernel->constant_count; i++)
        if (kernel->constants[i].value == value && !kernel->constants[i].is_label)
            return kernel->constants[i].holder;
    return new_constant(kernel, value);
}

int new_label(Parser *parser)
{
    Kernel *kernel = parser->kernel;
    int label = new_constant(kernel, 0);
    kernel->constants[kernel->constant_count - 1].is_label = true;
    return label;
}

void place_label(Parser *parser, int label)
{
    Kernel *kernel = parser->kernel;
    for (int i = 0; i < kernel->constant_count; i++)
        if (kernel->constants[i].holder == label)
            kernel->constants[i].value = kernel->length;
}
