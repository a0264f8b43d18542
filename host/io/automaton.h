/* An automaton, read from lines of `from to symbol`. */
#pragma once

#include "io/nodes.h"

/* Start it as {0}, and free it whether or not reading succeeded. */
typedef struct {
    Nodes states;
    int64_t count; /* of transitions */
    int32_t *from, *to;
    char **symbols;
} Automaton;

bool automaton_read(const char *path, Automaton *automaton, Error *error);
void automaton_free(Automaton *automaton);
