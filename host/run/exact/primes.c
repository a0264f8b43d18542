/* Exact integers from their residues modulo several primes. With P the product of the primes and
 * y = residue / (P / p) modulo each p, a result is the sum of the y P / p, less a multiple of P.
 * It is small beside P, so that multiple is the sum of the y / p, rounded. */
#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <string.h>

#include "run/exact/exact.h"
#include "run/long/words.h"

enum { WORTH_THREADS = 1 << 12 };

typedef struct {
    Work *work;
    int count;
    int64_t *residues; /* for each result, as is `fractions` */
    double *fractions;
    uint64_t *factor; /* as long as a result */
} Remainders;

/* Enough for a P of over four times any result. */
static double primes_needed(const Work *work)
{
    return ceil((work->bits.most + 2.1) / (PRIME_BITS - 0.001));
}

static bool is_prime(uint32_t odd)
{
    for (uint32_t divisor = 3; divisor * divisor <= odd; divisor += 2)
        if (odd % divisor == 0)
            return false;
    return true;
}

/* Always the same ones, since each is compiled into its kernels. */
static void find_primes(uint32_t *primes, int count)
{
    for (int i = 0; i < count; i++)
        for (uint32_t odd = i ? primes[i - 1] - 2 : (1U << PRIME_BITS) - 1; !primes[i]; odd -= 2)
            primes[i] = is_prime(odd) ? odd : 0;
}

/* Compiling is paid once on a machine, so a prime that has no plan is charged only a small share of
 * it. The time that earlier runs have spent on the host is set against that. */
double primes_seconds(const Work *work)
{
    const double beside_floats = 2.5, share_of_compiling = 4e-3;
    const Exact *exact = work->exact;
    double count = primes_needed(work), planning = 0;
    double results = (double)order_results(work->query.order), words = work->bits.most / 64 + 1;
    if (count > MOST_PRIMES || !check_room(results, work->bits.most + 128, &(Error){}))
        return INFINITY;
    for (int i = 0; i < count; i++)
        planning += exact->residues[i] ? 0 : share_of_compiling;
    double each = beside_floats * exact->floats->report.seconds.predicted +
                  1e-9 * results * (6 + words) / omp_get_max_threads();
    return count * each + fmax(0, planning - exact->credit);
}

/* The product of all the primes but one, or of all, into `factor`. */
static void multiply_primes(const Remainders *remainders, int left_out)
{
    int64_t length = remainders->work->digits.length;
    memset(remainders->factor, 0, length * sizeof(uint64_t));
    remainders->factor[0] = 1;
    for (int i = 0; i < remainders->count; i++)
        if (i != left_out)
            add_words(remainders->factor, remainders->work->exact->primes[i] - 1,
                      remainders->factor, length);
}

static void add_residues(const Remainders *remainders, int index)
{
    const uint32_t *primes = remainders->work->exact->primes;
    matpow_integers digits = remainders->work->digits;
    uint64_t prime = primes[index], others = 1;
    for (int i = 0; i < remainders->count; i++)
        others = i == index ? others : others * primes[i] % prime;
    uint64_t inverse = inverse_modulo(others, prime), scaled = (inverse << 32) / prime;
    double reciprocal = 1 / (double)prime;
    multiply_primes(remainders, index);
#pragma omp parallel for if (digits.count > WORTH_THREADS)
    for (int64_t i = 0; i < digits.count; i++) {
        uint64_t residue = remainders->residues[i];
        int64_t y = residue * inverse - (residue * scaled >> 32) * prime; /* under 2 p: Shoup */
        remainders->fractions[i] += (double)y * reciprocal;
        add_words(digits.words + i * digits.length, y, remainders->factor, digits.length);
    }
}

static void remove_multiples(const Remainders *remainders)
{
    matpow_integers digits = remainders->work->digits;
    multiply_primes(remainders, -1);
    negate_words(remainders->factor, digits.length);
#pragma omp parallel for if (digits.count > WORTH_THREADS)
    for (int64_t i = 0; i < digits.count; i++)
        add_words(digits.words + i * digits.length, lround(remainders->fractions[i]),
                  remainders->factor, digits.length);
}

/* Its plan is kept for the next run while all of them together are small. */
static bool take_prime(const Remainders *remainders, int index)
{
    const double most_kept = 256 << 20;
    Work *work = remainders->work;
    matpow_plan *plan = work->plan, **inner = &work->exact->residues[index];
    bool kept = *inner;
    if (!kept)
        *inner = plan_variant(plan, *work->query.order, MATPOW_I64, nullptr,
                              work->exact->primes[index], work->error);
    if (!*inner)
        return false;
    Data data = {work->query.data.entries, work->query.data.vectors, remainders->residues};
    set_stint(work, (double)index / remainders->count, (index + 1.0) / remainders->count);
    bool done = run_inner(plan, *inner, data, work->outcome, work->error) &&
                tell_progress(plan->context->watcher, work->exact->stint.to, work->error);
    if (!kept && (double)plan->report.bytes > fmin(most_kept, (double)plan->target.memory / 4))
        drop_variant(plan, inner);
    if (done)
        add_residues(remainders, index);
    return done;
}

/* While the cache lacks kernels, a run spends about as long on compiling as its rival would take.
 * So a job that is done once is not held up, and one that is repeated soon has them all. */
Attempt try_primes(Work *work, double rival)
{
    const matpow_report *report = &work->plan->report, first = *report;
    if (!take_head(work) || !reserve_digits(work, work->bits.most))
        return FAILED;
    matpow_integers digits = work->digits;
    Remainders remainders = {
        work, (int)primes_needed(work), NEW(&work->arena, int64_t, digits.count),
        NEW(&work->arena, double, digits.count), NEW(&work->arena, uint64_t, digits.length)};
    memset(digits.words, 0, digits.count * digits.length * sizeof *digits.words);
    find_primes(work->exact->primes, remainders.count);
    for (int i = 0; i < remainders.count; i++) {
        double compiling = report->seconds.compile - first.seconds.compile;
        if (report->compiled > first.compiled && compiling > rival &&
            compiling * (remainders.count - i) > rival * i)
            return work->exact->credit -= compiling, DECLINED;
        if (!take_prime(&remainders, i))
            return FAILED;
    }
    remove_multiples(&remainders);
    work->exact->credit = fmax(work->exact->credit, 0);
    snprintf(work->exact->note, sizeof work->exact->note,
             "The digits come from the residues modulo %d prime%s.", remainders.count,
             remainders.count > 1 ? "s" : "");
    const matpow_plan *named = work->exact->residues[0];
    report_route(work, &(named && !work->exact->head ? named : work->exact->floats)->report,
                 work->exact->note);
    return DONE;
}
