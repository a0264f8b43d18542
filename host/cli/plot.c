/* Which picture a power or a closure gets: lines for a list of K, bars for a vector, and otherwise
 * a heat map. */
#include "cli/plot.h"

#include <math.h>

#include "cli/plot_subject.h"
#include "cli/power.h"
#include "io/output.h"

Real subject_value(const Subject *subject, int64_t index)
{
    Value value = cell_value(subject->cells, index);
    return has_two_parts(subject->cells->type) ? hypotl(value.real, value.imaginary) : value.real;
}

Real subject_strength(const Subject *subject, Real value)
{
    if (!isinf(subject->absent))
        return fabsl(value - subject->absent);
    return subject->absent > 0 ? -value : value;
}

const char *subject_strongest(const Subject *subject)
{
    return subject->absent == INFINITY ? "smallest" : "largest";
}

void subject_begin(const Subject *subject, FILE *file, Box page, const char *remark)
{
    char heading[2 * sizeof subject->title];
    snprintf(heading, sizeof heading, "%.*s%s\n%s", (int)strcspn(subject->title, "\n"),
             subject->title, has_two_parts(subject->cells->type) ? ", by magnitude" : "", remark);
    svg_begin(file, page.width, page.height, heading);
}

/* Keeps the strongest, in order. */
static void offer_bar(const Subject *subject, Bars *bars, int64_t place)
{
    Real value = subject_value(subject, place), strength = subject_strength(subject, value);
    int at = bars->count;
    bars->count += bars->count < MOST_BARS;
    for (; at > 0 && subject_strength(subject, bars->values[at - 1]) < strength; at--)
        if (at < MOST_BARS)
            bars->places[at] = bars->places[at - 1], bars->values[at] = bars->values[at - 1];
    if (at < MOST_BARS)
        bars->places[at] = place, bars->values[at] = value;
}

static bool draw_bars(FILE *file, const void *what, Error *)
{
    const Subject *subject = what;
    Axis rows = cells_rows(subject->cells), columns = cells_columns(subject->cells);
    Bars bars = {columns.length > 1 ? columns : rows, subject->cells};
    char remark[128] = "";
    for (int64_t place = 0; place < bars.axis.length; place++)
        if (bars.axis.length > MOST_BARS)
            offer_bar(subject, &bars, place);
        else
            bars.places[place] = place, bars.values[bars.count++] = subject_value(subject, place);
    if (bars.count < bars.axis.length)
        snprintf(remark, sizeof remark, "The %d %s of %s entries", bars.count,
                 subject_strongest(subject), with_commas(bars.axis.length).text);
    Box box = {MARGIN, BELOW_HEADING - 10, PAGE_WIDTH - 2 * MARGIN, bars.count * BAR_PITCH};
    subject_begin(subject, file, (Box){0, 0, PAGE_WIDTH, box.y + box.height + MARGIN}, remark);
    chart_bars(file, box, &bars);
    svg_end(file);
    return true;
}

static bool runs_over_powers(const Cells *result)
{
    return result->axes[0].exponents && result->axes[0].length > 1;
}

bool plot_check(const Run *run, const Cells *result, Error *error)
{
    const char *path = run->request->plot;
    if (path && !runs_over_powers(result) && cells_tables(result) > 1)
        return fail(error, MATPOW_USAGE,
                    "--plot draws one matrix, and this is a stack of %ld; it takes a stack with "
                    "--diag or a list for K",
                    cells_tables(result));
    return !path || output_check(path, error);
}

bool plot_result(const Run *run, const Cells *result, Error *error)
{
    const Request *request = run->request;
    enum { MOST_WORDS = 255 }; /* that a Real can hold */
    if (!request->plot)
        return true;
    if (result->words > MOST_WORDS)
        return fail(error, MATPOW_USAGE, "--plot cannot draw integers past 10^4900");
    Subject subject = {result, request->inverse, result->zero};
    FILE *title = fmemopen(subject.title, sizeof subject.title - 1, "w");
    if (!title)
        return out_of_memory(error);
    report_title(run, title);
    fclose(title);
    bool is_vector = cells_rows(result).length == 1 || cells_columns(result).length == 1;
    return output_write(request->plot,
                        runs_over_powers(result)        ? draw_lines
                        : is_vector && !result->entries ? draw_bars
                                                        : draw_heat_map,
                        &subject, error);
}
