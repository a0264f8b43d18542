/* From numbers to places along an axis or a ramp of colours, and the ticks that explain them. */
#pragma once

#include "cli/run.h"

/* It holds each K exactly, and the difference of any two doubles. */
typedef long double Real;

/* What a set of finite values covers. Start it as {0}. */
typedef struct {
    int64_t count, nonzero;
    Real least, most;
    Real faintest;  /* the least magnitude other than 0 */
    double octaves; /* the sum of those magnitudes' binary exponents */
} Extent;

/* Passes over what is not finite. */
void extent_add(Extent *extent, Real value);

/* Whether a linear scale would crowd most of them into one end. */
bool extent_is_wide(const Extent *extent);

typedef enum {
    LINEAR,
    LOGARITHMIC,
    SIGNED_LOGARITHMIC /* the same either side of 0, and linear within `unit` of it */
} ScaleKind;

typedef struct {
    ScaleKind kind;
    Real low, high, unit;
    bool whole; /* no tick falls between integers */
} Scale;

Scale scale_over(const Extent *extent, bool logarithmic);

/* The same, widened to round numbers. */
Scale scale_around(const Extent *extent, bool logarithmic);

/* From 0 at its low end to 1 at its high end, and no further. */
double scale_share(const Scale *scale, Real value);

enum { MOST_TICKS = 16 };

typedef struct {
    int count;
    Real values[MOST_TICKS];
    Figure labels[MOST_TICKS];
} Ticks;

Ticks scale_ticks(const Scale *scale);

/* To about this many digits, but with all those of an integer below a million. */
Figure as_rounded(Real value, int digits);
