/* matpow: matrix powers and random walks on a GPU or a CPU.
 *
 * Open a context, make a plan from what is known early, then run it as often as you like on new
 * values. The library never prints or exits: a function that can fail returns false or NULL and
 * fills the error record that it takes last. In every struct, zero means the default unless its
 * comment says otherwise. Use a context and its plans from one thread at a time. */
#ifndef MATPOW_H
#define MATPOW_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define MATPOW_VERSION "0.1.0"

/* ---- Errors ---- */

/* The values are the command line's exit codes. */
typedef enum {
    MATPOW_OK = 0,
    MATPOW_FAILED = 1,     /* the driver, a compiler or a write failed */
    MATPOW_USAGE = 2,      /* the request makes no sense */
    MATPOW_BAD_INPUT = 3,  /* the values do not: NaN, a negative weight */
    MATPOW_UNSETTLED = 4,  /* the tolerance was not reached; the result is still delivered */
    MATPOW_NO_ANSWER = 5,  /* overflow, a singular matrix, a negative cycle */
    MATPOW_NO_RESOURCE = 6 /* not enough memory, or no such device */
} matpow_status;

/* Start it as {0}. The first cause is kept, so zero it again before reusing it. */
typedef struct {
    matpow_status status;
    char message[512];
    int64_t node; /* if not 0, the message ends with this number: the row at fault, from 1 */
} matpow_error;

/* ---- Contexts ---- */

typedef struct matpow_context matpow_context;

typedef struct {
    const char *device;  /* "auto" (the default), "cuda", "cuda:N" or "cpu" */
    int threads;         /* on the CPU; the default is OpenMP's */
    size_t memory;       /* most bytes that a plan may hold on its device; default: what is free */
    const char *profile; /* a folder that keeps each kernel's source for Nsight; needs a GPU */

    /* Told now and then, on the calling thread, what share of a long run is done. Returning false
     * stops the run, which fails; the plan can be run again. */
    bool (*progress)(void *state, double share);
    void *progress_state;
} matpow_options;

typedef struct {
    const char *kind;   /* "cuda" or "cpu" */
    const char *name;   /* such as "NVIDIA H100 80GB HBM3" */
    const char *reason; /* why "auto" passed over the GPU, or NULL */
} matpow_device;

matpow_context *matpow_open(const matpow_options *options, matpow_error *error);
void matpow_close(matpow_context *context); /* after its plans are freed */
const matpow_device *matpow_device_of(const matpow_context *context);
bool matpow_has_cublas(matpow_context *context);

/* The most bytes that this process may hold: the machine's, or its container's or its own limit. */
size_t matpow_host_memory(void);

/* The devices, compilers and cache found on this machine, as lines of text for free(). */
char *matpow_describe_machine(matpow_error *error);

/* ---- Plans ---- */

typedef struct matpow_plan matpow_plan;

typedef enum {
    MATPOW_F64,
    MATPOW_F32,
    MATPOW_I64,  /* int64_t: exact integers, or residues if the job has a modulus */
    MATPOW_C128, /* pairs of f64, the real part first */
    MATPOW_C64
} matpow_type;

typedef enum { MATPOW_AUTO, MATPOW_SQUARE, MATPOW_STEP } matpow_method;

/* How a job is carried out. None of this changes what it computes. */
typedef struct {
    matpow_method method;
    const char *kernel; /* force a family, such as "tile", or one shape of it, as "tile:64x64" */
    int repeat;         /* each run computes this many times and reports the median time */
    bool tune;          /* time the candidate kernels on this device, and remember the winner */
    bool explain_only;  /* allocate nothing: the plan can be explained and not run */
    bool reused;        /* the plan will be run so often that the time to compile does not count */
} matpow_strategy;

/* What a plan is and what its last run did. It lives as long as the plan. */
typedef struct {
    const char *method; /* "square", "step", or "mixed": steps and then squaring */
    const char *choice; /* the family and shape, as matpow_strategy.kernel takes them */
    const char *chain;  /* the exponents that squaring reaches, "2 3 6 12 24 25 50", or NULL */
    const char *const *kernels;
    int kernel_count;
    int compiled; /* kernels that were not in the cache */
    int64_t products, steps, launches;
    size_t bytes; /* held on the device, input and output included */
    const char *const *notes;
    int note_count;
    struct {
        double prepare, compile, transfer, compute, predicted;
    } seconds;
} matpow_report;

