/* The few parts of SVG that the plots use. Lengths are in pixels, and y runs down the page. */
#pragma once

#include <stdio.h>

/* Colours are 0xRRGGBB. */
enum { INK = 0x1f2933, MUTED = 0x66727f, SILVER = 0x96a2af, PALE = 0xc3cad2, GRID = 0xe6e9ed };
enum { PAPER = 0xffffff };

enum { PAGE_WIDTH = 960, MARGIN = 28, LINE_HEIGHT = 18 };

typedef struct {
    double x, y, width, height;
} Box;

typedef enum { FROM_LEFT, CENTRED, FROM_RIGHT } Anchor;

/* Zero is the default of each. */
typedef struct {
    Anchor anchor;
    int colour;
    double room; /* a text wider than this loses its middle */
    int size, angle;
    bool bold;
} Lettering;

/* Opens the page. The first line of `heading` is its title, and the next is set below that. */
void svg_begin(FILE *file, double width, double height, const char *heading);
void svg_end(FILE *file);

/* Where a page's contents start. */
enum { BELOW_HEADING = 88 };

/* The text may be any bytes. y is the middle of its line. */
void svg_text(FILE *file, double x, double y, Lettering lettering, const char *text);

/* A generous guess at the default size, since the reader's font is not known. */
double text_width(const char *text);

/* `role` becomes the class, for those who restyle or read the picture by program. */
void svg_box(FILE *file, const char *role, Box box, int colour);
void svg_rule(FILE *file, double x0, double y0, double x1, double y1, int colour);
