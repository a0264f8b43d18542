/* Tensor-core instructions beside plain loops. The kernels place fragments as the PTX manual's
 * tables for each shape do. */
#include "sim/rig.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 16, COLUMNS = 8 };

typedef struct {
    double a[SIDE][SIDE], b[SIDE][SIDE], c[SIDE][SIDE];
} Operands;

#define PLACES                                                                                     \
    "int g = t / 4, q = t % 4;"                                                                    \
    "T (*A)[16] = (T (*)[16])in, (*B)[16] = A + 16, (*C)[16] = B + 16, (*D)[16] = (T (*)[16])out;"

#define STORE_SUMS                                                                                 \
    "D[g][2 * q] = d[0], D[g][2 * q + 1] = d[1], D[g + 8][2 * q] = d[2], D[g + 8][2 * q + 1] = "   \
    "d[3];"

#define LOAD_SUMS "d[] = {C[g][2 * q], C[g][2 * q + 1], C[g + 8][2 * q], C[g + 8][2 * q + 1]};"

static Operands random_operands()
{
    Operands operands;
    uint64_t seed = 3;
    for (int i = 0; i < SIDE; i++)
        for (int j = 0; j < SIDE; j++) {
            operands.a[i][j] = (double)(random_bits(&seed) % 200) - 100;
            operands.b[i][j] = (double)(random_bits(&seed) % 200) / 8;
            operands.c[i][j] = (double)(random_bits(&seed) % 200);
        }
    return operands;
}

static void multiply(CUfunction kernel, const Operands *operands, double d[SIDE][SIDE])
{
    Arguments arguments = {upload(operands, sizeof *operands), zeros(sizeof operands->c)};
    OK(launch(kernel, (Shape){32, .shared_bytes = 1024}, arguments));
    download(d, arguments.out, sizeof operands->c);
}

/* The operands are small enough for every sum to be exact, even in halves and singles. */
static bool is_the_product(CUfunction kernel, int rows, int depth)
{
    Operands operands = random_operands();
    double d[SIDE][SIDE];
    multiply(kernel, &operands, d);
    int wrong = 0;
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < COLUMNS; j++) {
            double sum = operands.c[i][j];
            for (int k = 0; k < depth; k++)
                sum += operands.a[i][k] * operands.b[k][j];
            wrong += d[i][j] != sum;
        }
    return !wrong;
}

/* %0-%3 are the sums, %4-%11 A and %12-%15 B. */
static CUfunction double_kernel(const char *shape, const char *sums, const char *factors)
{
    char body[2048];
    snprintf(body, sizeof body,
             "%s asm(\"mma.sync.aligned.%s.row.col.f64.f64.f64.f64 %s, %s, %s;\""
             ": \"+d\"(d[0]), \"+d\"(d[1]), \"+d\"(d[2]), \"+d\"(d[3])"
             ": \"d\"(A[g][q]), \"d\"(A[g + 8][q]), \"d\"(A[g][q + 4]), \"d\"(A[g + 8][q + 4]),"
             "  \"d\"(A[g][q + 8]), \"d\"(A[g + 8][q + 8]), \"d\"(A[g][q + 12]), \"d\"(A[g + 8][q "
             "+ 12]),"
             "  \"d\"(B[q][g]), \"d\"(B[q + 4][g]), \"d\"(B[q + 8][g]), \"d\"(B[q + "
             "12][g]));" STORE_SUMS,
             PLACES "double " LOAD_SUMS, shape, sums, factors, sums);
    return kernel_of("double", body);
}

TEST(every_double_shape_multiplies)
{
    const char *four = "{%0, %1, %2, %3}";
    CHECK(is_the_product(double_kernel("m8n8k4", "{%0, %1}", "{%4}, {%12}"), 8, 4));
    CHECK(is_the_product(double_kernel("m16n8k4", four, "{%4, %5}, {%12}"), 16, 4));
    CHECK(is_the_product(double_kernel("m16n8k8", four, "{%4, %5, %6, %7}, {%12, %13}"), 16, 8));
    CHECK(is_the_product(
        double_kernel("m16n8k16", four, "{%4, %5, %6, %7, %8, %9, %10, %11}, {%12, %13, %14, %15}"),
        16, 16));
}