/* The same job by a baseline that shares no code with the kernels. */
typedef struct {
    const char *baseline; /* "cublas" or "loop" */
    const char *mode;     /* cuBLAS's math mode, or which rows the loop checked */
    double max_error;     /* the largest difference, over the largest entry of its matrix */
    double tolerance;     /* the most that rounding explains */
    double seconds;
    bool agrees;
} matpow_comparison;

const matpow_report *matpow_report_of(const matpow_plan *plan);
const char *matpow_explain(const matpow_plan *plan); /* lines of text, owned by the plan */
void matpow_free(matpow_plan *plan);

/* ---- A^K ---- */

#define MATPOW_MOST_EXPONENTS 4096

typedef enum {
    MATPOW_POWER,  /* A^K */
    MATPOW_SUM,    /* I + A + ... + A^K */
    MATPOW_CLOSURE /* I + A + A^2 + ..., or (I - A)^-1: one result, and no exponents */
} matpow_series;

typedef struct {
    int64_t size;              /* n: matrices are n x n, row after row */
    int64_t count;             /* matrices in the stack, one after another; default 1 */
    const uint64_t *exponents; /* each K, in any order */
    int exponent_count;
    matpow_type type;

    /* "real" (the default), or for f64 and f32 also "min-plus", "max-plus", "max-times", "max-min",
     * "bool" (entries are 0 and 1), "log", or formulas such as
     * "zero=0; one=inf; add=max(a,b); mul=min(a,b)". */
    const char *semiring;
    uint64_t modulus; /* for MATPOW_I64: compute modulo this, from 1 to 2^63 - 1 */
    matpow_series series;
    bool inverse; /* raise the inverse of A: the exponents are -K */
    matpow_strategy strategy;
} matpow_power_job;

/* What an absent entry stands for, and what an empty path weighs. */
typedef struct {
    double zero, one;
    bool real;    /* ordinary + and * */
    bool boolean; /* its only values are 0 and 1 */
    bool paths;   /* a sum is one of its terms, so each entry belongs to a path */
} matpow_semiring;

bool matpow_describe_semiring(const char *semiring, matpow_semiring *about, matpow_error *error);

matpow_plan *matpow_plan_power(matpow_context *context, const matpow_power_job *job,
                               matpow_error *error);

/* input is [count][n][n] and output [exponent_count][count][n][n]; they must not overlap. */
bool matpow_run_power(matpow_plan *plan, const void *input, void *output, matpow_error *error);

/* The same on arrays in the memory of the plan's GPU. The work is ordered after all that is in
 * `stream`, a CUstream or cudaStream_t, and is done when the call returns. */
bool matpow_run_power_on_device(matpow_plan *plan, const void *input, void *output, void *stream,
                                matpow_error *error);

/* Checks what matpow_run_power made of this input. Disagreement is a result, not a failure. */
bool matpow_compare_power(matpow_plan *plan, const void *input, const void *output,
                          matpow_comparison *comparison, matpow_error *error);

typedef enum { MATPOW_CUDA, MATPOW_PTX, MATPOW_C, MATPOW_LETS } matpow_stage;

/* The job's main kernel as one self-contained text, for free(). arch is such as "sm_90", the
 * default. No GPU is needed; MATPOW_PTX needs NVRTC. */
char *matpow_emit(const matpow_power_job *job, matpow_stage stage, const char *arch,
                  matpow_error *error);

/* ---- A^K of a sparse matrix ----
 *
 * The planner takes sparse steps, or squares a dense copy, or does the one and then the other. */

typedef enum {
    MATPOW_WHOLE,   /* A^K: [n][n] */
    MATPOW_ROWS,    /* X A^K, where X and the result are [width][n] */
    MATPOW_COLUMNS, /* A^K X, where X and the result are [n][width] */
    MATPOW_DIAGONAL /* [n] */
} matpow_question;

