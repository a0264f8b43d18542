/* Residues in vectors. Below 2^31, a term is one multiplication and one addition, and sums are
 * left to grow for LAZY_TERMS of them. */
typedef unsigned Halves __attribute__((vector_size(VECTOR_BYTES)));

/* GCC would multiply whole words, in three steps. */
FUNCTION Vector low_halves_multiplied(Vector a, Vector b)
{
#if defined(NATIVE_VECTORS) && defined(__AVX2__)
    __asm__("vpmuludq %2, %1, %0" : "=v"(a) : "v"(a), "vm"(b));
    return a;
#else
    return (a & 0xffffffff) * (b & 0xffffffff);
#endif
}

#define gather(a, b, c) (low_halves_multiplied(SPREAD(a), SPREAD(b)) + (c))

/* Brings a sum under a multiple of the modulus near 2^63, from under twice that. */
FUNCTION Vector fold(Vector x)
{
    const Vector multiple = SPREAD((1ull << 31) / MODULUS * MODULUS << 32);
#if defined(NATIVE_VECTORS) && defined(__AVX2__)
    __asm__("vpminud %2, %1, %0" : "=v"(x) : "v"(x), "v"((Halves)x - (Halves)multiple));
    return x;
#else
    return choose(x >= multiple, x - multiple, x);
#endif
}

/* The low half of x times a constant residue, to within one modulus, after Shoup. */
FUNCTION Vector scaled(Vector x, Value factor)
{
    Vector quotient = low_halves_multiplied(x, SPREAD((factor << 32) / MODULUS)) >> 32;
    return low_halves_multiplied(x, SPREAD(factor)) -
           low_halves_multiplied(quotient, SPREAD(MODULUS));
}

FUNCTION Vector under(Vector x, Value multiple)
{
    return x - ((Vector)((Mask)x >= (Bits)multiple) & multiple);
}

FUNCTION Vector reduce(Vector x)
{
    if (!LAZY_TERMS)
        return x;
    x = scaled(x >> 32, (1ull << 32) % MODULUS) + scaled(x, ONE);
    return under(under(x, 2 * MODULUS), MODULUS);
}

static __attribute__((noinline, unused)) Vector residues_of(Vector a, Vector b, Vector c)
{
    UNROLL
    for (int lane = 0; lane < WIDTH; lane++)
        c[lane] = residue_of(a[lane], b[lane], c[lane]);
    return c;
}

#undef fma
#define fma(a, b, c)                                                                               \
    (LAZY_TERMS ? reduce(gather(a, b, c)) : residues_of(SPREAD(a), SPREAD(b), SPREAD(c)))
