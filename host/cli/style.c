/* Emphasis, for a terminal that wants it. */
#include "cli/style.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool takes_colour(FILE *file)
{
    const char *refusal = getenv("NO_COLOR"), *terminal = getenv("TERM");
    return !(refusal && *refusal) && terminal && strcmp(terminal, "dumb") != 0 &&
           isatty(fileno(file));
}

const char *style_code(FILE *file, Style style)
{
    static const char *const codes[] = {
        [PLAIN] = "\033[0m", [BOLD] = "\033[1m", [ACCENT] = "\033[36m", [ALARM] = "\033[1;31m"};
    return takes_colour(file) ? codes[style] : "";
}

void print_styled(FILE *file, Style style, const char *text)
{
    fprintf(file, "%s%s%s", style_code(file, style), text, style_code(file, PLAIN));
}
