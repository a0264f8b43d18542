/* Sparse steps over long integers, a column at a time. A sum is made by Horner's rule. */
#include <math.h>
#include <stdlib.h>

#include "run/exact/exact.h"

typedef struct {
    Work *work;
    bool only_cycles;
    int *ascending; /* the places in the list of exponents */
    int64_t matrix, column;
    Element *x, *next;
    uint64_t step;
    int64_t terms, terms_told;

    /* x is marked at steps 1, 2, 4, ..., if it fits in words, and may come back there (Brent). */
    int64_t *mark;
    uint64_t marked, period;
} Walker;

double steps_seconds(const Work *work)
{
    const Query *query = &work->query;
    double terms = (double)(query->pattern.edges + query->pattern.nodes) * (double)query->last *
                   (double)query->width * (double)query->order->job.power.count;
    return terms * (work->host_bits < 64 ? 6e-9 : 25e-9 + 0.4e-9 * work->host_bits / 64);
}

void begin_column(const Work *work, int64_t column, bool wanted, Element *x)
{
    for (int64_t node = 0; node < work->query.pattern.nodes; node++)
        set_long(x[node], wanted ? start_value(&work->query, node, column) : 0);
}

void add_step(Work *work, int64_t matrix, const Element *x, Element *sum)
{
    Algebra *algebra = &work->longs.algebra;
    Pattern pattern = work->query.pattern;
    Long weight = {};
    for (int64_t edge = 0; edge < pattern.edges; edge++) {
        weight.small = edge_weight(&work->query, matrix, edge);
        algebra->step(algebra, (Element){.object = &weight}, x[pattern.columns[edge]],
                      sum[pattern.rows[edge]]);
    }
    for (int64_t node = 0; node < pattern.nodes; node++)
        algebra->close(algebra, sum[node]);
}

static void take_step(Walker *walker)
{
    Pattern pattern = walker->work->query.pattern;
    Element *x = walker->x, *next = walker->next;
    begin_column(walker->work, walker->column, walker->work->query.sums, next);
    add_step(walker->work, walker->matrix, x, next);
    walker->x = next, walker->next = x;
    walker->step++;
    walker->terms += pattern.edges + pattern.nodes;
    walker->work->outcome->steps += walker->matrix == 0 && walker->column == 0;
}

static void look_for_cycle(Walker *walker)
{
    int64_t n = walker->work->query.pattern.nodes;
    bool fits = true, same = walker->marked;
    for (int64_t node = 0; node < n && fits; node++) {
        fits = !long_of(walker->x[node])->is_long;
        same &= fits && long_of(walker->x[node])->small == walker->mark[node];
    }
    if (same)
        walker->period = walker->step - walker->marked;
    if (!fits || walker->step / 2 < walker->marked)
        return;
    for (int64_t node = 0; node < n; node++)
        walker->mark[node] = (int64_t)long_of(walker->x[node])->small;
    walker->marked = walker->step;
}

/* Now and then: whether the numbers still fit, and whether the watcher wants to go on. */
static Attempt look_around(Walker *walker)
{
    enum { PATIENCE = 1 << 24, LONGEST_DETOUR = 4096 };
    Work *work = walker->work;
    const Query *query = &work->query;
    double bits = longest_bits(&work->longs, walker->x, query->pattern.nodes);
    if (walker->only_cycles && !walker->period &&
        (bits > LONGEST_DETOUR ||
         (double)walker->step * (double)(query->pattern.edges + query->pattern.nodes) > PATIENCE))
        return DECLINED;
    double columns = (double)(walker->matrix * query->width + walker->column) +
                     (double)walker->step / (double)query->last;
    double share = columns / (double)query->width / (double)query->order->job.power.count;
    walker->terms_told = walker->terms;
    return check_room(2.0 * (double)query->pattern.nodes, bits, work->error) &&
                   tell_progress(work->plan->context->watcher, share, work->error)
               ? DONE
               : FAILED;
}

static Attempt walk_to(Walker *walker, uint64_t k)
{
    enum { TERMS_BETWEEN_LOOKS = 1 << 14 };
    for (;;) {
        if (walker->period)
            walker->step += (k - walker->step) / walker->period * walker->period;
        if (walker->step == k)
            return DONE;
        take_step(walker);
        if (!walker->period)
            look_for_cycle(walker);
        Attempt attempt =
            walker->terms - walker->terms_told > TERMS_BETWEEN_LOOKS ? look_around(walker) : DONE;
        if (attempt != DONE)
            return attempt;
    }
}

static Attempt walk_column(Walker *walker)
{
    Work *work = walker->work;
    const matpow_power_job *job = &work->query.order->job.power;
    walker->step = walker->marked = walker->period = 0;
    begin_column(work, walker->column, true, walker->x);
    for (int i = 0; i < job->exponent_count; i++) {
        Attempt attempt = walk_to(walker, job->exponents[walker->ascending[i]]);
        if (attempt != DONE)
            return attempt;
        if (!store_column(work, walker->ascending[i], walker->matrix, walker->column, walker->x))
            return FAILED;
    }
    return DONE;
}

static int by_exponent(const void *a, const void *b, void *exponents)
{
    const uint64_t *k = exponents;
    return (k[*(const int *)a] > k[*(const int *)b]) - (k[*(const int *)a] < k[*(const int *)b]);
}

Attempt try_steps(Work *work, bool only_cycles)
{
    const matpow_power_job *job = &work->query.order->job.power;
    Walker walker = {work,
                     only_cycles,
                     NEW(&work->arena, int, job->exponent_count),
                     .x = new_longs(&work->longs, job->size),
                     .next = new_longs(&work->longs, job->size),
                     .mark = NEW(&work->arena, int64_t, job->size)};
    for (int i = 0; i < job->exponent_count; i++)
        walker.ascending[i] = i;
    qsort_r(walker.ascending, job->exponent_count, sizeof(int), by_exponent,
            (void *)job->exponents);
    Attempt attempt = DONE;
    for (int64_t i = 0; i < job->count * work->query.width && attempt == DONE; i++) {
        walker.matrix = i / work->query.width, walker.column = i % work->query.width;
        attempt = walk_column(&walker);
    }
    return attempt;
}
