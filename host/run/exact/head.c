/* The head of a chain has short numbers, and need not be made again for each prime. So A^K is taken
 * as (A^m)^(K/m), with A^m from the floats. Where terms cancel, A^m also gives a better bound. */
#include <math.h>

#include "run/exact/exact.h"

/* The largest divisor of K that the floats can reach, or 1. */
static uint64_t head_exponent(const Work *work)
{
    const Query *query = &work->query;
    if (query->order->job.question != MATPOW_WHOLE || query->sums ||
        query->order->job.power.exponent_count > 1 || !work->exact->floats->power)
        return 1;
    uint64_t m = (uint64_t)fmin(64, 53 * (double)query->last / fmax(106, work->bits.most));
    while (m > 1 && query->last % m)
        m--;
    return m ? m : 1;
}

/* The primes' plans are for the rest of the chain, and go when that changes. */
static void plan_head(matpow_plan *plan, uint64_t m)
{
    Exact *exact = plan->state;
    for (int i = 0; i < MOST_PRIMES; i++)
        drop_variant(plan, &exact->residues[i]);
    drop_variant(plan, &exact->head);
    Order order = plan->order;
    order.job.power.exponents = &m, order.job.power.strategy.tune = false;
    exact->head = m > 1 ? plan_inner(plan, &order, &(Error){}) : nullptr;
    exact->head_exponent = m;
}

/* It is only a short cut: if the head cannot be had, the primes take the whole chain. */
bool take_head(Work *work)
{
    Exact *exact = work->exact;
    uint64_t m = head_exponent(work);
    if (m != exact->head_exponent)
        plan_head(work->plan, m);
    if (!exact->head)
        return true;
    Error error = {};
    int64_t *head = NEW(&work->arena, int64_t, order_results(work->query.order));
    if (!run_inner(work->plan, exact->head, (Data){work->query.data.entries, nullptr, head},
                   work->outcome, &error)) {
        plan_head(work->plan, 1);
        return error.status != MATPOW_FAILED ||
               fail(work->error, error.status, "%s", error.message);
    }
    work->rest_exponent = work->query.last / m;
    work->rest = (Order){{work->query.order->job.power}, .dense = true};
    work->rest.job.power.exponents = &work->rest_exponent;
    work->rest.job.power.strategy.method = MATPOW_AUTO;
    work->query = query_of(&work->rest, (Data){head, nullptr, work->query.data.output});
    bound_growth(work, false);
    return true;
}
