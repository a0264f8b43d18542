/* Scalar instructions beside C expressions for what PTX says they do, on edge and random values. */
#include "sim/rig.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { THREADS = 1024, MOST_CASES = 48, EDGES = 24 };

/* The PTX reads a, b and c at any width, as a16, a32 or a64, and writes d at one width, or p. */
typedef struct {
    struct {
        const char *ptx;
        uint64_t expected;
    } at[MOST_CASES];
} Cases;

typedef Cases Oracle(uint64_t a, uint64_t b, uint64_t c);

static uint64_t single_bits(float value)
{
    uint32_t bits = INT32_MAX;
    if (!isnan(value))
        memcpy(&bits, &value, sizeof bits);
    return bits;
}

static uint64_t double_bits(double value)
{
    uint64_t bits = INT64_MAX;
    if (!isnan(value))
        memcpy(&bits, &value, sizeof bits);
    return bits;
}

static float as_single(uint64_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static double as_double(uint64_t bits)
{
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static CUfunction kernel_for(const Cases *cases)
{
    static char body[30000];
    int length = 0;
    for (int i = 0; cases->at[i].ptx; i++)
        length += snprintf(
            body + length, sizeof body - length,
            "asm(\"{ .reg .pred p; .reg .b16 a16, b16, d16; .reg .b32 a32, b32, c32, d32;"
            ".reg .b64 a64, b64, c64, d64; mov.b64 a64, %%1; mov.b64 b64, %%2; mov.b64 c64, %%3;"
            "cvt.u32.u64 a32, a64; cvt.u32.u64 b32, b64; cvt.u32.u64 c32, c64;"
            "cvt.u16.u64 a16, a64; cvt.u16.u64 b16, b64; %s; %s; }\""
            ": \"=l\"(out[%d + t]) : \"l\"(in[3 * t]), \"l\"(in[3 * t + 1]), \"l\"(in[3 * t + "
            "2]));",
            cases->at[i].ptx,
            strstr(cases->at[i].ptx, "d64")   ? "mov.b64 %0, d64"
            : strstr(cases->at[i].ptx, "d32") ? "cvt.u64.u32 %0, d32"
            : strstr(cases->at[i].ptx, "d16") ? "cvt.u64.u16 %0, d16"
                                              : "selp.b64 %0, 1, 0, p",
            i * THREADS);
    return kernel_of("u64", body);
}

/* Every pair of edges comes first, then random values. */
static void check_cases(Oracle *oracle, const uint64_t edges[EDGES], uint64_t random(uint64_t *))
{
    static uint64_t inputs[THREADS][3], results[MOST_CASES][THREADS];
    uint64_t seed = 1;
    for (int t = 0; t < THREADS; t++) {
        inputs[t][0] = t < EDGES * EDGES ? edges[t / EDGES] : random(&seed);
        inputs[t][1] = t < EDGES * EDGES ? edges[t % EDGES] : random(&seed);
        inputs[t][2] = t % 2 ? edges[random_bits(&seed) % EDGES] : random(&seed);
    }
    Cases cases = oracle(0, 0, 0);
    Arguments arguments = {upload(inputs, sizeof inputs), zeros(sizeof results)};
    OK(launch(kernel_for(&cases), (Shape){THREADS}, arguments));
    download(results, arguments.out, sizeof results);
    for (int t = 0; t < THREADS; t++) {
        cases = oracle(inputs[t][0], inputs[t][1], inputs[t][2]);
        for (int i = 0; cases.at[i].ptx; i++) {
            uint64_t actual = results[i][t], expected = cases.at[i].expected;
            CHECK_THAT(actual == expected || (expected == INT64_MAX && isnan(as_double(actual)) &&
                                              strstr(cases.at[i].ptx, ".f64")),
                       "%s of %#" PRIx64 ", %#" PRIx64 ", %#" PRIx64 " gave %#" PRIx64
                       ", not %#" PRIx64,
                       cases.at[i].ptx, inputs[t][0], inputs[t][1], inputs[t][2], actual, expected);
        }
    }
}

static const uint64_t integer_edges[EDGES] = {0,
                                              1,
                                              2,
                                              7,
                                              15,
                                              16,
                                              31,
                                              32,
                                              33,
                                              63,
                                              64,
                                              255,
                                              0x7fff,
                                              0x8000,
                                              0x10000,
                                              INT32_MAX,
                                              0x80000000,
                                              UINT32_MAX,
                                              0x100000001,
                                              INT64_MAX,
                                              (uint64_t)INT64_MIN,
                                              0x8000008000000001,
                                              -7,
                                              -1};

__extension__ typedef __int128 Wide;

static Cases integer_arithmetic(uint64_t a, uint64_t b, uint64_t c)
{
    uint32_t x = a, y = b;
    int64_t i = (int32_t)a, j = (int32_t)b, long_i = a, long_j = b;
    return (Cases){{
        {"add.s16 d16, a16, b16", (uint16_t)(a + b)},
        {"sub.s64 d64, a64, b64", a - b},
        {"mul.lo.s32 d32, a32, b32", x * y},
        {"mul.wide.s16 d32, a16, b16", (uint32_t)((int16_t)a * (int16_t)b)},
        {"mul.wide.s32 d64, a32, b32", i * j},
        {"mul.hi.s32 d32, a32, b32", (uint32_t)(i * j >> 32)},
        {"mul.hi.u32 d32, a32, b32", (uint64_t)x * y >> 32},
        {"mul.hi.s64 d64, a64, b64", (Wide)long_i * long_j >> 64},
        {"mad.lo.s32 d32, a32, b32, c32", (uint32_t)(a * b + c)},
        {"mad.wide.u32 d64, a32, b32, c64", (uint64_t)x * y + c},
        {"mad.hi.u64 d64, a64, b64, c64", ((unsigned __int128)a * b >> 64) + c},
        {"or.b32 b32, b32, 1; div.s32 d32, a32, b32", (uint32_t)(i / (j | 1))},
        {"or.b64 b64, b64, 1; div.u64 d64, a64, b64", a / (b | 1)},
        {"or.b64 b64, b64, 1; rem.s64 d64, a64, b64", (Wide)long_i % (long_j | 1)},
        {"neg.s32 d32, a32", -x},
        {"abs.s32 d32, a32", imaxabs(i)},
        {"min.s32 d32, a32, b32", i < j ? x : y},
        {"max.u64 d64, a64, b64", a > b ? a : b},
        {"add.u16x2 d32, a32, b32", (uint16_t)(x + y) | ((x >> 16) + (y >> 16)) << 16},
        {"min.u16x2 d32, a32, b32",
         (uint16_t)((uint16_t)x < (uint16_t)y ? x : y) | ((x < y ? x : y) & 0xffff0000)},
        {"add.cc.u64 d64, a64, b64; addc.u64 d64, c64, 0", c + (a + b < a)},
        {"sub.cc.u32 d32, a32, b32; subc.u32 d32, c32, 0", (uint32_t)(c - (x < y))},
        {"setp.lt.s16 p, a16, b16", (int16_t)a < (int16_t)b},
        {"setp.ge.u32 p, a32, b32", x >= y},
        {"setp.le.s64 _|p, a64, b64", long_i > long_j},
        {"setp.ne.b32 p, a32, b32; not.pred p, p; selp.b32 d32, 5, -6, p", x == y ? 5 : -6U},
        {"cvt.s64.s32 d64, a32", i},
        {"cvt.s32.s8 d32, a32", (uint32_t)(int8_t)a},
        {"cvt.rn.f32.u64 d32, a64", single_bits(a)},
        {"cvt.rn.f64.s64 d64, a64", double_bits(long_i)},
    }};
}

TEST(integer_arithmetic_agrees_with_c)
{
    check_cases(integer_arithmetic, integer_edges, random_bits);
}

/* These three go bit by bit, as the PTX manual defines them. */
static uint32_t extracted(uint32_t a, uint8_t start, uint8_t length, bool is_signed)
{
    int last = start + length - 1 < 31 ? start + length - 1 : 31;
    uint32_t sign = is_signed && length ? a >> last & 1 : 0, result = 0;
    for (int i = 0; i < 32; i++)
        result |= (i < length && start + i < 32 ? a >> (start + i) & 1 : sign) << i;
    return result;
}

static uint32_t inserted(uint32_t a, uint32_t base, uint8_t start, uint8_t length)
{
    for (int i = 0; i < length && start + i < 32; i++)
        base = (base & ~(1U << (start + i))) | (a >> i & 1) << (start + i);
    return base;
}

static uint32_t mirrored(uint32_t a)
{
    uint32_t result = 0;
    for (int i = 0; i < 32; i++)
        result |= (a >> (31 - i) & 1) << i;
    return result;
}

static Cases bit_operations(uint64_t a, uint64_t b, uint64_t c)
{
    uint32_t x = a, y = b, z = c, turn = z % 32;
    return (Cases){{
        {"and.b64 d64, a64, b64", a & b},
        {"xor.b16 d16, a16, b16", (uint16_t)(a ^ b)},
        {"lop3.b32 d32, a32, b32, c32, 0xca", (x & y) | (~x & z)},
        {"shl.b32 d32, a32, b32", y < 32 ? x << y : 0},
        {"shl.b16 d16, a16, b32", y < 16 ? (uint16_t)(x << y) : 0},
        {"shr.u32 d32, a32, b32", y < 32 ? x >> y : 0},
        {"shr.s32 d32, a32, b32", (uint32_t)((int32_t)x >> (y < 31 ? y : 31))},
        {"shr.s64 d64, a64, b32", (int64_t)a >> (y < 63 ? y : 63)},
        {"shf.l.wrap.b32 d32, a32, b32, c32", turn ? y << turn | x >> (32 - turn) : y},
        {"shf.r.clamp.b32 d32, a32, b32, c32", z >= 32 ? y
                                               : z     ? y << (32 - z) | x >> z
                                                       : x},
        {"popc.b32 d32, a32", __builtin_popcount(x)},
        {"clz.b32 d32, a32", x ? __builtin_clz(x) : 32},
        {"bfind.u32 d32, a32", x ? 31U - __builtin_clz(x) : UINT32_MAX},
        {"bfind.shiftamt.u64 d32, a64", a ? (uint32_t)__builtin_clzll(a) : UINT32_MAX},
        {"brev.b32 d32, a32", mirrored(x)},
        {"bfe.u32 d32, a32, b32, c32", extracted(x, y, z, false)},
        {"bfe.s32 d32, a32, b32, c32", extracted(x, y, z, true)},
        {"bfi.b32 d32, a32, b32, c32, 9", inserted(x, y, z, 9)},
        {"prmt.b32 d32, a32, b32, 0x8740",
         (x & 0xff) | (y & 0xff) << 8 | (y >> 24) << 16 | (x & 0x80 ? 0xff000000 : 0)},
        {"mov.b64 d64, {a32, b32}", (uint64_t)y << 32 | x},
        {"mov.b32 {_, d16}, a32", x >> 16},
    }};
}

TEST(bit_operations_agree_with_c)
{
    check_cases(bit_operations, integer_edges, random_bits);
}

static const double real_edges[EDGES] = {
    0,      -0.0,      1,         -1,          0.5,       1.5,      -2.5,      0.1,
    3,      0x1.002p0, 0x1.006p0, 0x1p-25,     0x1.8p-24, 65519,    65520,     -0x1p31,
    0x1p32, 0x1p-140,  FLT_MAX,   DBL_MIN / 4, DBL_MAX,   INFINITY, -INFINITY, NAN};

static double random_real(uint64_t *seed)
{
    double fraction = random_unit(seed) - 0.5;
    return ldexp(fraction, (int)(random_bits(seed) % 50) - 28);
}

static uint64_t random_single(uint64_t *seed)
{
    return single_bits(random_real(seed));
}

static uint64_t random_double(uint64_t *seed)
{
    return double_bits(random_real(seed));
}

static double lesser(double x, double y)
{
    return x == y ? (signbit(x) ? x : y) : fmin(x, y);
}

static float rounded_down(double exact)
{
    float nearest = exact;
    return nearest > exact ? nextafterf(nearest, -INFINITY) : nearest;
}

static double half_value(int bits)
{
    int exponent = bits >> 10, fraction = bits & 1023;
    return exponent ? ldexp(1024 + fraction, exponent - 25) : ldexp(fraction, -24);
}

/* By search. Infinity's bits stand for 65536, which is where rounding puts it. */
static uint32_t nearest_half(double x)
{
    if (isnan(x))
        return 0x7fff;
    int below = 0;
    for (int step = 1 << 14; step; step /= 2)
        if (below + step < 0x7c00 && half_value(below + step) <= fabs(x))
            below += step;
    double middle = (half_value(below) + half_value(below + 1)) / 2;
    return (signbit(x) ? 0x8000 : 0) |
           (below + (fabs(x) > middle || (fabs(x) == middle && below % 2)));
}

static float through_half(float x)
{
    int bits = nearest_half(x) & 0x7fff;
    return bits > 0x7c00 ? NAN : copysign(bits == 0x7c00 ? INFINITY : half_value(bits), x);
}

static Cases single_precision(uint64_t a, uint64_t b, uint64_t c)
{
    float x = as_single(a), y = as_single(b), z = as_single(c);
    return (Cases){{
        {"add.rn.f32 d32, a32, b32", single_bits(x + y)},
        {"mul.rn.f32 d32, a32, b32", single_bits(x * y)},
        {"mul.rm.f32 d32, a32, b32", single_bits(rounded_down((double)x * y))},
        {"mul.ftz.f32 d32, a32, 0f3F800000", single_bits(fabsf(x) < FLT_MIN ? x * 0 : x)},
        {"add.sat.f32 d32, a32, b32", single_bits(x + y > 1   ? 1
                                                  : x + y > 0 ? x + y
                                                              : 0)},
        {"fma.rn.f32 d32, a32, b32, c32", single_bits(fmaf(x, y, z))},
        {"div.rn.f32 d32, a32, b32", single_bits(x / y)},
        {"sqrt.rn.f32 d32, a32", single_bits(sqrtf(x))},
        {"min.f32 d32, a32, b32", single_bits(lesser(x, y))},
        {"max.NaN.f32 d32, a32, b32", single_bits(isnan(x) || isnan(y) ? NAN : -lesser(-x, -y))},
        {"setp.ltu.f32 p, a32, b32", !(x >= y)},
        {"setp.ne.f32 p, a32, b32", islessgreater(x, y)},
        {"testp.subnormal.f32 p, a32", fpclassify(x) == FP_SUBNORMAL},
        {"cvt.f64.f32 d64, a32", double_bits(x)},
        {"cvt.rni.f32.f32 d32, a32", single_bits(rintf(x))},
        {"cvt.rzi.s32.f32 d32, a32",
         isnan(x) ? 0 : (uint32_t)(int32_t)fmax(fmin(x, INT32_MAX), INT32_MIN)},
        {"cvt.rn.f16.f32 d16, a32", nearest_half(x)},
        {"cvt.rn.f16x2.f32 d32, a32, b32", nearest_half(x) << 16 | nearest_half(y)},
        {"cvt.rn.f16.f32 a16, a32; cvt.f32.f16 d32, a16", single_bits(through_half(x))},
    }};
}

TEST(single_precision_agrees_with_c)
{
    uint64_t edges[EDGES];
    for (int i = 0; i < EDGES; i++)
        edges[i] = single_bits(real_edges[i]);
    check_cases(single_precision, edges, random_single);
}

static Cases double_precision(uint64_t a, uint64_t b, uint64_t c)
{
    double x = as_double(a), y = as_double(b), z = as_double(c);
    return (Cases){{
        {"sub.rn.f64 d64, a64, b64", double_bits(x - y)},
        {"fma.rn.f64 d64, a64, b64, c64", double_bits(fma(x, y, z))},
        {"div.rn.f64 d64, a64, b64", double_bits(x / y)},
        {"rcp.rn.f64 d64, a64", double_bits(1 / x)},
        {"neg.f64 d64, a64", double_bits(-x)},
        {"abs.f64 d64, a64", double_bits(fabs(x))},
        {"copysign.f64 d64, a64, b64", double_bits(copysign(y, x))},
        {"max.f64 d64, a64, b64", double_bits(-lesser(-x, -y))},
        {"setp.le.f64 p, a64, b64", x <= y},
        {"setp.neu.f64 p, a64, b64", x != y},
        {"setp.nan.f64 p, a64, b64", isnan(x) || isnan(y)},
        {"testp.finite.f64 p, a64", isfinite(x) != 0},
        {"cvt.rn.f32.f64 d32, a64", single_bits(x)},
        {"cvt.rm.f32.f64 d32, a64", single_bits(rounded_down(x))},
        {"cvt.rpi.f64.f64 d64, a64", double_bits(ceil(x))},
        {"cvt.rmi.u32.f64 d32, a64",
         isnan(x) ? 0x80000000 : (uint32_t)fmax(fmin(x, UINT32_MAX), 0)},
    }};
}

TEST(double_precision_agrees_with_c)
{
    uint64_t edges[EDGES];
    for (int i = 0; i < EDGES; i++)
        edges[i] = double_bits(real_edges[i]);
    check_cases(double_precision, edges, random_double);
}
