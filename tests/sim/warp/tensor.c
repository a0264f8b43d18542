/* Tensor-core instructions. A lane is place t = lane % 4 of group g = lane / 4. With e elements to
 * a register, element j of register r is:
 *
 *     in A:        row g + 8 (r % 2),  k = e (t + 4 (r / 2)) + j
 *     in B:        column g,           k = e (t + 4 r) + j
 *     in C and D:  row g + 8 (r / 2),  column 2 t + r % 2
 */
#include "sim/base/storage.h"
#include "sim/warp/memory.h"

#include <float.h>
#include <math.h>

enum { MOST_ROWS = 16, COLUMNS = 8, MOST_DEPTH = 16, ROW_BYTES = 16 };

typedef struct {
    alignas(64) double a[MOST_ROWS][MOST_DEPTH], b[MOST_DEPTH][COLUMNS], c[MOST_ROWS][COLUMNS];
    int rows, depth;
} Tiles;

static bool whole_warp_is_here(Warp *warp)
{
    if (warp->alive != ALL_LANES)
        fault(warp, first_of(warp->active), CUDA_ERROR_ILLEGAL_INSTRUCTION,
              "a tensor-core instruction needs all 32 lanes");
    return converge(warp, ALL_LANES);
}

/* Element j of every lane's register. */
static inline void read_elements(const Warp *warp, int index, int e, int j, double values[LANES])
{
    const uint64_t *bits = operand(warp, index);
    for (int lane = 0; lane < LANES; lane++)
        values[lane] = e == 1 ? double_value(bits[lane]) : half_value(bits[lane] >> 16 * j);
}

static double *accumulator(Tiles *tiles, int r, int lane)
{
    return &tiles->c[lane / 4 + 8 * (r / 2)][2 * (lane % 4) + r % 2];
}

/* The operands are D, A, B and C. */
static inline void gather(const Warp *warp, Tiles *tiles, int e)
{
    int index = warp->instruction->result_count;
    double values[LANES];
    for (int r = 0; r < tiles->rows * tiles->depth / (e * LANES); r++, index++)
        for (int j = 0; j < e; j++) {
            read_elements(warp, index, e, j, values);
            for (int g = 0; g < 8; g++)
                for (int t = 0; t < 4; t++)
                    tiles->a[g + 8 * (r % 2)][e * (t + 4 * (r / 2)) + j] = values[4 * g + t];
        }
    for (int r = 0; r < tiles->depth * COLUMNS / (e * LANES); r++, index++)
        for (int j = 0; j < e; j++) {
            read_elements(warp, index, e, j, values);
            for (int g = 0; g < 8; g++)
                for (int t = 0; t < 4; t++)
                    tiles->b[e * (t + 4 * r) + j][g] = values[4 * g + t];
        }
    for (int r = 0; r < warp->instruction->result_count; r++, index++) {
        read_reals(warp, index, warp->instruction->type, values);
        for (int lane = 0; lane < LANES; lane++)
            *accumulator(tiles, r, lane) = values[lane];
    }
}

/* Broken on demand, it gives each lane its pair of columns in the wrong order. */
static void scatter(Warp *warp, Tiles *tiles)
{
    int twist = warp->block->launch->breaks_mma;
    for (int r = 0; r < warp->instruction->result_count; r++) {
        double values[LANES];
        for (int lane = 0; lane < LANES; lane++)
            values[lane] = *accumulator(tiles, r ^ twist, lane);
        write_reals(warp, r, values);
    }
}

/* Here and below, the pragma makes vector code of a loop that the compiler would rather unroll. */
static inline void add_fused_terms(Tiles *tiles, int k)
{
    for (int row = 0; row < tiles->rows; row++) {
#pragma omp simd
        for (int column = 0; column < COLUMNS; column++)
            tiles->c[row][column] =
                fma(tiles->a[row][k], tiles->b[k][column], tiles->c[row][column]);
    }
}

