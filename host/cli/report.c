/* The parts of a report that the commands share. */
#include "cli/run.h"

Figure repeats_of(const Run *run)
{
    Figure figure = {""};
    int64_t count = run->matrix.repeats;
    if (count)
        snprintf(figure.text, sizeof figure.text, "%.26s repeat%s %s", with_commas(count).text,
                 plural(count),
                 run->request->input.duplicates != DUPLICATES_ADD ? "dropped"
                 : run->input.exotic                              ? "combined"
                                                                  : "added");
    return figure;
}

void run_flush_notes(Run *run)
{
    fflush(stdout); /* so that they come last on a terminal or in a log */
    bool wanted = !run->request->json && !run->request->quiet;
    for (int i = 0; wanted && i < run->note_count; i++)
        print_line("note: ", run->notes[i]);
    for (int i = 0; wanted && i < run->work.note_count; i++)
        print_line("note: ", run->work.notes[i]);
    run->note_count = run->work.note_count = 0;
}

void run_print_text(const Run *run, const char *text)
{
    if (run->request->json)
        print_json(run, text);
    else
        fputs(text, stdout);
}

bool run_explain(const Run *run)
{
    run_print_text(run, matpow_explain(run->plan));
    return true;
}

FILE *run_begin_report(const Run *run)
{
    const Request *request = run->request;
    if (request->json)
        print_json(run, nullptr);
    if (request->json || (request->quiet && (request->output || request->stdout_taken)))
        return nullptr;
    return request->stdout_taken ? stderr : stdout;
}

void run_print_reading(const Run *run, FILE *report)
{
    print_clause(report, "Read as ", run->matrix.reading);
    fprintf(report, "%s%s%s\n\n", run->request->input.transpose ? ", transposed" : "",
            run->matrix.repeats ? "; " : "", repeats_of(run).text);
}

static void print_work(const matpow_report *plan, bool closure, FILE *report)
{
    enum { LONGEST_CHAIN = 40 };
    if (plan->products || !(plan->steps || closure))
        fprintf(report, ", %s product%s", with_commas(plan->products).text, plural(plan->products));
    if (plan->products && plan->chain && strlen(plan->chain) <= LONGEST_CHAIN)
        fprintf(report, " (%s)", plan->chain);
    if (plan->steps)
        fprintf(report, ", %s sparse step%s", with_commas(plan->steps).text, plural(plan->steps));
}

void run_print_costs(const Run *run, FILE *report)
{
    const matpow_report *plan = &run->work;
    fprintf(report, "%s, %s", run->device.name, run->arithmetic);
    print_work(plan, run->request->command == CLOSURE, report);
    fputs(": ", report);
    if (run->read_seconds > 0)
        fprintf(report, "read %s, ", as_duration(run->read_seconds).text);
    if (run->plan && (plan->kernel_count || plan->products || plan->steps))
        fprintf(report, "compile %s, ",
                plan->compiled ? as_duration(plan->seconds.compile).text : "cached");
    fprintf(report, "compute %s", as_duration(plan->seconds.compute).text);
    if (run->write_seconds > 0)
        fprintf(report, ", write %s", as_duration(run->write_seconds).text);
    fputc('\n', report);
    const matpow_comparison *comparison = &run->comparison;
    if (comparison->baseline)
        fprintf(report, "%s with %s %s %.1g; %s took %s%s%s%s\n",
                comparison->agrees ? "Agrees" : "DISAGREES", baseline_name(run),
                comparison->agrees ? "to" : "by", comparison->max_error,
                strcmp(comparison->baseline, "cublas") == 0 ? "cuBLAS" : "the loop",
                as_duration(comparison->seconds).text, comparison->mode ? " (" : "",
                comparison->mode ? comparison->mode : "", comparison->mode ? ")" : "");
}
