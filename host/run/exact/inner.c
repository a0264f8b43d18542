/* The inner plans of an exact job, which come and go as its values require. */
#include "run/exact/exact.h"

static bool tell_stint(void *state, double share)
{
    const Stint *stint = state;
    return stint->outer.tell(stint->outer.state, stint->from + share * (stint->to - stint->from));
}

void set_stint(const Work *work, double from, double to)
{
    work->exact->stint = (Stint){work->plan->context->watcher, from, to};
}

/* A kernel that the caller forces or tunes is the one for floats; others may not have it. */
matpow_plan *plan_variant(matpow_plan *plan, Order order, matpow_type type, const char *semiring,
                          uint64_t modulus, Error *error)
{
    Exact *exact = plan->state;
    matpow_power_job *job = &order.job.power;
    job->type = type, job->semiring = semiring, job->modulus = modulus;
    if (semiring || modulus)
        job->strategy.kernel = nullptr, job->strategy.tune = false;
    matpow_plan *inner = plan_inner(plan, &order, error);
    for (int i = 0; inner && i < MOST_EXECUTORS; i++)
        if (inner->executors[i].watcher.tell)
            inner->executors[i].watcher = (Watcher){tell_stint, &exact->stint};
    return inner;
}

static void borrow_texts(matpow_report *report, const matpow_report *from)
{
    report->method = from->method, report->choice = from->choice, report->chain = from->chain;
}

void drop_variant(matpow_plan *plan, matpow_plan **inner)
{
    const Exact *exact = plan->state;
    matpow_report *report = &plan->report;
    if (!*inner)
        return;
    drop_inner(plan, *inner);
    *inner = nullptr;
    borrow_texts(report, &exact->floats->report);
    report->note_count = plan->lasting_notes;
    report->bytes = 0, report->seconds.predicted = 0;
    for (const matpow_plan *kept = plan->inner; kept; kept = kept->next_inner)
        report->bytes += kept->report.bytes,
            report->seconds.predicted += kept->report.seconds.predicted;
}

void report_route(const Work *work, const matpow_report *inner, const char *note)
{
    borrow_texts(&work->plan->report, inner);
    work->plan->report.note_count = work->plan->lasting_notes;
    if (note)
        add_note(work->plan, note);
}
