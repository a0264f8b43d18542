/* The picture of a list of powers: a line for each entry, against K. */
#include <math.h>
#include <stdlib.h>

#include "cli/plot_subject.h"
#include "io/allocate.h"

enum { MOST_LINES = 100, MOST_POINTS = 20000, HEIGHT = 540, WIDEST_LEGEND = 280 };

typedef struct {
    const Subject *subject;
    int64_t entries; /* of each power */
    int powers, shown;
    int *order;  /* of the powers, by K */
    Rank *ranks; /* of the entries shown */
    Real *x, *y; /* room for one line */
} Lines;

static Real value_at(const Lines *lines, int64_t power, int64_t entry)
{
    return subject_value(lines->subject, power * lines->entries + entry);
}

static int compare_powers(const void *first, const void *second, void *exponents)
{
    uint64_t a = ((uint64_t *)exponents)[*(const int *)first];
    uint64_t b = ((uint64_t *)exponents)[*(const int *)second];
    return (a > b) - (a < b);
}

static void sort_powers(Lines *lines)
{
    const uint64_t *exponents = lines->subject->cells->axes[0].exponents;
    for (int i = 0; i < lines->powers; i++)
        lines->order[i] = i;
    qsort_r(lines->order, lines->powers, sizeof *lines->order, compare_powers, (void *)exponents);
    for (int i = 0; i < lines->powers; i++)
        lines->x[i] = (lines->subject->inverse ? -1.0L : 1) * exponents[lines->order[i]];
}

/* Each power has an equal say, however large its entries have grown. */
static void add_standings(const Lines *lines, int power, double *standings)
{
    const Subject *subject = lines->subject;
    Extent strengths = {};
    for (int64_t entry = 0; entry < lines->entries; entry++)
        extent_add(&strengths, subject_strength(subject, value_at(lines, power, entry)));
    Scale scale = scale_over(&strengths, false);
    for (int64_t entry = 0; entry < lines->entries; entry++)
        standings[entry] +=
            scale_share(&scale, subject_strength(subject, value_at(lines, power, entry)));
}

/* If each can have a colour, they stay in their own order. */
static bool choose_entries(Lines *lines, Error *error)
{
    double *standings = io_allocate(lines->entries, sizeof *standings, error);
    for (int i = 0; standings && lines->entries > COLOUR_COUNT && i < lines->powers; i++)
        add_standings(lines, i, standings);
    lines->shown = smaller(lines->entries,
                           larger(COLOUR_COUNT, smaller(MOST_LINES, MOST_POINTS / lines->powers)));
    lines->ranks =
        standings ? rank_scores(standings, lines->entries, lines->shown, error) : nullptr;
    free(standings);
    return lines->ranks;
}

/* Growth or decay calls for logarithms; a few small probabilities among large ones do not. */
static Scale scale_of_values(const Lines *lines, bool *broken)
{
    Extent all = {}, peaks = {};
    for (int power = 0; power < lines->powers; power++) {
        Real peak = 0;
        for (int i = 0; i < lines->shown; i++) {
            Real value = value_at(lines, power, lines->ranks[i].node);
            extent_add(&all, value);
            peak = isfinite(value) ? fmaxl(peak, fabsl(value)) : peak;
        }
        extent_add(&peaks, peak);
    }
    *broken = all.count < (int64_t)lines->powers * lines->shown;
    bool wide = extent_is_wide(&peaks);
    if (!wide && all.least < all.most / 2)
        extent_add(&all, 0);
    return scale_around(&all, wide);
}

static Scale scale_of_powers(const Lines *lines)
{
    Extent extent = {};
    for (int i = 0; i < lines->powers; i++)
        extent_add(&extent, lines->x[i]);
    Scale scale = scale_over(&extent, extent_is_wide(&extent));
    if (scale.kind == LINEAR && extent.least < extent.most)
        scale = (Scale){LINEAR, extent.least, extent.most}; /* K is exact, however large */
    scale.whole = true;
    return scale;
}

