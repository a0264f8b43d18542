/* Summing b + b A + b A^2 + ... term by term. Let s be the sum of k terms and t the next, both made
 * from the magnitudes of b and A. If t <= e s in every entry, then what is left is t A* <= e s A*,
 * and s A* is at most k times the whole. So k t <= e s bounds each entry's relative error by e. */
#include "run/closure/solve.h"

typedef struct {
    double value, size;
} Term;

typedef struct {
    Term *sum, *term, *next;
} Series;

typedef enum { SETTLED, GOING, ASTRAY } Progress;

static void take_step(const Equations *equations, Series *series)
{
    const Graph *graph = equations->graph;
    const Semiring *semiring = equations->sparse->job.semiring;
    Term *term = series->term, *next = series->next;
    for (int64_t i = 0; i < equations->reach->count; i++) {
        int32_t node = equations->reach->nodes[i];
        Term own = term[node];
        term[node] = (Term){semiring->zero, semiring->zero};
        for (int64_t place = graph->offsets[node];
             place < graph->offsets[node + 1] && own.size != semiring->zero; place++) {
            Term *to = &next[graph->targets[place]];
            double weight = graph->weights[place];
            to->value = with_term(semiring, to->value, own.value, weight);
            to->size = semiring->is.arithmetic ? to->size + own.size * fabs(weight) : to->value;
        }
    }
    series->term = next, series->next = term;
}

/* `count` is the number of terms so far, as a value of the semiring. */
static Progress add_terms(const Equations *equations, const Series *series, double count)
{
    const Semiring *semiring = equations->sparse->job.semiring;
    bool settled = true;
    for (int64_t i = 0; i < equations->reach->count; i++) {
        int32_t node = equations->reach->nodes[i];
        Term *sum = &series->sum[node], term = series->term[node];
        if (term.size == semiring->zero)
            continue;
        settled = settled && with_term(semiring, sum->size, count, term.size) == sum->size;
        *sum = (Term){with_term(semiring, sum->value, semiring->one, term.value),
                      with_term(semiring, sum->size, semiring->one, term.size)};
        if (!isfinite(sum->size))
            return ASTRAY;
    }
    return settled ? SETTLED : GOING;
}

/* The logarithm of the latest term's total size. */
static double weigh_term(const Equations *equations, const Series *series)
{
    const Semiring *semiring = equations->sparse->job.semiring;
    double total = semiring->zero;
    for (int64_t i = 0; i < equations->reach->count; i++)
        total = with_term(semiring, total, semiring->one,
                          series->term[equations->reach->nodes[i]].size);
    return semiring->is.arithmetic ? log(total) : total;
}

/* Each time the steps have doubled: at the rate at which the terms shrank since the last time,
 * would they be lost in rounding by the `most` steps? */
static bool is_hopeless(const Equations *equations, const Series *series, int64_t step,
                        int64_t most, double *weight)
{
    enum { FIRST_LOOK = 512 };
    if (step < FIRST_LOOK || (step & (step - 1)))
        return false;
    double before = *weight;
    *weight = weigh_term(equations, series);
    return step > FIRST_LOOK &&
           (*weight - before) * 2 * (double)most / (double)step > log(DBL_EPSILON);
}

static Verdict sum_one(const Equations *equations, Series *series, int64_t vector, int64_t most,
                       int64_t *steps, Error *error)
{
    const SparseJob *sparse = equations->sparse;
    const Semiring *semiring = sparse->job.semiring;
    for (int64_t node = 0; node < sparse->job.size; node++) {
        double b = get_value(equations->data.vectors, sparse->job.type,
                             vector_place(sparse, vector, node));
        series->sum[node] = series->term[node] = (Term){b, size_of(semiring, b)};
        series->next[node] = (Term){semiring->zero, semiring->zero};
    }
    Progress progress = GOING;
    double count = semiring->one, weight = 0;
    for (int64_t step = 0; step < most && progress == GOING; step++, ++*steps) {
        take_step(equations, series);
        progress = add_terms(equations, series, count);
        if (progress == GOING && is_hopeless(equations, series, step, most, &weight))
            return GAVE_UP;
        count = with_term(semiring, count, semiring->one, semiring->one);
        if (step % 16 == 15 &&
            !tell_progress(equations->watcher,
                           ((double)vector + (double)step / (double)most) / (double)sparse->width,
                           error))
            return FAILED;
    }
    for (int64_t node = 0; node < sparse->job.size && progress == SETTLED; node++)
        set_value(equations->data.output, sparse->job.type, vector_place(sparse, vector, node),
                  series->sum[node].value);
    return progress == SETTLED ? SOLVED : GAVE_UP;
}

Verdict sum_series(Arena *arena, const Equations *equations, double work, int64_t *steps,
                   Error *error)
{
    const Graph *graph = equations->graph;
    Series series = {NEW(arena, Term, graph->nodes), NEW(arena, Term, graph->nodes),
                     NEW(arena, Term, graph->nodes)};
    int64_t most = (int64_t)(work / (double)(graph->nodes + graph->edges));
    Verdict verdict = SOLVED;
    for (int64_t vector = 0; vector < equations->sparse->width && verdict == SOLVED; vector++)
        verdict = sum_one(equations, &series, vector, most, steps, error);
    return verdict;
}
