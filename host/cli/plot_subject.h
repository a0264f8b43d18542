/* A power or a closure, as the pictures of it see it. */
#pragma once

#include "cli/plot_chart.h"

typedef struct {
    const Cells *cells;
    bool inverse;
    double absent; /* the semiring's zero */
    char title[512];
} Subject;

Real subject_value(const Subject *subject, int64_t index);

/* Where there is no room for all, the entries farthest from the semiring's zero are shown: the
 * largest in magnitude, the shortest paths or the longest. */
Real subject_strength(const Subject *subject, Real value);
const char *subject_strongest(const Subject *subject);

/* Opens the page with the title, and this remark below it. */
void subject_begin(const Subject *subject, FILE *file, Box page, const char *remark);

/* Each is given a Subject, by output_write. */
bool draw_lines(FILE *file, const void *subject, Error *error);
bool draw_heat_map(FILE *file, const void *subject, Error *error);