typedef struct {
    matpow_power_job power; /* of one matrix */
    int64_t edges;
    const int32_t *from,
        *to; /* rows and columns, from 0, in any order; they must outlive the plan */
    matpow_question question;
    int64_t width;
    bool same_weights; /* a promise that every run brings the same, so steps load them only once */
} matpow_sparse_job;

matpow_plan *matpow_plan_sparse(matpow_context *context, const matpow_sparse_job *job,
                                matpow_error *error);

/* weights is [edges], or NULL for all ones; repeats combine by the semiring's addition. vectors is
 * X, if the question has one. output is one result for each exponent. All are of the job's type,
 * except that weights are f64 for f32 and c128 for c64. A result too large for memory can be had as
 * rows, a window at a time. */
bool matpow_run_sparse(matpow_plan *plan, const void *weights, const void *vectors, void *output,
                       matpow_error *error);
bool matpow_compare_sparse(matpow_plan *plan, const void *weights, const void *vectors,
                           const void *output, matpow_comparison *comparison, matpow_error *error);

/* The entries that are not the semiring's zero, by row and then column. Each array is for free().
 */
typedef struct {
    int64_t count;
    int32_t *from, *to;
    void *values; /* of the weights' type */
    int64_t products;
} matpow_entries;

/* The whole of A^K for the job's one exponent, kept sparse, on the host and with no plan. It gives
 * up with MATPOW_NO_RESOURCE as soon as some power on the way has more than `most` entries or an
 * integer past int64_t, and at once for a series, an inverse or complex numbers. */
bool matpow_sparse_entries(const matpow_sparse_job *job, const void *weights, int64_t most,
                           matpow_entries *entries, matpow_error *error);

/* The nodes along a path, ends included, for free(). There are none if there is no path. */
typedef struct {
    int64_t count;
    int32_t *nodes;
} matpow_path;

/* A path that has the weight of entry (from, to) of the job's result, in a semiring with `paths`.
 * The job is a closure, or has one exponent. It is found on the host, with no plan. */
bool matpow_find_path(const matpow_sparse_job *job, const double *weights, int32_t from, int32_t to,
                      matpow_path *path, matpow_error *error);

/* ---- One product ---- */

/* For a caller that holds a matrix in blocks, as several machines do. */
typedef struct {
    int64_t rows, terms, columns; /* a is [rows][terms], b [terms][columns], sum [rows][columns] */
    matpow_type type;             /* f64, f32, or integers below the modulus */
    const char *semiring;
    uint64_t modulus;
    matpow_strategy strategy;
} matpow_product_job;

matpow_plan *matpow_plan_product(matpow_context *context, const matpow_product_job *job,
                                 matpow_error *error);

/* sum = sum + a b. */
bool matpow_run_product(matpow_plan *plan, const void *a, const void *b, void *sum,
                        matpow_error *error);

/* ---- Integers of any length ----
 *
 * A job of MATPOW_I64 with no modulus never wraps. The calls above fail with MATPOW_NO_ANSWER where
 * a result does not fit in int64_t; this one delivers every digit. */

typedef struct {
    int64_t count;
    int64_t length;  /* words in each: as few as the longest needs. With 1, they are int64_t */
    uint64_t *words; /* [count][length], two's complement, least significant first; for free() */
} matpow_integers;

/* `entries` is the input of a dense plan or the weights of a sparse one. */
bool matpow_run_exact(matpow_plan *plan, const int64_t *entries, const int64_t *vectors,
                      matpow_integers *result, matpow_error *error);
bool matpow_compare_exact(matpow_plan *plan, const int64_t *entries, const int64_t *vectors,
                          const matpow_integers *result, matpow_comparison *comparison,
                          matpow_error *error);

/* One of them in decimal, for free(). */
char *matpow_spell_integer(const matpow_integers *integers, int64_t index, matpow_error *error);

/* ---- Linear recurrences ---- */

