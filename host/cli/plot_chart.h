/* Charts of lines and of bars. */
#pragma once

#include "cli/plot_scale.h"
#include "cli/plot_svg.h"

enum { COLOUR_COUNT = 10, BAR_PITCH = 24, MOST_BARS = 30, LONGEST_LABEL = 2 * LONGEST_NAME + 64 };

/* The first few series each have a colour, and the others are grey. */
int series_colour(int64_t place);

typedef struct {
    Box box; /* inside the axes */
    Scale x, y;
} Chart;

/* Of the widest label. */
double ticks_width(const Scale *scale);

/* Draws the grid and the ticks, with the captions above and below. Either may be "". */
void chart_frame(FILE *file, const Chart *chart, const char *above, const char *below);

typedef struct {
    int count;
    const Real *x, *y; /* the line is broken where y is not finite */
    int colour;
} Line;

void chart_line(FILE *file, const Chart *chart, Line line);

/* One entry of a legend: a patch of colour, and then the label. */
enum { KEY_WIDTH = 16 };
void chart_key(FILE *file, double x, double y, double room, int colour, const char *label);

typedef struct {
    Axis axis; /* of the places, which gives their labels */
    const Cells *cells;
    int count;
    int64_t places[MOST_BARS];
    Real values[MOST_BARS];
    bool colourful; /* as the series of a chart beside them are */
} Bars;

/* Across the box, with labels and values. They share its height. */
void chart_bars(FILE *file, Box box, const Bars *bars);
