/* Charts of lines and of bars. */
#include "cli/plot_chart.h"

#include <math.h>

int series_colour(int64_t place)
{
    static const int colours[COLOUR_COUNT] = {0x1f6fb4, 0xe8801a, 0x2a9d6f, 0xd1403f, 0x8360c3,
                                              0x4cb5dd, 0x8a5a3c, 0xdb73b4, 0xb0a81f, 0x2d3f66};
    return place < COLOUR_COUNT ? colours[place] : PALE;
}

static double x_of(const Chart *chart, Real value)
{
    return chart->box.x + chart->box.width * scale_share(&chart->x, value);
}

static double y_of(const Chart *chart, Real value)
{
    return chart->box.y + chart->box.height * (1 - scale_share(&chart->y, value));
}

double ticks_width(const Scale *scale)
{
    Ticks ticks = scale_ticks(scale);
    double width = 0;
    for (int i = 0; i < ticks.count; i++)
        width = fmax(width, text_width(ticks.labels[i].text));
    return width;
}

/* A label that would run into the last one is left out. */
static void draw_x_ticks(FILE *file, const Chart *chart)
{
    Ticks ticks = scale_ticks(&chart->x);
    double bottom = chart->box.y + chart->box.height, taken = 0;
    for (int i = 0; i < ticks.count; i++) {
        double x = x_of(chart, ticks.values[i]), half = text_width(ticks.labels[i].text) / 2;
        svg_rule(file, x, bottom, x, bottom + 4, MUTED);
        if (x - half < taken)
            continue;
        svg_text(file, x, bottom + 15, (Lettering){CENTRED, MUTED}, ticks.labels[i].text);
        taken = x + half + 8;
    }
}

void chart_frame(FILE *file, const Chart *chart, const char *above, const char *below)
{
    Box box = chart->box;
    double right = box.x + box.width, bottom = box.y + box.height;
    Ticks ticks = scale_ticks(&chart->y);
    for (int i = 0; i < ticks.count; i++) {
        double y = y_of(chart, ticks.values[i]);
        svg_rule(file, box.x, y, right, y, ticks.values[i] == 0 ? PALE : GRID);
        svg_text(file, box.x - 8, y, (Lettering){FROM_RIGHT, MUTED}, ticks.labels[i].text);
    }
    svg_rule(file, box.x, bottom, right, bottom, MUTED);
    draw_x_ticks(file, chart);
    if (*above)
        svg_text(file, box.x, box.y - 20, (Lettering){.bold = true}, above);
    if (*below)
        svg_text(file, box.x + box.width / 2, bottom + 35, (Lettering){CENTRED, MUTED}, below);
}

static bool has_point(Line line, int i)
{
    return i >= 0 && i < line.count && isfinite(line.y[i]);
}

/* Points are marked where there are few, and where one has no neighbour to be joined to. */
void chart_line(FILE *file, const Chart *chart, Line line)
{
    enum { MOST_DOTS = 32 };
    bool grey = line.colour == PALE;
    fprintf(file,
            "<g fill=\"none\" stroke=\"#%06x\" stroke-linecap=\"round\" stroke-linejoin=\"round\">"
            "\n<path class=\"line\" stroke-width=\"%d\" d=\"",
            line.colour, grey ? 1 : 2);
    for (int i = 0; i < line.count; i++)
        if (has_point(line, i))
            fprintf(file, "%c%.1f %.1f", has_point(line, i - 1) ? 'L' : 'M', x_of(chart, line.x[i]),
                    y_of(chart, line.y[i]));
    fprintf(file, "\"/>\n<path class=\"dots\" stroke-width=\"%d\" d=\"", grey ? 3 : 6);
    for (int i = 0; i < line.count; i++)
        if (has_point(line, i) && ((line.count <= MOST_DOTS && !grey) ||
                                   !(has_point(line, i - 1) || has_point(line, i + 1))))
            fprintf(file, "M%.1f %.1fh.01", x_of(chart, line.x[i]), y_of(chart, line.y[i]));
    fputs("\"/>\n</g>\n", file);
}

void chart_key(FILE *file, double x, double y, double room, int colour, const char *label)
{
    svg_box(file, "key", (Box){x, y - 5, 10, 10}, colour);
    svg_text(file, x + KEY_WIDTH, y, (Lettering){.room = room - KEY_WIDTH}, label);
}

/* Bars start from 0 and are never logarithmic, or their lengths would mean nothing. */
void chart_bars(FILE *file, Box box, const Bars *bars)
{
    enum { DIGITS = 4, GAP = 8 };
    char room[NUMBER_ROOM];
    Extent extent = {.count = 1};
    double labels = 0, figures = 0, pitch = box.height / bars->count;
    for (int i = 0; i < bars->count; i++) {
        extent_add(&extent, bars->values[i]);
        labels =
            fmax(labels, text_width(cells_label(bars->cells, bars->axis, bars->places[i], room)));
        figures = fmax(figures, text_width(as_rounded(bars->values[i], DIGITS).text));
    }
    labels = fmin(labels, 0.45 * box.width);
    Chart chart = {{box.x + labels + GAP, .width = box.width - labels - figures - 2 * GAP},
                   scale_over(&extent, false)};
    double origin = x_of(&chart, 0), thickness = fmin(0.7 * pitch, BAR_PITCH);
    for (int i = 0; i < bars->count; i++) {
        double y = box.y + (i + 0.5) * pitch;
        double tip = isfinite(bars->values[i]) ? x_of(&chart, bars->values[i]) : origin;
        svg_text(file, box.x + labels, y, (Lettering){FROM_RIGHT, .room = labels},
                 cells_label(bars->cells, bars->axis, bars->places[i], room));
        svg_box(file, "bar",
                (Box){fmin(origin, tip), y - thickness / 2, fabs(tip - origin), thickness},
                series_colour(bars->colourful ? i : 0));
        svg_text(file, fmax(origin, tip) + GAP, y, (Lettering){.colour = MUTED},
                 as_rounded(bars->values[i], DIGITS).text);
    }
    svg_rule(file, origin, box.y, origin, box.y + box.height, MUTED);
}