/* Both operands go through shared memory, row by row, so B needs the transposing load. */
static CUfunction half_kernel()
{
    return kernel_of("double", PLACES
                     "float " LOAD_SUMS "unsigned short *halves = (unsigned short *)dynamic;"
                     "for (int i = t; i < 512; i += 32) asm(\"cvt.rn.f16.f64 %0, %1;\" : "
                     "\"=h\"(halves[i]) : \"d\"(in[i]));"
                     "__syncwarp();"
                     "unsigned row = __cvta_generic_to_shared(halves + t % 16 * 16 + t / 16 * 8);"
                     "asm volatile(\"{ .reg .b32 a<4>, b<2>;\""
                     "    \"ldmatrix.sync.aligned.m8n8.x4.shared.b16 {a0, a1, a2, a3}, [%4];\""
                     "    \"ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 {b0, b1}, [%4+512];\""
                     "    \"mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3},\""
                     "    \"{a0, a1, a2, a3}, {b0, b1}, {%0, %1, %2, %3}; }\""
                     "    : \"+f\"(d[0]), \"+f\"(d[1]), \"+f\"(d[2]), \"+f\"(d[3]) : \"r\"(row) : "
                     "\"memory\");" STORE_SUMS);
}

TEST(halves_load_and_multiply)
{
    CHECK(is_the_product(half_kernel(), 16, 16));
    /* Rows 32 bytes apart: in each of the six 8 x 8 matrices, two rows meet in every bank used. */
    CHECK(sim_control.counters().shared_loads.conflicts == 6);
}

TEST(a_sum_of_halves_truncates_two_bits_below_a_single)
{
    static Operands operands;
    for (int k = 0; k < SIDE; k++) {
        operands.b[k][0] = 0x1p-12;
        operands.a[0][k] = 0x1p-13;              /* kept */
        operands.a[1][k] = 0x1p-14;              /* dropped, term by term */
        operands.a[2][k] = k < 7 ? -0x1p-13 : 0; /* kept, and the sum is cut toward zero */
    }
    operands.c[0][0] = operands.c[1][0] = 1;
    operands.c[2][0] = -1;
    operands.a[3][0] = INFINITY;
    double d[SIDE][SIDE];
    multiply(half_kernel(), &operands, d);
    CHECK(d[0][0] == 1 + 0x1p-21 && d[1][0] == 1 && d[2][0] == -1 - 0x1p-23);
    CHECK(d[3][0] == INFINITY && isnan(d[3][1]) && d[4][0] == 0);
}

enum { DEEPEST = 256 };

/* An integer form, with the manual's formulas for where element i of a lane's fragment lies. */
typedef struct {
    const char *name, *operands;
    int rows, depth, bits;
    const char *a_row, *a_column, *b_row;
} Form;

static const Form small_bytes = {"m8n8k16.row.col.s32.u8.u8.s32",
                                 "{%0, %1}, {%4}, {%8}, {%0, %1}",
                                 8,
                                 16,
                                 8,
                                 "g",
                                 "q * 4 + i",
                                 "q * 4 + i"};

#define WHOLE "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3}"
static const Form bytes = {"m16n8k32.row.col.s32.u8.u8.s32",
                           WHOLE,
                           16,
                           32,
                           8,
                           "i < 4 || (8 <= i && i < 12) ? g : g + 8",
                           "q * 4 + (i & 3) + (i >= 8 ? 16 : 0)",
                           "q * 4 + (i & 3) + (i >= 4 ? 16 : 0)"};