/* The variant is the depth. */
static void multiply_doubles(Warp *warp, const Instruction *instruction)
{
    if (!whole_warp_is_here(warp))
        return;
    Tiles tiles;
    tiles.rows = instruction->result_count * LANES / COLUMNS;
    tiles.depth = instruction->variant;
    gather(warp, &tiles, 1);
    for (int k = 0; k < tiles.depth; k++)
        add_fused_terms(&tiles, k);
    scatter(warp, &tiles);
}

/* A subnormal number has the exponent of the least normal one. */
static void find_binades(double *binades, const double *values, int count, double least_normal)
{
#pragma omp simd
    for (int i = 0; i < count; i++) {
        double power = binade_of(values[i]), least = power > 0 ? least_normal : 0;
        binades[i] = power > least ? power : least;
    }
}

/* Makes binades->c the largest among each sum's terms. */
static void find_largest(Tiles *binades)
{
    for (int k = 0; k < MOST_DEPTH; k++)
        for (int row = 0; row < MOST_ROWS; row++) {
            double *largest = binades->c[row];
#pragma omp simd
            for (int column = 0; column < COLUMNS; column++) {
                double product = binades->a[row][k] * binades->b[k][column];
                largest[column] = product > largest[column] ? product : largest[column];
            }
        }
}

/* The H100 aligns the products and the accumulator to the largest exponent, keeps two bits more
 * than a single holds, and truncates each term and then the sum. */
static void add_truncated_row(Tiles *tiles, int row, const double largest[COLUMNS])
{
#pragma omp simd
    for (int column = 0; column < COLUMNS; column++) {
        double finite = largest[column] < INFINITY ? largest[column] : 0;
        double scale = 0x1p25 / (finite > 0 ? finite : 1);
        double sum = trunc(tiles->c[row][column] * scale);
        for (int k = 0; k < MOST_DEPTH; k++)
            sum += trunc(tiles->a[row][k] * tiles->b[k][column] * scale);
        tiles->c[row][column] =
            double_value(double_bits(sum / scale) & ~low_bits(DBL_MANT_DIG - FLT_MANT_DIG));
    }
}

static void multiply_halves(Warp *warp, const Instruction *)
{
    if (!whole_warp_is_here(warp))
        return;
    Tiles tiles, binades;
    tiles.rows = MOST_ROWS;
    tiles.depth = MOST_DEPTH;
    gather(warp, &tiles, 2);
    for (int row = 0; row < MOST_ROWS; row++) {
        find_binades(binades.a[row], tiles.a[row], MOST_DEPTH, HALF_MIN);
        find_binades(binades.b[row], tiles.b[row], COLUMNS, HALF_MIN);
        find_binades(binades.c[row], tiles.c[row], COLUMNS, FLT_MIN);
    }
    find_largest(&binades);
    for (int row = 0; row < MOST_ROWS; row++)
        add_truncated_row(&tiles, row, binades.c[row]);
    scatter(warp, &tiles);
}

/* A row of A or a column of B. Of bytes or of bits, it is four words, or eight. */
typedef union {
    uint32_t words[8];
    uint64_t longs[4];
    uint8_t bytes[32];
} Line;

enum { OF_BYTES, OF_BITS };

static inline uint32_t dot_product(const Line *a, const Line *b, int variant)
{
    uint32_t sum = 0;
    if (variant == OF_BITS)
        for (int i = 0; i < COUNT_OF(a->longs); i++)
            sum += __builtin_popcountll(a->longs[i] & b->longs[i]);
    else
#pragma omp simd reduction(+ : sum)
        for (int i = 0; i < COUNT_OF(a->bytes); i++)
            sum += a->bytes[i] * b->bytes[i];
    return sum;
}

