/* From PTX lines to source lines. The embedded PTX has lost its .loc directives, but two DWARF 2
 * tables map machine code to each, kernel by kernel and in the same order, so they can be joined.
 */
#include "sim/base/storage.h"
#include "sim/ptx/cubin.h"

#include <stdlib.h>

enum { EXTENDED, COPY, ADVANCE_ADDRESS, ADVANCE_LINE, SET_FILE, END_SEQUENCE = 1 };

typedef struct [[gnu::packed]] {
    uint32_t length;
    uint16_t version;
    uint32_t header_length;
    uint8_t instruction_length, is_statement;
    int8_t line_base;
    uint8_t line_range, opcode_base;
    uint8_t argument_counts[];
} Header;

typedef struct {
    uint64_t address; /* the kernel's ordinal is in the high half */
    int file, line;
} Row;

typedef struct {
    Row *rows;
    int count;
} Table;

static int64_t read_number(const uint8_t **at, bool is_signed)
{
    uint64_t value = 0, weight = 1;
    uint8_t byte;
    do {
        byte = *(*at)++;
        value += (byte & 0x7f) * weight;
        weight <<= 7;
    } while (byte & 0x80);
    return is_signed && byte & 0x40 ? value - weight : value;
}

/* Returns whether the opcode emits the row. */
static bool apply_opcode(const Header *header, const uint8_t **at, Row *row)
{
    int opcode = *(*at)++, special = opcode - header->opcode_base;
    if (special >= 0) {
        row->address += special / header->line_range;
        row->line += header->line_base + special % header->line_range;
    } else if (opcode == EXTENDED) {
        int64_t length = read_number(at, false);
        if (**at == END_SEQUENCE)
            *row = (Row){((row->address >> 32) + 1) << 32, 1, 1};
        *at += length;
    } else if (opcode == ADVANCE_ADDRESS) {
        row->address += read_number(at, false);
    } else if (opcode == ADVANCE_LINE) {
        row->line += read_number(at, true);
    } else if (opcode == SET_FILE) {
        row->file = read_number(at, false);
    } else {
        for (int i = 0; i < header->argument_counts[opcode - 1]; i++)
            read_number(at, false);
    }
    return special >= 0 || opcode == COPY;
}

static Table read_table(Section section)
{
    const Header *header = (const Header *)section.data;
    const uint8_t *at = &header->instruction_length + header->header_length;
    Table table = {};
    for (Row row = {0, 1, 1}; at < section.data + section.size;)
        if (apply_opcode(header, &at, &row))
            *APPEND(table.rows, table.count) = row;
    return table;
}

static const char *file_name(const Header *header, int file)
{
    const uint8_t *at = header->argument_counts + header->opcode_base - 1;
    while (*at) /* the directories */
        at += strlen((const char *)at) + 1;
    for (at++; file > 1 && *at; file--) {
        at += strlen((const char *)at) + 1;
        for (int field = 0; field < 3; field++)
            read_number(&at, false);
    }
    return (const char *)at;
}

void cubin_read_lines(const void *cubin, Program *program)
{
    Section to_source = cubin_section(cubin, ".debug_line", "");
    Section to_ptx = cubin_section(cubin, ".nv_debug_line_sass", "");
    if (!to_source.size || !to_ptx.size)
        return;
    program->file_names = copy_of(to_source.data, to_source.size);
    Table source = read_table(to_source), ptx = read_table(to_ptx);
    for (int i = 0, j = 0; i < ptx.count && source.count; i++) {
        while (j + 1 < source.count && source.rows[j + 1].address <= ptx.rows[i].address)
            j++;
        const char *file = file_name((const Header *)program->file_names, source.rows[j].file);
        *APPEND(program->lines, program->line_count) =
            (SourceLine){ptx.rows[i].line, source.rows[j].line, file};
    }
    free(source.rows);
    free(ptx.rows);
}