/* The manual omits the mask for i < 64, which would leave some of A with no place. */
static const Form bits = {"m16n8k256.row.col.s32.b1.b1.s32.and.popc",
                          WHOLE,
                          16,
                          DEEPEST,
                          1,
                          "i < 32 || (64 <= i && i < 96) ? g : g + 8",
                          "q * 32 + (i & 31) + (i >= 64 ? 128 : 0)",
                          "q * 32 + (i & 31) + (i >= 32 ? 128 : 0)"};

static CUfunction integer_kernel(Form form)
{
    char body[2048];
    snprintf(
        body, sizeof body,
        "constexpr int BITS = %d, EACH = 32 / BITS; int g = t / 4, q = t %% 4;"
        "T (*C)[16] = (T (*)[16])in, (*D)[16] = (T (*)[16])out, a[4] = {}, b[2] = {};"
        "T (*A)[256] = (T (*)[256])(C + 16), (*B)[8] = (T (*)[8])(A + 16), " LOAD_SUMS
        "for (int i = 0; i < 4 * EACH; i++) a[i / EACH] |= A[%s][%s] << i %% EACH * BITS;"
        "for (int i = 0; i < 2 * EACH; i++) b[i / EACH] |= B[%s][g] << i %% EACH * BITS;"
        "asm(\"mma.sync.aligned.%s %s;\" : \"+r\"(d[0]), \"+r\"(d[1]), \"+r\"(d[2]), \"+r\"(d[3])"
        " : \"r\"(a[0]), \"r\"(a[1]), \"r\"(a[2]), \"r\"(a[3]), \"r\"(b[0]), "
        "\"r\"(b[1]));" STORE_SUMS,
        form.bits, form.a_row, form.a_column, form.b_row, form.name, form.operands);
    return kernel_of("unsigned", body);
}

/* The first row's sums start where they must wrap. */
static bool multiplies_integers(Form form)
{
    static struct {
        uint32_t c[SIDE][SIDE], a[SIDE][DEEPEST], b[DEEPEST][COLUMNS];
    } in;
    uint64_t seed = 5;
    for (int i = 0; i < SIDE; i++)
        for (int k = 0; k < DEEPEST; k++) {
            in.c[i][k % SIDE] = i ? (uint32_t)random_bits(&seed) : INT32_MAX;
            in.a[i][k] = random_bits(&seed) >> (64 - form.bits);
            in.b[k][i % COLUMNS] = random_bits(&seed) >> (64 - form.bits);
        }
    uint32_t d[SIDE][SIDE];
    Arguments arguments = {upload(&in, sizeof in), zeros(sizeof d)};
    OK(launch(integer_kernel(form), (Shape){32}, arguments));
    download(d, arguments.out, sizeof d);
    int wrong = 0;
    for (int i = 0; i < form.rows; i++)
        for (int j = 0; j < COLUMNS; j++) {
            uint32_t sum = in.c[i][j];
            for (int k = 0; k < form.depth; k++)
                sum += in.a[i][k] * in.b[k][j];
            wrong += d[i][j] != sum;
        }
    return !wrong;
}

TEST(bytes_and_bits_multiply)
{
    CHECK(multiplies_integers(small_bytes));
    CHECK(multiplies_integers(bytes));
    CHECK(multiplies_integers(bits));
}

TEST(tensor_cores_can_be_broken_on_demand)
{
    setenv("MATPOW_SIM_BREAK_MMA", "1", true);
    CHECK(!is_the_product(double_kernel("m8n8k4", "{%0, %1}", "{%4}, {%12}"), 8, 4));
    CHECK(!is_the_product(half_kernel(), 16, 16));
    CHECK(!multiplies_integers(bytes));
}

TEST(a_tensor_instruction_needs_the_whole_warp)
{
    CUfunction kernel = half_kernel();
    Arguments arguments = {zeros(sizeof(Operands)), zeros(sizeof(Operands))};
    CHECK_FAULT(run(kernel, (Shape){31, .shared_bytes = 1024}, arguments),
                CUDA_ERROR_ILLEGAL_INSTRUCTION, "needs all 32 lanes");
}