/* Such as "sun → rain". */
static void name_entry(const Lines *lines, int64_t entry, char name[LONGEST_LABEL])
{
    const Cells *cells = lines->subject->cells;
    char room[NUMBER_ROOM];
    int64_t stride = lines->entries, used = 0;
    for (int i = 1; i < cells->axis_count; i++) {
        Axis axis = cells->axes[i];
        stride /= axis.length;
        const char *joint = i == 1                                         ? ""
                            : axis.of_nodes && cells->axes[i - 1].of_nodes ? " → "
                                                                           : ", ";
        used +=
            snprintf(name + used, LONGEST_LABEL - used, "%s%s%s", joint, axis.of_nodes ? "" : "#",
                     cells_label(cells, axis, entry / stride % axis.length, room));
        used = smaller(used, LONGEST_LABEL - 1);
    }
}

static double legend_width(const Lines *lines)
{
    char name[LONGEST_LABEL] = "";
    double width = text_width("100 others");
    for (int i = 0; i < smaller(lines->shown, COLOUR_COUNT); i++) {
        name_entry(lines, lines->ranks[i].node, name);
        width = fmax(width, text_width(name));
    }
    return fmin(width + KEY_WIDTH + 1, WIDEST_LEGEND);
}

/* Two long names get a line each, or the middle that is cut would hold what tells entries apart. */
static double draw_key(FILE *file, Box box, int colour, char *name)
{
    char *arrow = text_width(name) + KEY_WIDTH > box.width ? strstr(name, " → ") : nullptr;
    if (arrow) {
        *arrow = '\0';
        svg_text(file, box.x + KEY_WIDTH, box.y + 14, (Lettering){.room = box.width - KEY_WIDTH},
                 arrow + 1);
    }
    chart_key(file, box.x, box.y, box.width, colour, name);
    return BAR_PITCH + (arrow ? 14 : 0);
}

static void draw_legend(FILE *file, const Lines *lines, Box box)
{
    char name[LONGEST_LABEL] = "";
    for (int i = 0; i < smaller(lines->shown, COLOUR_COUNT + 1); i++) {
        if (i < COLOUR_COUNT)
            name_entry(lines, lines->ranks[i].node, name);
        else
            snprintf(name, sizeof name, "%d other%s", lines->shown - i, plural(lines->shown - i));
        box.y += draw_key(file, box, series_colour(i), name);
    }
}

static void draw_page(FILE *file, const Lines *lines)
{
    bool broken;
    Chart chart = {.x = scale_of_powers(lines), scale_of_values(lines, &broken)};
    double legend = legend_width(lines), right = PAGE_WIDTH - MARGIN - legend;
    double left = MARGIN + fmax(ticks_width(&chart.y) + 8, ticks_width(&chart.x) / 2);
    chart.box = (Box){left, BELOW_HEADING, right - left - MARGIN, HEIGHT - BELOW_HEADING - 60};
    char count[96] = "each entry", remark[256];
    if (lines->shown < lines->entries)
        snprintf(count, sizeof count, "each of the %d %s of %s entries", lines->shown,
                 subject_strongest(lines->subject), with_commas(lines->entries).text);
    snprintf(remark, sizeof remark, "A line for %s%s%s", count,
             chart.y.kind == LINEAR ? "" : ", on a logarithmic scale",
             broken ? "; infinite values are left out" : "");
    subject_begin(lines->subject, file, (Box){0, 0, PAGE_WIDTH, HEIGHT}, remark);
    chart_frame(file, &chart, "", "K");
    for (int i = lines->shown - 1; i >= 0; i--) {
        for (int power = 0; power < lines->powers; power++)
            lines->y[power] = value_at(lines, lines->order[power], lines->ranks[i].node);
        chart_line(file, &chart, (Line){lines->powers, lines->x, lines->y, series_colour(i)});
    }
    draw_legend(file, lines, (Box){right, BELOW_HEADING + 6, legend});
    svg_end(file);
}

bool draw_lines(FILE *file, const void *what, Error *error)
{
    const Subject *subject = what;
    int powers = subject->cells->axes[0].length;
    Lines lines = {subject,
                   cells_count(subject->cells) / powers,
                   powers,
                   .order = io_allocate(powers, sizeof(int), error),
                   .x = io_allocate(powers, sizeof(Real), error),
                   .y = io_allocate(powers, sizeof(Real), error)};
    bool ready = lines.order && lines.x && lines.y && choose_entries(&lines, error);
    if (ready) {
        sort_powers(&lines);
        draw_page(file, &lines);
    }
    free(lines.order);
    free(lines.ranks);
    free(lines.x);
    free(lines.y);
    return ready;
}
