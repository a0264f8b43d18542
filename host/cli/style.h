/* Emphasis, for a terminal that wants it. */
#pragma once

#include <stdio.h>

typedef enum { PLAIN, BOLD, ACCENT, ALARM } Style;

/* The codes that begin the style on this stream: "" for a pipe, a file, or under NO_COLOR. */
const char *style_code(FILE *file, Style style);

void print_styled(FILE *file, Style style, const char *text);
