/* The commands and their flags: what each takes, what it means and where in the request it goes.
 * Parsing and the help both work from these tables. */
#pragma once

#include "cli/request.h"

enum { COMMAND_COUNT = INFO + 1, MOST_FLAGS = 64, ANY_COMMAND = (1 << COMMAND_COUNT) - 1 };

typedef struct {
    const char *name, *usage;
    int least, most; /* operands */
} Syntax;

typedef enum { QUESTION, NUMBERS, INPUT, OUTPUT, MACHINE, ABOUT } FlagGroup;

typedef enum {
    SWITCH,   /* bool */
    TEXT,     /* const char * */
    CHOICE,   /* an enumeration: `least`, plus the position among the choices in `value` */
    COUNT,    /* int */
    FRACTION, /* double, in [0, 1] */
    POSITIVE, /* double */
    BYTES,    /* size_t */
    MODULUS   /* uint64_t */
} FlagKind;

/* A flag has a row for each of its meanings. */
typedef struct {
    FlagGroup group;
    unsigned commands; /* a bit for each Command */
    const char *name, *value;
    FlagKind kind;
    unsigned offset;
    const char *meaning;
    int least, most;
    char letter;
    bool required;
} Flag;

extern const Syntax syntaxes[COMMAND_COUNT];
extern const Flag flags[];
extern const int flag_count;

/* The first row of this name that one of these commands has, or null. */
const Flag *flag_find(const char *name, unsigned commands);

bool flag_apply(const Flag *flag, const char *argument, Request *request, Error *error);
