/* What portable skeletons ask of C. A block is one call, on one thread. */
#define FUNCTION static inline __attribute__((always_inline, unused))
#define INFINITE ((Value)__builtin_inf())
#define PRAGMA(words) _Pragma(#words)
#define UNROLL_BY(count) PRAGMA(GCC unroll count)
#ifdef __clang__ /* it would obey a count at once, before inlining has shown the loop's own */
#define UNROLL PRAGMA(clang loop unroll(full))
#else
#define UNROLL UNROLL_BY(64)
#endif
#define bool _Bool

/* This serves scalars and vectors alike; the compiler is told to fuse. */
#define fma(a, b, c) ((a) * (b) + (c))

#define fabs(x) ((Value)__builtin_fabs(x))
#define sqrt(x) __builtin_sqrt(x)

typedef long long Index;
enum { LANE = 0, LANES = 1, WARP = 0, WARPS = 1 };

FUNCTION Value sum_over_lanes(Value x, int lanes)
{
    (void)lanes;
    return x;
}

FUNCTION unsigned read_flags(const unsigned *word)
{
    return __atomic_load_n(word, __ATOMIC_RELAXED);
}

FUNCTION void set_flags(unsigned *word, unsigned flags)
{
    if (flags & ~read_flags(word))
        __atomic_fetch_or(word, flags, __ATOMIC_RELAXED);
}

FUNCTION void block_barrier(void)
{
}

FUNCTION Index smaller(Index a, Index b)
{
    return a < b ? a : b;
}