/* A has as many registers as D, or one for m8n8k16. Sums wrap, as they do without .satfinite. */
static void multiply_integers(Warp *warp, const Instruction *instruction)
{
    if (!whole_warp_is_here(warp))
        return;
    int sums = instruction->result_count, index = sums, twist = warp->block->launch->breaks_mma;
    Line rows[MOST_ROWS] = {}, columns[COLUMNS] = {};
    for (int r = 0; r < (sums == 4 ? 4 : 1); r++, index++)
        for (int lane = 0; lane < LANES; lane++)
            rows[lane / 4 + 8 * (r % 2)].words[lane % 4 + 4 * (r / 2)] = operand(warp, index)[lane];
    for (int r = 0; r < sums / 2; r++, index++)
        for (int lane = 0; lane < LANES; lane++)
            columns[lane / 4].words[lane % 4 + 4 * r] = operand(warp, index)[lane];
    Register results[4];
    for (int r = 0; r < sums; r++, index++)
        for (int lane = 0; lane < LANES; lane++)
            results[r][lane] = operand(warp, index)[lane] +
                               dot_product(&rows[lane / 4 + 8 * (r / 2)],
                                           &columns[2 * (lane % 4) + r % 2], instruction->variant);
    for (int r = 0; r < sums; r++)
        write_result(warp, r, results[r ^ twist]);
}

static uint32_t half_at(uint8_t *const rows[8], int row, int column)
{
    return rows[row][2 * column] | rows[row][2 * column + 1] << 8;
}

/* Lane 8 q + i points at row i of matrix q, which arrives in register q. The variant transposes. */
static void load_matrices(Warp *warp, const Instruction *instruction)
{
    if (!whole_warp_is_here(warp))
        return;
    int count = instruction->result_count;
    uint8_t unused[LANES][WIDEST_ACCESS];
    Request request;
    warp->active = low_bits(8 * count);
    request_start(warp, &request, count, instruction->space, READ, ROW_BYTES);
    request_resolve(warp, &request, unused);
    for (int q = 0; q < count; q++)
        for (int lane = 0; lane < LANES; lane++) {
            uint8_t *const *rows = request.data + 8 * q;
            int g = lane / 4, t = lane % 4;
            operand(warp, q)[lane] =
                instruction->variant ? half_at(rows, 2 * t, g) | half_at(rows, 2 * t + 1, g) << 16
                                     : half_at(rows, g, 2 * t) | half_at(rows, g, 2 * t + 1) << 16;
        }
}

const Mnemonic tensor_mnemonics[] = {
    {"mma.sync.m8n8k4.row.col", DOUBLE, multiply_doubles, 4},
    {"mma.sync.m16n8k4.row.col", DOUBLE, multiply_doubles, 4},
    {"mma.sync.m16n8k8.row.col", DOUBLE, multiply_doubles, 8},
    {"mma.sync.m16n8k16.row.col", DOUBLE, multiply_doubles, 16},
    {"mma.sync.m16n8k16.row.col", SINGLE, multiply_halves},
    {"mma.sync.m8n8k16.row.col.u8.u8", SIGNED, multiply_integers, OF_BYTES},
    {"mma.sync.m16n8k32.row.col.u8.u8", SIGNED, multiply_integers, OF_BYTES},
    {"mma.sync.m16n8k256.row.col.b1.b1.and.popc", SIGNED, multiply_integers, OF_BITS},
    {"ldmatrix.sync.m8n8.x1", UNSIGNED, load_matrices, false},
    {"ldmatrix.sync.m8n8.x2", UNSIGNED, load_matrices, false},
    {"ldmatrix.sync.m8n8.x4", UNSIGNED, load_matrices, false},
    {"ldmatrix.sync.m8n8.x1.trans", UNSIGNED, load_matrices, true},
    {"ldmatrix.sync.m8n8.x2.trans", UNSIGNED, load_matrices, true},
    {"ldmatrix.sync.m8n8.x4.trans", UNSIGNED, load_matrices, true},
    {},
};
