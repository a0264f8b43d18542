/* What portable skeletons ask of CUDA. */
#pragma nv_diag_suppress 177 /* no kernel uses every constant and helper */
#pragma nv_diag_suppress 186 /* skeletons that ask for a sign serve residues too */
#define FUNCTION __device__ __forceinline__
#define INFINITE ((Value)__int_as_float(0x7f800000))
#define UNROLL _Pragma("unroll")
#define LANE ((int)threadIdx.x % LANES)
#define WARP ((int)threadIdx.x / LANES)

typedef long long Index;
constexpr int LANES = 32, WARPS = (THREADS + LANES - 1) / LANES;
constexpr int VECTOR = 16 / sizeof(Value); /* values in the widest access */

template <class T, int COUNT> struct __align__(sizeof(T) * COUNT) Pack {
    T at[COUNT];
};

/* COUNT neighbours as one access. */
template <int COUNT, class T> FUNCTION Pack<T, COUNT> &pack(T *first)
{
    return *reinterpret_cast<Pack<T, COUNT> *>(first);
}

template <int COUNT, class T> FUNCTION Pack<T, COUNT> pack(const T *first)
{
    return *reinterpret_cast<const Pack<T, COUNT> *>(first);
}

FUNCTION Value *shared_memory()
{
    extern __shared__ __align__(16) Value memory[];
    return memory;
}

/* Every lane of each aligned group of `lanes` gets the group's sum, with the same bits. */
FUNCTION Value sum_over_lanes(Value x, int lanes)
{
    for (int distance = lanes / 2; distance > 0; distance /= 2)
        x += __shfl_xor_sync(~0u, x, distance);
    return x;
}

FUNCTION unsigned read_flags(const unsigned *word)
{
    return *(const volatile unsigned *)word;
}

/* Looking first keeps a million threads from queueing at one word. */
FUNCTION void set_flags(unsigned *word, unsigned flags)
{
    if (flags & ~read_flags(word))
        atomicOr(word, flags);
}

/* A vector, between memory and registers. */
template <int COUNT = VECTOR> FUNCTION void unpack(Value *registers, const Value *memory)
{
    Pack<Value, COUNT> values = pack<COUNT>(memory);
    UNROLL
    for (int e = 0; e < COUNT; e++)
        registers[e] = values.at[e];
}

template <int COUNT = VECTOR> FUNCTION void repack(Value *memory, const Value *registers)
{
    Pack<Value, COUNT> values;
    UNROLL
    for (int e = 0; e < COUNT; e++)
        values.at[e] = registers[e];
    pack<COUNT>(memory) = values;
}

FUNCTION void block_barrier()
{
    __syncthreads();
}
