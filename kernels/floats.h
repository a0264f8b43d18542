/* Floats, one at a time.
 *
 * NaN in the input and overflow on the way both reach the result, so it alone is checked.
 * Infinities are values of some semirings. */
FUNCTION bool is_fault(Value x)
{
    if (fabs(ZERO) < INFINITE && fabs(ONE) < INFINITE)
        return !(fabs(x) <= GREATEST);
    return !(fabs(x) <= GREATEST) && x != ZERO && x != ONE;
}

#ifdef __CUDACC__
FUNCTION Value logaddexp(Value a, Value b)
{
    return max(a, b) + log1p(a == b ? (Value)1 : exp(-fabs(a - b)));
}
#endif
