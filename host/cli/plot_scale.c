/* Scales and their ticks. */
#include "cli/plot_scale.h"

#include <math.h>
#include <stdlib.h>

void extent_add(Extent *extent, Real value)
{
    if (!isfinite(value))
        return;
    extent->least = extent->count ? fminl(extent->least, value) : value;
    extent->most = extent->count ? fmaxl(extent->most, value) : value;
    extent->count++;
    if (value == 0)
        return;
    extent->faintest = extent->nonzero++ ? fminl(extent->faintest, fabsl(value)) : fabsl(value);
    extent->octaves += ilogbl(value);
}

bool extent_is_wide(const Extent *extent)
{
    Real strongest = fmaxl(-extent->least, extent->most);
    return extent->nonzero && strongest >= 1000 * extent->faintest &&
           ilogbl(strongest) - extent->octaves / (double)extent->nonzero > 4;
}

static Real decade_below(Real value)
{
    return powl(10, floorl(log10l(value) + 1e-9L));
}

/* Values that differ only by rounding are drawn as equal, and not magnified to fill the axis. */
Scale scale_over(const Extent *extent, bool logarithmic)
{
    Real low = extent->least, high = extent->most;
    if (high - low <= 1e-12L * fabsl(high))
        return (Scale){LINEAR, fminl(low, 0), low < 0 ? 0 : high > 0 ? high : 1};
    if (!logarithmic)
        return (Scale){LINEAR, low, high};
    return (Scale){low > 0 ? LOGARITHMIC : SIGNED_LOGARITHMIC, low, high,
                   decade_below(extent->faintest)};
}

static Real stretched(const Scale *scale, Real value)
{
    if (scale->kind == LINEAR)
        return value;
    if (scale->kind == LOGARITHMIC)
        return log10l(fmaxl(value, scale->low));
    Real units = fabsl(value) / scale->unit;
    return copysignl(units < 1 ? units : 1 + log10l(units), value);
}

static Real unstretched(const Scale *scale, Real place)
{
    if (scale->kind == SIGNED_LOGARITHMIC && place != 0)
        return copysignl(scale->unit * powl(10, fabsl(place) - 1), place);
    return scale->kind == LOGARITHMIC ? powl(10, place) : place;
}

double scale_share(const Scale *scale, Real value)
{
    Real low = stretched(scale, scale->low), high = stretched(scale, scale->high);
    return (double)fminl(1, fmaxl(0, (stretched(scale, value) - low) / (high - low)));
}

/* Between ticks, once stretched: 1, 2 or 5 times a power of ten. */
static Real interval_of(const Scale *scale)
{
    int most_intervals = scale->kind == SIGNED_LOGARITHMIC ? 10 : 7;
    Real least = (stretched(scale, scale->high) - stretched(scale, scale->low)) / most_intervals;
    Real decade = decade_below(least), ratio = least / decade;
    Real interval = decade * (ratio <= 1 ? 1 : ratio <= 2 ? 2 : ratio <= 5 ? 5 : 10);
    return scale->kind != LINEAR || scale->whole ? fmaxl(interval, 1) : interval;
}

Scale scale_around(const Extent *extent, bool logarithmic)
{
    const Real slack = 1e-6L;
    Scale scale = scale_over(extent, logarithmic);
    Real interval = logarithmic && scale.kind != LINEAR ? 1 : interval_of(&scale);
    Real low = floorl(stretched(&scale, scale.low) / interval + slack) * interval;
    Real high = ceill(stretched(&scale, scale.high) / interval - slack) * interval;
    scale.low = unstretched(&scale, low);
    scale.high = unstretched(&scale, high > low ? high : low + interval);
    return scale;
}

Figure as_rounded(Real value, int digits)
{
    Figure figure;
    if (fabsl(value) < 1e6 && fabsl(value) >= powl(10, digits - 1))
        snprintf(figure.text, sizeof figure.text, "%.0Lf", value);
    else
        snprintf(figure.text, sizeof figure.text, "%.*Lg", digits, value + 0);
    char *exponent = strchr(figure.text, 'e'); /* 1e+06 becomes 1e6 */
    if (exponent)
        snprintf(exponent, figure.text + sizeof figure.text - exponent, "e%ld",
                 strtol(exponent + 1, nullptr, 10));
    return figure;
}

/* Tick 0 is at 0. A signed scale's others are moved to exponents as round as the interval is. */
static Real place_of_tick(const Scale *scale, Real tick, Real interval)
{
    if (scale->kind != SIGNED_LOGARITHMIC || tick == 0)
        return tick * interval;
    Real shift = remainderl(1 - roundl(log10l(scale->unit)), interval);
    return copysignl(fabsl(tick) * interval + shift, tick);
}

Ticks scale_ticks(const Scale *scale)
{
    Ticks ticks = {};
    Real low = stretched(scale, scale->low), high = stretched(scale, scale->high);
    Real interval = interval_of(scale), slack = 1e-6L * interval;
    Real widest = fmaxl(fabsl(low), fabsl(high));
    int digits = scale->kind == LINEAR ? 2 + (int)fmaxl(0, log10l(widest / interval)) : 1;
    for (int i = 0; i < MOST_TICKS; i++) {
        Real place = place_of_tick(scale, floorl(low / interval) + i, interval);
        if (place < low - slack || place > high + slack)
            continue;
        ticks.values[ticks.count] = unstretched(scale, place);
        ticks.labels[ticks.count++] = as_rounded(unstretched(scale, place), digits);
    }
    return ticks;
}
