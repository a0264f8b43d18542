/* Declarations of registers and variables. */
#include "sim/base/heap.h"
#include "sim/base/order.h"
#include "sim/base/storage.h"
#include "sim/ptx/parser.h"

static Type take_type(Parser *parser)
{
    Type type;
    const char *name = take(parser);
    if (!type_named(name + 1, &type))
        reject(parser, "unknown type %s", name);
    return type;
}

void parse_registers(Parser *parser)
{
    take_type(parser);
    do {
        Symbol symbol = {take(parser), REGISTERS, .first = parser->kernel->register_count};
        if (accept(parser, "<")) {
            symbol.count = take_number(parser);
            expect(parser, ">");
        }
        parser->kernel->register_count += symbol.count ? symbol.count : 1;
        declare(parser, symbol);
    } while (accept(parser, ","));
}

static void parse_initial_values(Parser *parser, uint8_t *data, size_t size, size_t element_size)
{
    bool is_list = accept(parser, "{");
    size_t offset = 0;
    do {
        uint64_t value = take_number(parser);
        if (offset >= size)
            reject(parser, "too many initial values");
        memcpy(data + offset, &value, element_size);
        offset += element_size;
    } while (accept(parser, ","));
    if (is_list)
        expect(parser, "}");
}

static CUdeviceptr place_on_device(Parser *parser, size_t size, size_t element_size)
{
    Program *program = parser->program;
    CUdeviceptr address = heap_allocate(size);
    uint8_t *data;
    if (!address)
        reject(parser, "no room for a variable of %zu bytes", size);
    *APPEND(program->variables, program->variable_count) = address;
    present = (Moment){};
    if (!heap_access(address, size, WRITE, &data) && accept(parser, "="))
        parse_initial_values(parser, data, size, element_size);
    return address;
}

/* Reads what follows the space, as in `.align 8 .b8 table[24] = {...}`. */
void parse_variable(Parser *parser, Space space)
{
    size_t alignment = accept(parser, ".align") ? take_number(parser) : 0;
    size_t element_size = take_type(parser).bits / 8;
    while (*parser->at->text == '.') /* what a pointer parameter points at */
        if (same_text(take(parser), ".align"))
            take_number(parser);
    Symbol symbol = {take(parser), VARIABLE, .space = space, .size = element_size,
                     .alignment = alignment ? alignment : element_size};
    while (accept(parser, "[")) {
        symbol.size *= next_is(parser, "]") ? 0 : take_number(parser);
        expect(parser, "]");
    }
    if (space == GLOBAL || space == CONSTANT)
        symbol.address = place_on_device(parser, symbol.size, element_size);
    else if (space == SHARED && symbol.size == 0)
        symbol = (Symbol){symbol.name, REGISTERS, .first = DYNAMIC_SHARED};
    else if (parser->kernel)
        place_in_kernel(parser->kernel, &symbol);
    else if (space == SHARED)
        symbol.role = MODULE_SHARED;
    else
        reject(parser, "%s is declared outside a kernel", symbol.name);
    declare(parser, symbol);
}
