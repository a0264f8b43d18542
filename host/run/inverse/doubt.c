/* How much of an inverse or a closure may be nothing but rounding. */
#include "base/integers.h"
#include "run/inverse/inverse.h"

enum { BAND = 8 }; /* rows at once, so that each line of the cache down a's columns is read once */

static Doubt doubt_in_band(const double *a, const double *x, int64_t n, int64_t top)
{
    int64_t rows = smaller(BAND, n - top);
    double sums[BAND] = {};
    for (int64_t j = 0; j < n; j++)
        for (int64_t i = 0; i < rows; i++)
            sums[i] += fabs(x[(top + i) * n + j] * a[j * n + top + i]);
    Doubt doubt = {0, 0, top};
    for (int64_t i = 0; i < rows; i++) {
        doubt.total += sums[i];
        if (sums[i] > doubt.most)
            doubt.most = sums[i], doubt.row = top + i;
    }
    return doubt;
}

static Doubt joined(Doubt a, Doubt b)
{
    Doubt worse = a.most > b.most || (a.most == b.most && a.row < b.row) ? a : b;
    return (Doubt){a.total + b.total, worse.most, worse.row};
}

Doubt doubt_of(const double *a, const double *x, int64_t n)
{
    enum { SHARES = 16, WORTH_THREADS = 256 };
    Doubt doubt = {};
    if (n < WORTH_THREADS) {
        for (int64_t top = 0; top < n; top += BAND)
            doubt = joined(doubt, doubt_in_band(a, x, n, top));
    } else {
        Doubt shares[SHARES] = {};
#pragma omp parallel for
        for (int share = 0; share < SHARES; share++)
            for (int64_t top = BAND * (int64_t)share; top < n; top += BAND * (int64_t)SHARES)
                shares[share] = joined(shares[share], doubt_in_band(a, x, n, top));
        for (int share = 0; share < SHARES; share++)
            doubt = joined(doubt, shares[share]);
    }
    return doubt;
}
