/* What a person reads after a power or a closure. */
#include "cli/power.h"

static void print_entry_count(int64_t count, FILE *report)
{
    fprintf(report, "%s entr%s\n", with_commas(count).text, count == 1 ? "y" : "ies");
}

static void print_operation(const Run *run, FILE *report)
{
    const Request *request = run->request;
    const char *k = request->exponent_text;
    if (request->command == CLOSURE)
        fputs(run->semiring.real ? "Closure (I - A)^-1" : "Closure", report);
    else if (strpbrk(k, ",."))
        fprintf(report, "%s %s", request->sum ? "Sums up to the powers" : "Powers", k);
    else
        fprintf(report, strpbrk(k + 1, "^+-") ? "%sA^(%s)" : "%sA^%s",
                request->sum ? "I + A + ... + " : "", k);
}

void report_title(const Run *run, FILE *report)
{
    const Request *request = run->request;
    print_operation(run, report);
    print_clause(report, " of ", run->matrix.name);
    print_clause(report, " over ", run->semiring.real ? nullptr : request->semiring);
    if (request->modulus)
        fprintf(report, " modulo %lu", request->modulus);
    fputs(request->normalize ? ", its rows scaled to sum 1" : "", report);
    print_clause(report, ", from ", request->start);
    print_clause(report, ", to ", request->targets);
    print_clause(report, ", times ", request->times);
    fputs(request->diagonal ? ", only the diagonal\n" : "\n", report);
}

bool report_power(const Run *run, const Cells *result, FILE *report, Error *error)
{
    const Matrix *matrix = &run->matrix;
    report_title(run, report);
    if (matrix->stacked)
        fprintf(report, "%s of ", with_commas(matrix_count(matrix)).text);
    fprintf(report, "%ld x %ld, ", matrix->rows, matrix->rows);
    print_entry_count(run->summary.entries, report);
    run_print_reading(run, report);
    if (result->entries) {
        fputs("The result stays sparse, with ", report);
        print_entry_count(result->entries->count, report);
    }
    bool weighs_path = run->has_path && !run->request->stdout_taken;
    if ((!run->request->output || weighs_path) && !show_result(run, result, report, error))
        return false;
    if (run->has_path)
        report_path(run, report);
    run_print_costs(run, report);
    return true;
}
