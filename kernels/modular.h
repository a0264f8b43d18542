/* Residues modulo MODULUS, one at a time. */
#undef fabs
#define fabs(x) (x)

FUNCTION bool is_fault(Value x)
{
    (void)x;
    return 0;
}

FUNCTION Value high_half(Value a, Value b)
{
#ifdef __CUDACC__
    return __umul64hi(a, b);
#else
    return (Value)((unsigned __int128)a * b >> 64);
#endif
}

/* a b + c, where b may be any word if the modulus is wide. Two words are divided by one with a
 * reciprocal, after Moller and Granlund (2011). */
FUNCTION Value residue_of(Value a, Value b, Value c)
{
    if (LAZY_TERMS)
        return ((Value)(unsigned)a * (unsigned)b + c) % MODULUS;
    const Value divisor = MODULUS << SHIFT;
    Value low = (a << SHIFT) * b + (c << SHIFT);
    Value high = high_half(a << SHIFT, b) + (low < c << SHIFT);
    Value fraction = RECIPROCAL * high + low;
    Value quotient = high_half(RECIPROCAL, high) + high + (fraction < low) + 1;
    Value rest = low - quotient * divisor;
    rest += rest > fraction ? divisor : 0;
    return (rest >= divisor ? rest - divisor : rest) >> SHIFT;
}

#ifdef __CUDACC__
#define fma(a, b, c) residue_of(a, b, c)
#define gather(a, b, c) ((Value)(unsigned)(a) * (unsigned)(b) + (c))
#define reduce(x) ((x) % MODULUS)
#endif
#define plus(a, b) fma(a, ONE, b)
#define times(a, b) fma(a, b, ZERO)
