/* The few parts of SVG that the plots use. */
#include "cli/plot_svg.h"

#include <math.h>

#include "cli/run.h"

enum { FONT_SIZE = 12 };

static const char *next_character(const char *at)
{
    return at + larger(utf8_length(at), 1);
}

/* Characters of three bytes and more are mostly the square ones of East Asia. */
static double character_width(const char *at)
{
    double ems = utf8_length(at) > 2 || strchr("mwMW@%", *at) ? 1
                 : strchr(" .,:;'!|()/-fijlrtI", *at)         ? 0.38
                 : *at >= 'A' && *at <= 'Z'                   ? 0.72
                                                              : 0.64;
    return ems * FONT_SIZE;
}

static double span_width(Span text)
{
    double width = 0;
    for (const char *at = text.at; at < text.end; at = next_character(at))
        width += character_width(at);
    return width;
}

double text_width(const char *text)
{
    return span_width(span_of(text));
}

/* XML has no way to write control characters, U+FFFE, U+FFFF or bytes that are not UTF-8. */
static void put_escaped(FILE *file, Span text)
{
    for (const char *at = text.at; at < text.end; at = next_character(at)) {
        Span rest = {at, text.end};
        if ((uint8_t)*at < ' ' || !utf8_length(at) || span_starts(rest, "\xef\xbf\xbe") ||
            span_starts(rest, "\xef\xbf\xbf"))
            fputs("\xef\xbf\xbd", file);
        else if (strchr("<>&", *at))
            fputs(*at == '<' ? "&lt;" : *at == '>' ? "&gt;" : "&amp;", file);
        else
            fwrite(at, 1, utf8_length(at), file);
    }
}

/* Long names often share a beginning, as addresses do, or an ending, so both are kept. */
static void put_fitted(FILE *file, Span text, double room)
{
    double left = span_width(text), kept = (room - FONT_SIZE) / 2, used = 0;
    const char *at = text.at;
    if (left > room) {
        for (; at < text.end && used + character_width(at) <= kept; at = next_character(at))
            used += character_width(at);
        put_escaped(file, (Span){text.at, at});
        fputs("…", file);
        for (left -= used; at < text.end && left > 2 * kept - used; at = next_character(at))
            left -= character_width(at);
    }
    put_escaped(file, (Span){at, text.end});
}

static void put_text(FILE *file, double x, double y, Lettering lettering, Span text)
{
    static const char *const anchors[] = {"", " text-anchor=\"middle\"", " text-anchor=\"end\""};
    int size = lettering.size ? lettering.size : FONT_SIZE;
    double stretch = (double)size / FONT_SIZE * (lettering.bold ? 1.1 : 1);
    fprintf(file, "<text x=\"%.1f\" y=\"%.1f\"%s%s", x, y + 0.35 * size, anchors[lettering.anchor],
            lettering.bold ? " font-weight=\"bold\"" : "");
    if (lettering.size)
        fprintf(file, " font-size=\"%d\"", size);
    if (lettering.colour)
        fprintf(file, " fill=\"#%06x\"", lettering.colour);
    if (lettering.angle)
        fprintf(file, " transform=\"rotate(%d %.1f %.1f)\"", lettering.angle, x, y);
    fputc('>', file);
    put_fitted(file, text, (lettering.room > 0 ? lettering.room : PAGE_WIDTH) / stretch);
    fputs("</text>\n", file);
}

void svg_text(FILE *file, double x, double y, Lettering lettering, const char *text)
{
    put_text(file, x, y, lettering, span_of(text));
}

void svg_begin(FILE *file, double width, double height, const char *heading)
{
    Span title = {heading, strchrnul(heading, '\n')};
    const char *second = title.end + (*title.end != '\0');
    fprintf(file,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%.0f\" height=\"%.0f\" "
            "viewBox=\"0 0 %.0f %.0f\" role=\"img\" font-family=\"sans-serif\" font-size=\"%d\" "
            "fill=\"#%06x\">\n<title>",
            width, height, width, height, FONT_SIZE, INK);
    put_escaped(file, title);
    fputs("</title>\n", file);
    svg_box(file, "paper", (Box){0, 0, width, height}, PAPER);
    double room = width - 2 * MARGIN;
    int size = larger(FONT_SIZE, (int)fmin(16, FONT_SIZE * room / span_width(title)));
    put_text(file, MARGIN, 30, (Lettering){.room = room, .size = size}, title);
    put_text(file, MARGIN, 53, (Lettering){.colour = MUTED, room},
             (Span){second, strchrnul(second, '\n')});
}

void svg_end(FILE *file)
{
    fputs("</svg>\n", file);
}

void svg_box(FILE *file, const char *role, Box box, int colour)
{
    fprintf(file,
            "<rect class=\"%s\" x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\" "
            "fill=\"#%06x\"/>\n",
            role, box.x, box.y, box.width, box.height, colour);
}

void svg_rule(FILE *file, double x0, double y0, double x1, double y1, int colour)
{
    fprintf(file, "<path d=\"M%.1f %.1fL%.1f %.1f\" stroke=\"#%06x\"/>\n", x0, y0, x1, y1, colour);
}
