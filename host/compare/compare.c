/* The baseline that suits each kind of order. */
#include "compare/baselines.h"
#include "run/power.h"

bool compare_order(matpow_plan *plan, Data data, matpow_comparison *comparison, Error *error)
{
    if (plan->kind == &dense_kind)
        return compare_power(plan, &plan->power->job, data.entries, data.output, comparison, error);
    if (plan->kind == &complex_kind)
        return compare_order(plan->inner, plan->inner->last, comparison, error);
    Comparer *compare = plan->kind == &sparse_kind    ? compare_sparse
                        : plan->kind == &closure_kind ? compare_closure
                        : plan->kind == &inverse_kind ? compare_inverse
                                                      : compare_exact;
    return compare(plan, data, comparison, error);
}

static bool compare_run(matpow_plan *plan, bool dense, Data data, matpow_comparison *comparison,
                        Error *error)
{
    return begin_comparison(plan, plan->order.dense == dense ? plan->kind : nullptr, error) &&
           end_comparison(plan, compare_order(plan, data, comparison, error));
}

bool matpow_compare_power(matpow_plan *plan, const void *input, const void *output,
                          matpow_comparison *comparison, matpow_error *error)
{
    return compare_run(plan, true, (Data){input, nullptr, (void *)output}, comparison, error);
}

bool matpow_compare_sparse(matpow_plan *plan, const void *weights, const void *vectors,
                           const void *output, matpow_comparison *comparison, matpow_error *error)
{
    return compare_run(plan, false, (Data){weights, vectors, (void *)output}, comparison, error);
}
