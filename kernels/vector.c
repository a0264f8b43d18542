/* Vectors of VECTOR_BYTES, as the compiler's own types, so that one text serves any processor. */
enum { WIDTH = VECTOR_BYTES / sizeof(Value), CACHE_LINE = 64 };
typedef Value Vector __attribute__((vector_size(VECTOR_BYTES)));
typedef Vector LooseVector __attribute__((aligned(sizeof(Value)), may_alias));
typedef __typeof__(_Generic((Value)0, float: 0, default: 0LL)) Bits;
typedef Bits Mask __attribute__((vector_size(VECTOR_BYTES)));

/* A scalar in every lane, or a vector as it is. Subtracting zero keeps the sign of a zero. */
#define SPREAD(x) ((x) - (Vector){0})

FUNCTION Vector load(const Value *from)
{
    return *(const LooseVector *)from;
}

FUNCTION void store(Value *to, Vector x)
{
    *(LooseVector *)to = x;
}

FUNCTION Vector choose(Mask first, Vector a, Vector b)
{
    return (Vector)((first & (Mask)a) | (~first & (Mask)b));
}

FUNCTION bool any(Mask mask)
{
    unsigned long long words[(VECTOR_BYTES + 7) / 8] = {0}, found = 0;
    __builtin_memcpy(words, &mask, sizeof mask);
    UNROLL
    for (int i = 0; i < (VECTOR_BYTES + 7) / 8; i++)
        found |= words[i];
    return found != 0;
}

FUNCTION Value sum_of_lanes(Vector x)
{
    Value sum = x[0];
    UNROLL
    for (int lane = 1; lane < WIDTH; lane++)
        sum += x[lane];
    return sum;
}

/* is_fault for each lane: x - x has no bit set unless x is infinite or NaN. */
FUNCTION Mask faults_in(Vector x)
{
    Mask faults = (Mask)(x - x); // NOLINT(misc-redundant-expression)
    if (__builtin_isinf((double)ZERO))
        faults &= x != ZERO;
    if (__builtin_isinf((double)ONE))
        faults &= x != ONE;
    return faults;
}

/* Returns the faults among them. The last vector overlaps the one before, in place of a tail. */
FUNCTION Mask copy_values(Value *to, const Value *from, Index count)
{
    Mask faults = {0};
    if (count < WIDTH) {
        UNROLL
        for (int j = 0; j < WIDTH - 1; j++)
            if (j < count)
                faults |= faults_in(SPREAD(to[j] = from[j]));
        return faults;
    }
    UNROLL_BY(4)
    for (Index j = 0; j < count - WIDTH; j += WIDTH) {
        Vector x = load(from + j);
        store(to + j, x);
        faults |= faults_in(x);
    }
    Vector last = load(from + count - WIDTH);
    store(to + count - WIDTH, last);
    return faults | faults_in(last);
}

/* C has no minimum of vectors, and GCC does not see one in a comparison and a choice. */
#if defined(__AVX__) && VECTOR_BYTES >= 16 && (VECTOR_BYTES <= 32 || defined(__AVX512F__))
#define NATIVE_VECTORS
#define EXTREME(instruction, order, a, b)                                                          \
    ({                                                                                             \
        Vector extreme;                                                                            \
        if (sizeof(Value) == sizeof(double))                                                       \
            __asm__(instruction "pd %2, %1, %0" : "=v"(extreme) : "v"(a), "v"(b));                 \
        else                                                                                       \
            __asm__(instruction "ps %2, %1, %0" : "=v"(extreme) : "v"(a), "v"(b));                 \
        extreme;                                                                                   \
    })
#else
#define EXTREME(instruction, order, a, b) choose((a)order(b), a, b)
#endif

/* With registers scarce, GCC would load x again for each use. */
FUNCTION Vector in_register(Vector x)
{
#if defined(NATIVE_VECTORS) && !defined(__clang__)
    __asm__ volatile("" : "+v"(x));
#endif
    return x;
}

FUNCTION Vector lesser(Vector a, Vector b)
{
    return EXTREME("vmin", <, a, b);
}

FUNCTION Vector greater(Vector a, Vector b)
{
    return EXTREME("vmax", >, a, b);
}

#define min(a, b) lesser(SPREAD(a), SPREAD(b))
#define max(a, b) greater(SPREAD(a), SPREAD(b))

#ifndef MODULUS /* only sums of residues are ever left unfinished */
enum { LAZY_TERMS = 0 };
#define reduce(x) (x)

FUNCTION Vector fold(Vector x)
{
    return x;
}
#endif
