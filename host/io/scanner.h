/* Text as records and fields. A scanner is a plain value: copy it to look ahead. */
#pragma once

#include "io/span.h"

typedef struct {
    const char *at, *end;
    char separator;  /* ' ' stands for any run of blanks */
    char comment;    /* begins a comment line, as do # and %; or 0 */
    bool hashtags;   /* a # or % with no blank after it begins a record instead */
    bool empty_rows; /* a line of nothing but separators is a record */
    bool in_record;  /* there is another field to come */
} Scanner;

enum { KEPT_FIELDS = 32 };

typedef struct {
    Scanner start;
    int64_t count;            /* of fields */
    int64_t width;            /* without the empty ones at the end */
    Span fields[KEPT_FIELDS]; /* the first ones; see record_field */
} Record;

Scanner scanner_of(Span text, char separator);

/* Moves to the next record, past comments and lines on which every field is empty. */
bool scan_to_record(Scanner *scanner);

/* The next field of this record, without its blanks or quotes. A quote inside is still doubled. */
bool scan_field(Scanner *scanner, Span *field);

/* The whole of the next record. */
bool scan_record(Scanner *scanner, Record *record);

/* The words of the next comment, if it comes before the next record. */
bool scan_comment(Scanner *scanner, Record *words);

/* The next line that is not blank, whatever it holds. */
bool scan_line(Scanner *scanner, Span *line);

/* Empty where the record has no such field. */
Span record_field(const Record *record, int64_t index);

const char *line_end(const char *at, const char *end);
int64_t count_line_ends(Span text);
