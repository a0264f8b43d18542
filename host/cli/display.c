/* Figures and names as a person reads them. */
#include "cli/run.h"
#include "cli/style.h"

Figure with_commas(int64_t count)
{
    Figure figure;
    char digits[NUMBER_ROOM], *out = figure.text;
    int length = print_integer(digits, count) - digits;
    for (int i = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0)
            *out++ = ',';
        *out++ = digits[i];
    }
    *out = '\0';
    return figure;
}

Figure as_duration(double seconds)
{
    Figure figure;
    double amount = seconds < 0.9995 ? seconds * 1e3 : seconds;
    int decimals = amount < 0.0995 ? 3 : amount < 0.995 ? 2 : amount < 9.95;
    snprintf(figure.text, sizeof figure.text, "%.*f %s", decimals, amount,
             seconds < 0.9995 ? "ms" : "s");
    return figure;
}

const char *plural(int64_t count)
{
    return count == 1 ? "" : "s";
}

int utf8_length(const char *text)
{
    const uint8_t *bytes = (const uint8_t *)text, lead = bytes[0];
    if (lead < 0xc2 || lead > 0xf4)
        return lead < 0x80;
    /* The second byte's range rules out padded forms, surrogates and what lies past U+10FFFF. */
    int least = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
    int most = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
    int length = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    for (int i = 1; i < length; i++, least = 0x80, most = 0xbf)
        if (bytes[i] < least || bytes[i] > most)
            return 0;
    return length;
}

static bool is_control(const uint8_t *at)
{
    return at[0] < ' ' || at[0] == 0x7f || (at[0] == 0xc2 && at[1] < 0xa0);
}

int print_plain(FILE *file, const char *text)
{
    int columns = 0;
    while (*text) {
        int length = is_control((const uint8_t *)text) ? 0 : utf8_length(text);
        if (file && length)
            fwrite(text, 1, length, file);
        else if (file)
            fprintf(file, "\\x%02x", (uint8_t)*text);
        columns += length ? 1 : 4;
        text += larger(length, 1);
    }
    return columns;
}

void print_clause(FILE *file, const char *prefix, const char *text)
{
    if (!text)
        return;
    fputs(prefix, file);
    print_plain(file, text);
}

void print_line(const char *prefix, const char *text)
{
    print_styled(stderr, BOLD, prefix);
    print_plain(stderr, text);
    fputc('\n', stderr);
}

void print_aligned(FILE *file, const char *text, int width)
{
    fprintf(file, "%*s", (int)larger(width - print_plain(nullptr, text), 0), "");
    print_plain(file, text);
}
