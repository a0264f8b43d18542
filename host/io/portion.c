/* Narrowing a file of entries to one part of it. */
#include "io/reader.h"

/* Each line belongs to the part in which the line before it ends. */
static const char *cut(Span text, int index, int count)
{
    if (index == 0)
        return text.at;
    const char *end = line_end(text.at + span_size(text) * index / count, text.end);
    return end + (end < text.end);
}

bool portion_begin(Portion *portion, Reader *reader, const EntryFormat *format)
{
    if (!portion || (format->ids != INDICES && format->ids != SMALL_IDS))
        return false;
    Scanner *scanner = &reader->scanner;
    Span text = {scanner->at, scanner->end};
    scanner->at = cut(text, portion->index, portion->count);
    scanner->end = cut(text, portion->index + 1, portion->count);
    portion->taken = true;
    portion->unusual = memchr(scanner->at, '"', scanner->end - scanner->at); /* may span lines */
    portion->raw_ids = format->ids == SMALL_IDS;
    portion->declared = format->declared;
    portion->promised = UNDECLARED;
    return true;
}

bool portion_end(Portion *portion, const Reader *reader, const EntryFormat *format)
{
    portion->unusual |= format->ids == SPELLED_IDS || reader->decimal_mark == ',';
    return true;
}