/* a_k = c_0 a_(k-1) + c_1 a_(k-2) + ..., from a_0 to a_(order-1) on. */
typedef struct {
    int64_t order;
    const void *coefficients, *initial; /* [order] each, of the type */
    matpow_type type;                   /* MATPOW_F64 or MATPOW_I64 */
    uint64_t modulus;                   /* for MATPOW_I64, or 0 for every digit */
} matpow_recurrence;

typedef struct {
    double real;             /* for MATPOW_F64 */
    matpow_integers integer; /* for MATPOW_I64: one */
    int64_t products;        /* of polynomials */
} matpow_term;

/* a_k, on the host and with no plan. */
bool matpow_find_term(const matpow_recurrence *recurrence, uint64_t k, matpow_term *term,
                      matpow_error *error);

/* ---- Regular expressions ---- */

#define MATPOW_MOST_STATES 500
#define MATPOW_LONGEST_EXPRESSION 1000000 /* bytes */

typedef struct {
    int64_t states, edges;
    const int32_t *from, *to;   /* [edges], numbered from 0 */
    const char *const *symbols; /* [edges]: the literal UTF-8 that each reads, which may be "" */
    const int32_t *starts, *ends;
    int64_t start_count, end_count;
} matpow_automaton;

/* A POSIX extended expression for the words that lead from a start to an end, for free(). */
char *matpow_regex(const matpow_automaton *automaton, matpow_error *error);

/* ---- Random walks ----
 *
 * P is the weights with each row scaled to sum 1, v the restart distribution, and u_i is 1 - d, or
 * 1 where row i has no weight. The walk is x_K = x_0 G^K with G = d P + u v^T. */

#define MATPOW_MOST_STEPS 1000000 /* a walk to a tolerance gives up here */

typedef struct {
    int64_t nodes, edges;
    const int32_t *from,
        *to;          /* numbered from 0, in any order; repeats add. They must outlive the plan */
    bool weighted;    /* runs bring a weight for each edge */
    double damping;   /* d, in [0, 1]. It has no default; 0.85 is usual */
    uint64_t steps;   /* K, where there is no tolerance */
    double tolerance; /* if positive, walk until the error bound is at most this */
    int64_t queries;  /* walks in each run, which differ in their restart or start; default 1 */
    bool has_start;   /* runs bring x_0, so that G^K is not formed just for the saturation */
    bool whole;       /* form all of G^K, at any size */
    matpow_type type; /* of the arithmetic; values cross this interface as doubles */
    matpow_strategy strategy;
    int64_t first_row, row_count; /* if given, a whole walk forms only these rows, by steps */
} matpow_walk_job;

typedef struct {
    const double *weights;         /* [edges], in the job's order, if it is weighted */
    const double *restart;         /* [nodes], scaled here to sum 1; default uniform */
    const double *start;           /* the same, for x_0 */
    bool restart_each, start_each; /* it is [queries][nodes] */
} matpow_walk_input;

typedef struct {
    double *scores; /* [queries][nodes], the caller's, for x_K. The figures below are the worst */

    /* If the job is whole, this may be given G^K in the job's type, some rows at a time and in
     * order. It need never be in memory at once. Returning false stops the run. */
    bool (*take_rows)(void *state, const void *rows, int64_t count, matpow_error *error);
    void *state;

    double residual;    /* |x_K G - x_K| in L1 */
    double error_bound; /* on the L1 distance to the limit; NaN when d = 1 */
    double saturation;  /* the largest total variation from a row of G^K to x_K; NaN without G^K */
    int64_t period, traps; /* with d = 1: the longest period, and how many sets of nodes cannot be
                            * left. Above 1, there may be no limit, or one for each start. Else 0 */
} matpow_walk_result;

matpow_plan *matpow_plan_walk(matpow_context *context, const matpow_walk_job *job,
                              matpow_error *error);
bool matpow_run_walk(matpow_plan *plan, const matpow_walk_input *input, matpow_walk_result *result,
                     matpow_error *error);

/* Checks the plan's last run, which took this input and gave this result. */
bool matpow_compare_walk(matpow_plan *plan, const matpow_walk_input *input,
                         const matpow_walk_result *result, matpow_comparison *comparison,
                         matpow_error *error);

#ifdef __cplusplus
}
#endif
#endif
