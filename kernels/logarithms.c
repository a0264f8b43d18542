/* Exponentials and logarithms of vectors. Those that only a user's formula calls go lane by lane.
 */
#define EACH_LANE(function, x)                                                                     \
    ({                                                                                             \
        Vector each = SPREAD(x);                                                                   \
        for (int lane = 0; lane < WIDTH; lane++)                                                   \
            each[lane] = (Value)function(each[lane]);                                              \
        each;                                                                                      \
    })
#define log(x) EACH_LANE(__builtin_log, x)
#define exp(x) EACH_LANE(__builtin_exp, x)
#define expm1(x) EACH_LANE(__builtin_expm1, x)

enum { WIDE = sizeof(Value) == sizeof(double), DIGITS = WIDE ? 52 : 23, BIAS = WIDE ? 1023 : 127 };

/* e^x for x <= 0, as 2^k e^r. Adding 1.5 2^DIGITS rounds k, and leaves it in the low bits. */
FUNCTION Vector decay(Vector x)
{
    const Value rounder = (Value)(3ull << (DIGITS - 1)), least = WIDE ? -708 : -87;
    Vector rounded = x * (Value)1.4426950408889634 + rounder, k = rounded - rounder;
    Vector r = x - k * (Value)0.693359375 + k * (Value)2.1219444005469058e-4;
    Vector series = {0};
    UNROLL
    for (int term = WIDE ? 13 : 7; term >= 0; term--)
        series = series * r + (Value)(1 / __builtin_tgamma(term + 1));
    return (Vector)((Mask)(series * (Vector)(((Mask)rounded + BIAS) << DIGITS)) & (x > least));
}

/* log(1 + y) for y in [0, 1], as twice the inverse hyperbolic tangent of y / (2 + y). */
FUNCTION Vector log_of_one_plus(Vector y)
{
    Vector s = y / (y + 2), square = s * s, series = {0};
    UNROLL
    for (int term = WIDE ? 16 : 7; term >= 0; term--)
        series = series * square + (Value)(2.0 / (2 * term + 1));
    return s * series;
}

/* Two negative infinities are NaN apart, which decays to 0. */
static __attribute__((noinline, unused)) Vector log_of_sum(Vector a, Vector b)
{
    Vector most = greater(a, b);
    return most + log_of_one_plus(decay(lesser(a, b) - most));
}

#define logaddexp(a, b) log_of_sum(SPREAD(a), SPREAD(b))
