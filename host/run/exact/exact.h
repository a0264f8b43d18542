/* Exact integers. The best route depends on how long the results are, and so on the values:
 *
 *   floats.c      the f64 kernels, where nothing can be rounded
 *   primes.c      the modular kernels for several primes, and the Chinese remainder theorem
 *   squares.c     `power` over long integers on the host, which needs no bound beforehand
 *   steps.c       sparse steps over the same
 *   recurrence.c  `power` over polynomials, for small matrices with very long numbers
 *
 * kind.c chooses, by bounds from growth.c and floats.c. digits.c holds the result. */
#pragma once

#include "run/exact/query.h"
#include "run/long/longs.h"

/* The kernels take several terms between reductions for primes of this length. */
enum { MOST_PRIMES = 512, PRIME_BITS = 30 };

/* The part of a run that an inner plan's progress stands for. */
typedef struct {
    Watcher outer;
    double from, to;
} Stint;

/* What a plan keeps from run to run. */
typedef struct {
    matpow_plan *floats;
    double *entries, *vectors; /* its input */
    double degree;             /* the most entries that a step adds into one value */
    uint32_t primes[MOST_PRIMES];
    matpow_plan *residues[MOST_PRIMES]; /* for each prime, while memory allows */
    double credit;     /* seconds spent on the host, less those lost in compiling for primes */
    matpow_plan *head; /* or null: see head.c */
    uint64_t head_exponent;
    Stint stint;
    char note[96];
} Exact;

/* log2 of the largest value that the job would give on the magnitudes of its input. That bounds the
 * true results, and is their size if nothing is negative. */
typedef struct {
    double least, most;
} Bits;

/* One run. It owns what it holds from the moment that is acquired, since its arenas may jump. */
typedef struct {
    matpow_plan *plan;
    Exact *exact;
    Query query;
    Outcome *outcome;
    Error *error;
    Arena arena;
    Longs longs;
    bool negative; /* some of the input is */
    Bits bits;
    double crude_bits; /* bounds every entry of every power */
    double host_bits;  /* the most that the host would meet on the way */
    matpow_integers digits;
    Order rest; /* what the query is of, once a head has been taken */
    uint64_t rest_exponent;
} Work;

/* An attempt may leave the job to the next route. */
typedef enum { FAILED, DECLINED, DONE } Attempt;

/* Only matpow_run_exact takes more than a word for each result, and it brings no output. */
static inline bool wants_words(const Work *work)
{
    return work->query.data.output;
}

/* ---- inner.c ---- */

/* The order, for other numbers. Its progress is told as the current stint. */
matpow_plan *plan_variant(matpow_plan *plan, Order order, matpow_type type, const char *semiring,
                          uint64_t modulus, Error *error);

/* Also takes it out of the report, and leaves null, which it may have been already. */
void drop_variant(matpow_plan *plan, matpow_plan **inner);
void set_stint(const Work *work, double from, double to);

/* Names the route in the report, in place of what inner plans said. */
void report_route(const Work *work, const matpow_report *inner, const char *note);

/* ---- floats.c ---- */

/* Learns the input's sign and a first bound, while converting it. */
void survey_input(Work *work);

/* Where these do not give the result, they tighten the bounds. */
Attempt try_floats(Work *work);
bool measure_by_logarithms(Work *work);

/* ---- growth.c ---- */

/* One that is not thorough takes a single step, and bounds only from above. */
double growth_seconds(const Work *work);
void bound_growth(Work *work, bool thorough);

/* ---- head.c and primes.c ---- */

/* May put a shorter query with the same answer in the place of the work's own. */
bool take_head(Work *work);

/* The second declines if compiling for the primes turns out to take longer than `rival` seconds. */
double primes_seconds(const Work *work);
Attempt try_primes(Work *work, double rival);

/* ---- squares.c, steps.c and recurrence.c ---- */

double product_seconds(double bits); /* of two numbers, if it has so many */
double squares_seconds(const Work *work);
double steps_seconds(const Work *work);
double recurrence_seconds(const Work *work);

bool take_squares(Work *work);
bool take_recurrence(Work *work);

/* x = a column of X, or zeros. */
void begin_column(const Work *work, int64_t column, bool wanted, Element *x);

/* sum += A x, for one matrix of the stack. */
void add_step(Work *work, int64_t matrix, const Element *x, Element *sum);

/* With `only_cycles`, it declines unless the values soon repeat. */
Attempt try_steps(Work *work, bool only_cycles);

/* ---- digits.c ---- */

/* Fails if results of at least this many bits cannot be delivered. */
bool check_length(const Work *work, double bits);

/* Makes each of the work's digits long enough for a magnitude of so many bits. */
bool reserve_digits(Work *work, double bits);

/* Puts in the values of one column of A^K X. */
bool store_column(Work *work, int result, int64_t matrix, int64_t column, const Element *values);

/* Shortens the digits as far as they go, and copies them to the output if there is one. */
bool finish_digits(Work *work);
