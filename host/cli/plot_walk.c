/* The picture of a walk: the best scores, their course, and the distance to the limit. */
#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "cli/plot.h"
#include "cli/plot_trace.h"
#include "io/output.h"

enum { HEIGHT = 620, TOP = BELOW_HEADING + 24, CHART_LEFT = 500, CHART_HEIGHT = 180 };

typedef struct {
    char heading[768];
    bool damped;
    Bars bars;
    Trace trace;
} Picture;

static Chart chart_of_steps(const Trace *trace, double top)
{
    Extent steps = {};
    for (int i = 0; i < trace->count; i++)
        extent_add(&steps, trace->steps[i]);
    Chart chart = {{CHART_LEFT, top, PAGE_WIDTH - MARGIN - 10 - CHART_LEFT, CHART_HEIGHT},
                   scale_over(&steps, steps.most > 1000)};
    chart.x.whole = true;
    return chart;
}

static void draw_scores(FILE *file, const Trace *trace)
{
    Chart chart = chart_of_steps(trace, TOP);
    Extent scores = {.count = 1};
    for (int node = 0; node < trace->watched_count; node++)
        for (int i = 0; i < trace->count; i++)
            extent_add(&scores, trace->scores[node][i]);
    chart.y = scale_around(&scores, false);
    chart_frame(file, &chart, "Their scores, step by step", "");
    for (int node = trace->watched_count - 1; node >= 0; node--)
        chart_line(file, &chart,
                   (Line){trace->count, trace->steps, trace->scores[node], series_colour(node)});
}

/* What is below rounding, 0 included, lies along the bottom. */
static void draw_distances(FILE *file, const Picture *picture)
{
    const Trace *trace = &picture->trace;
    Chart chart = chart_of_steps(trace, TOP + CHART_HEIGHT + 72);
    Extent extent = {};
    extent_add(&extent, 1);
    extent_add(&extent, 0.1);
    for (int i = 0; i < trace->count; i++) {
        extent_add(&extent, fmaxl(trace->bounds[i], DBL_EPSILON));
        if (trace->has_limit)
            extent_add(&extent, fmaxl(trace->distances[i], DBL_EPSILON));
    }
    chart.y = scale_around(&extent, true);
    chart_frame(file, &chart,
                trace->has_limit || picture->damped ? "Distance to the limit, in L1"
                                                    : "How far a step moves it, in L1",
                trace->cut_short ? "step (the rest change nothing but rounding)"
                : trace->sampled ? "step (the later ones are sampled)"
                                 : "step");
    double x = chart.box.x, y = HEIGHT - MARGIN + 4;
    chart_line(file, &chart, (Line){trace->count, trace->steps, trace->bounds, SILVER});
    chart_key(file, x, y, PAGE_WIDTH, SILVER,
              picture->damped ? "error bound" : "change in one more step");
    if (!trace->has_limit)
        return;
    chart_line(file, &chart, (Line){trace->count, trace->steps, trace->distances, INK});
    chart_key(file, x + 190, y, PAGE_WIDTH, INK, "distance");
}

static bool draw_walk(FILE *file, const void *what, Error *)
{
    const Picture *picture = what;
    const Bars *bars = &picture->bars;
    svg_begin(file, PAGE_WIDTH, HEIGHT, picture->heading);
    svg_text(file, MARGIN, TOP - 20, (Lettering){.bold = true}, "The best scores");
    double height = fmin(HEIGHT - TOP - 2 * MARGIN, bars->count * 1.8 * BAR_PITCH);
    chart_bars(file, (Box){MARGIN, TOP, CHART_LEFT - MARGIN - 70, height}, bars);
    draw_scores(file, &picture->trace);
    draw_distances(file, picture);
    svg_end(file);
    return true;
}

static bool draw_ranks(Run *run, const Walker *walker, const Rank *ranks, int count, Error *error)
{
    Cells labels = {.nodes = &run->matrix.nodes};
    Picture picture = {.damped = walker->job.damping < 1,
                       {every_node(labels.nodes), &labels, count, .colourful = true},
                       {ranks, smaller(count, COLOUR_COUNT)}};
    for (int i = 0; i < count; i++)
        picture.bars.places[i] = ranks[i].node, picture.bars.values[i] = ranks[i].score;
    FILE *heading = fmemopen(picture.heading, sizeof picture.heading - 1, "w");
    if (!heading)
        return out_of_memory(error);
    report_walk_heading(run, &walker->job, heading);
    fclose(heading);
    return trace_walk(run, walker, &picture.trace, error) &&
           output_write(run->request->plot, draw_walk, &picture, error);
}

bool plot_check_walk(const Run *run, const Walker *walker, Error *error)
{
    const char *path = run->request->plot;
    int64_t queries = larger(walker->restarts.count, walker->starts.count);
    if (path && queries > 1)
        return fail(error, MATPOW_USAGE, "--plot draws one walk, and this is a batch of %ld",
                    queries);
    return !path || output_check(path, error);
}

bool plot_walk(Run *run, const Walker *walker, Error *error)
{
    if (!run->request->plot)
        return true;
    int64_t n = run->matrix.rows;
    int count = smaller(run->top ? run->top : COLOUR_COUNT, smaller(n, MOST_BARS));
    Rank *ranks = rank_scores(run->scores.values, n, count, error);
    bool done = ranks && draw_ranks(run, walker, ranks, count, error);
    free(ranks);
    return done;
}
