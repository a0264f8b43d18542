/* The closures of a dense stack. With no negative entry, elimination subtracts nothing but each
 * pivot from 1, so it needs no pivoting and small entries keep their digits. Other real matrices,
 * and residues, are the inverse of I - A. */
#include "run/closure/dense.h"

#include "base/integers.h"

struct DenseClosure {
    Job job; /* in the order's type */
    Star star;
    matpow_plan *inverse; /* planned when it is first wanted */
    bool *is_signed;      /* for each matrix */
    void *input, *output; /* f64, or residues */
};

static bool plan_inverse(matpow_plan *plan, DenseClosure *closure, Error *error)
{
    const Job *job = &closure->job;
    if (closure->inverse)
        return true;
    matpow_power_job inverse = {job->size,
                                job->count,
                                &(uint64_t){1},
                                1,
                                job->type == MATPOW_I64 ? MATPOW_I64 : MATPOW_F64,
                                .modulus = job->semiring->modulus,
                                .inverse = true,
                                .strategy = plan->strategy};
    return (closure->inverse = plan_inner(plan, &(Order){{inverse}, .dense = true}, error));
}

DenseClosure *new_dense_closure(matpow_plan *plan, Error *error)
{
    Arena *arena = &plan->arena;
    DenseClosure *closure = NEW(arena, DenseClosure, 1);
    const Job *job = &closure->job;
    if (!make_stack_job(plan, plan->order.job.power.type, &closure->job, error))
        return nullptr;
    const Semiring *semiring = job->semiring;
    plan->report.method = "square";
    plan->routes =
        semiring->modulus ? nullptr
        : semiring->is.arithmetic
            ? "blocked elimination in f64; with a negative entry, the pivoted inverse of I - A"
            : "blocked elimination";
    if (semiring->modulus ? !plan_inverse(plan, closure, error)
                          : !adopt_star(plan, semiring->is.arithmetic ? MATPOW_F64 : job->type,
                                        &closure->star, error))
        return nullptr;
    if ((semiring->is.arithmetic || semiring->modulus) && !plan->strategy.explain_only) {
        closure->is_signed = NEW(arena, bool, job->count);
        closure->input = NEW(arena, double, order_entries(&plan->order));
        closure->output = NEW(arena, double, order_entries(&plan->order));
    }
    return closure;
}

static bool close_residues(matpow_plan *plan, const DenseClosure *closure, const int64_t *input,
                           void *output, Outcome *outcome, Error *error)
{
    int64_t n = closure->job.size;
    for (int64_t i = 0; i < order_entries(&plan->order); i++)
        ((int64_t *)closure->input)[i] =
            (i % (n * n) % (n + 1) == 0) - residue(input[i], closure->job.semiring->modulus);
    return run_inner(plan, closure->inverse, (Data){closure->input, nullptr, output}, outcome,
                     error);
}

static int64_t count_signed(const DenseClosure *closure, const void *input)
{
    const Job *job = &closure->job;
    int64_t entries = job->size * job->size, count = 0;
    for (int64_t matrix = 0; matrix < job->count; matrix++) {
        int64_t i = 0;
        while (i < entries && get_value(input, job->type, matrix * entries + i) >= 0)
            i++;
        count += closure->is_signed[matrix] = i < entries;
    }
    return count;
}

/* The matrices of the other sort are taken as 0. */
static const void *stage(const DenseClosure *closure, const void *input, bool is_signed)
{
    const Job *job = &closure->job;
    int64_t n = job->size;
    for (int64_t row = 0; row < job->count * n; row++) {
        double *to = (double *)closure->input + row * n;
        double factor = closure->is_signed[row / n] != is_signed ? 0 : is_signed ? -1 : 1;
        for (int64_t j = 0; j < n; j++)
            to[j] = factor * get_value(input, job->type, row * n + j);
        to[row % n] += is_signed;
    }
    return closure->input;
}

static void deliver(const DenseClosure *closure, void *output, bool is_signed)
{
    const Job *job = &closure->job;
    int64_t entries = job->size * job->size;
    for (int64_t matrix = 0; matrix < job->count; matrix++)
        for (int64_t i = matrix * entries;
             i < (matrix + 1) * entries && closure->is_signed[matrix] == is_signed; i++)
            set_value(output, job->type, i, ((const double *)closure->output)[i]);
}

static bool close_signed(matpow_plan *plan, DenseClosure *closure, const void *input, void *output,
                         Outcome *outcome, Error *error)
{
    add_note(plan, "The matrix has negative entries, so this is (I - A)^-1 whether or not the "
                   "series converges.");
    return plan_inverse(plan, closure, error) &&
           run_inner(plan, closure->inverse, (Data){stage(closure, input, true), nullptr, output},
                     outcome, error);
}

static bool close_real(matpow_plan *plan, DenseClosure *closure, const void *input, void *output,
                       Outcome *outcome, Error *error)
{
    const Job *job = &closure->job;
    int64_t signed_count = count_signed(closure, input);
    if (job->type == MATPOW_F64 && signed_count == 0)
        return run_star(plan, &closure->star, input, output, outcome, error);
    if (job->type == MATPOW_F64 && signed_count == job->count)
        return close_signed(plan, closure, input, output, outcome, error);
    if (signed_count < job->count && !run_star(plan, &closure->star, stage(closure, input, false),
                                               closure->output, outcome, error))
        return false;
    deliver(closure, output, false);
    if (signed_count > 0 && !close_signed(plan, closure, input, closure->output, outcome, error))
        return false;
    deliver(closure, output, true);
    size_t count = order_entries(&plan->order);
    return check_result(job, output, count, error);
}

bool run_dense_closure(matpow_plan *plan, DenseClosure *closure, const void *input, void *output,
                       Outcome *outcome, Error *error)
{
    const Job *job = &closure->job;
    if (job->semiring->modulus)
        return close_residues(plan, closure, input, output, outcome, error);
    if (!check_stack(job->semiring, input, job->type, job->size, job->count, error))
        return false;
    return job->semiring->is.arithmetic
               ? close_real(plan, closure, input, output, outcome, error)
               : run_star(plan, &closure->star, input, output, outcome, error);
}
