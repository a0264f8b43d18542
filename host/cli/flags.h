/* The flags: what each takes, which commands have it, and where in the request it goes. */
#pragma once

#include "cli/request.h"

typedef enum {
    SWITCH,   /* bool */
    TEXT,     /* const char * */
    CHOICE,   /* an enumeration, by its position among the choices */
    COUNT,    /* int */
    FRACTION, /* double, in [0, 1] */
    POSITIVE, /* double */
    BYTES,    /* size_t */
    MODULUS   /* uint64_t */
} FlagKind;

typedef struct {
    const char *name;
    FlagKind kind;
    unsigned commands; /* a bit for each Command */
    size_t offset;
    const char *choices;
    int least, most;
    char letter;
} Flag;

enum { MOST_FLAGS = 64 };

extern const Flag flags[];
extern const int flag_count;

bool flag_apply(const Flag *flag, const char *argument, Request *request, Error *error);
