/* The picture of a matrix: a heat map. A large one is drawn in blocks, so the file stays small. */
#include <math.h>
#include <stdlib.h>

#include "cli/plot_subject.h"
#include "io/allocate.h"

enum { SIDE = 600, MOST_BLOCKS = 200, WIDEST_LABELS = 190, FIGURE_WIDTH = 60, LEGEND = 130 };

/* The shades of the ramp, and then those of what is not on it. */
enum { LEVELS = 65, ABSENT = LEVELS, ABOVE_ALL, BELOW_ALL, SHADES };

typedef struct {
    Axis axis;
    int64_t span; /* the rows or columns in a block */
    int blocks, pitch;
    double labels; /* the width of the widest */
} Side;

typedef struct {
    const Subject *subject;
    Side rows, columns;
    Real *values; /* [row][column]: the strongest of each block */
    uint8_t *shades;
    bool used[SHADES], diverging;
    Scale scale;
    Box box;
} Map;

/* ---- From entries to shades ---- */

static int label_interval(const Side *side)
{
    return side->pitch >= 14 ? 1 : (int)divide_up(40, side->pitch);
}

static Side side_of(const Cells *cells, Axis axis, int widest_pitch)
{
    char room[NUMBER_ROOM];
    Side side = {axis, divide_up(axis.length, MOST_BLOCKS)};
    side.blocks = (int)divide_up(axis.length, side.span);
    side.pitch = (int)smaller(SIDE / side.blocks, widest_pitch);
    for (int i = 0; i < side.blocks; i += label_interval(&side))
        side.labels = fmax(side.labels, text_width(cells_label(cells, axis, i * side.span, room)));
    side.labels = fmin(side.labels, WIDEST_LABELS);
    return side;
}

static void offer_entry(Map *map, int64_t row, int64_t column, Real value)
{
    Real *block =
        &map->values[row / map->rows.span * map->columns.blocks + column / map->columns.span];
    if (subject_strength(map->subject, value) > subject_strength(map->subject, *block))
        *block = value;
}

static void gather_blocks(Map *map)
{
    const Subject *subject = map->subject;
    const matpow_entries *entries = subject->cells->entries;
    int64_t height = map->rows.axis.length, width = map->columns.axis.length;
    for (int i = 0; i < map->rows.blocks * map->columns.blocks; i++)
        map->values[i] = subject->absent;
    for (int64_t i = 0; entries && i < entries->count; i++)
        offer_entry(map, entries->from[i], entries->to[i], subject_value(subject, i));
    for (int64_t row = 0; !entries && row < height; row++)
        for (int64_t column = 0; column < width; column++)
            offer_entry(map, row, column, subject_value(subject, row * width + column));
}

/* With both signs, 0 is in the middle of the ramp. */
static void choose_scale(Map *map)
{
    Extent extent = {};
    for (int i = 0; i < map->rows.blocks * map->columns.blocks; i++)
        if (map->values[i] != map->subject->absent)
            extent_add(&extent, map->values[i]);
    bool wide = extent_is_wide(&extent);
    map->diverging = extent.least < 0 && (extent.most > 0 || map->subject->absent == 0);
    if (map->diverging) {
        extent.most = fmaxl(extent.most, -extent.least);
        extent.least = -extent.most;
    } else if (!wide && map->subject->absent == 0) {
        extent_add(&extent, 0);
    }
    map->scale = scale_over(&extent, wide);
    map->scale.whole = map->subject->cells->type == MATPOW_I64 || map->subject->cells->boolean;
}

static void choose_shades(Map *map)
{
    for (int i = 0; i < map->rows.blocks * map->columns.blocks; i++) {
        Real value = map->values[i];
        map->shades[i] = value == map->subject->absent ? ABSENT
                         : isinf(value) ? (value > 0 ? ABOVE_ALL : BELOW_ALL)
                                        : lround(scale_share(&map->scale, value) * (LEVELS - 1));
        map->used[map->shades[i]] = true;
    }
}

static int colour_of(const Map *map, int shade)
{
    enum { STOPS = 5, BETWEEN = (LEVELS - 1) / (STOPS - 1) };
    static const int rising[STOPS] = {0xf3eeb4, 0x9bd4a8, 0x3aa3b8, 0x2562a8, 0x141f5c};
    static const int diverging[STOPS] = {0x8f2414, 0xea8f5e, 0xe9e7e2, 0x62a5d4, 0x143d80};
    static const int others[] = {PAPER, 0xd81b8c, 0x3b3b3b};
    if (shade >= LEVELS)
        return others[shade - LEVELS];
    const int *stop = (map->diverging ? diverging : rising) + smaller(shade / BETWEEN, STOPS - 2);
    int part = shade == LEVELS - 1 ? BETWEEN : shade % BETWEEN, colour = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        int from = stop[0] >> shift & 0xff, to = stop[1] >> shift & 0xff;
        colour |= (from + (to - from) * part / BETWEEN) << shift;
    }
    return colour;
}

/* ---- Drawing ---- */

/* All the blocks of one shade are one path, with a stroke for each run of them in a row. */
static void draw_shade(FILE *file, const Map *map, int shade)
{
    int width = map->columns.blocks;
    fprintf(file, "<path class=\"cells\" stroke=\"#%06x\" d=\"", colour_of(map, shade));
    for (int row = 0; row < map->rows.blocks; row++)
        for (int start = 0, end; start < width; start = end + 1) {
            for (end = start; end < width && map->shades[row * width + end] == shade;)
                end++;
            if (end > start)
                fprintf(file, "M%d %dh%d", start, row, end - start);
        }
    fputs("\"/>\n", file);
}

static void draw_blocks(FILE *file, const Map *map)
{
    Box box = map->box;
    svg_box(file, "border", (Box){box.x - 1, box.y - 1, box.width + 2, box.height + 2}, PALE);
    svg_box(file, "absent", box, PAPER);
    fprintf(file,
            "<g transform=\"translate(%.0f %.1f) scale(%d %d)\" shape-rendering=\"crispEdges\">\n",
            box.x, box.y + map->rows.pitch / 2.0, map->columns.pitch, map->rows.pitch);
    for (int shade = 0; shade < SHADES; shade++)
        if (map->used[shade] && shade != ABSENT)
            draw_shade(file, map, shade);
    fputs("</g>\n", file);
}

static void draw_figures(FILE *file, const Map *map)
{
    int width = map->columns.blocks;
    if (map->columns.pitch < FIGURE_WIDTH || map->rows.pitch < LINE_HEIGHT)
        return;
    for (int i = 0; i < map->rows.blocks * width; i++) {
        int row = i / width, column = i % width, green = colour_of(map, map->shades[i]) >> 8 & 0xff;
        svg_text(file, map->box.x + (column + 0.5) * map->columns.pitch,
                 map->box.y + (row + 0.5) * map->rows.pitch,
                 (Lettering){CENTRED, green < 0x90 ? PAPER : INK},
                 as_rounded(map->values[i], 3).text);
    }
}

static bool slants_labels(const Map *map)
{
    return map->columns.labels + 4 > map->columns.pitch * label_interval(&map->columns);
}

static void draw_labels(FILE *file, const Map *map)
{
    char room[NUMBER_ROOM];
    const Cells *cells = map->subject->cells;
    const Side *rows = &map->rows, *columns = &map->columns;
    Lettering beside = {FROM_RIGHT, .room = rows->labels}, above = {CENTRED};
    if (slants_labels(map))
        above = (Lettering){FROM_LEFT, .room = columns->labels, .angle = -60};
    for (int i = 0; i < rows->blocks; i += label_interval(rows))
        svg_text(file, map->box.x - 8, map->box.y + (i + 0.5) * rows->pitch, beside,
                 cells_label(cells, rows->axis, i * rows->span, room));
    for (int i = 0; i < columns->blocks; i += label_interval(columns))
        svg_text(file, map->box.x + (i + 0.5) * columns->pitch, map->box.y - 11, above,
                 cells_label(cells, columns->axis, i * columns->span, room));
}

enum { RAMP_STEP = 3, RAMP_HEIGHT = LEVELS * RAMP_STEP };

static void draw_legend(FILE *file, const Map *map)
{
    double x = map->box.x + map->box.width + MARGIN, bottom = map->box.y + RAMP_HEIGHT;
    for (int level = 0; level < LEVELS; level++)
        svg_box(file, "ramp", (Box){x, map->box.y, 14, RAMP_HEIGHT - level * RAMP_STEP},
                colour_of(map, level));
    Ticks ticks = scale_ticks(&map->scale);
    for (int i = 0; i < ticks.count; i++) {
        double y = bottom - RAMP_HEIGHT * scale_share(&map->scale, ticks.values[i]);
        svg_rule(file, x + 14, y, x + 18, y, MUTED);
        svg_text(file, x + 22, y, (Lettering){.colour = MUTED}, ticks.labels[i].text);
    }
    const Real meanings[] = {map->subject->absent, INFINITY, -INFINITY};
    for (int shade = ABSENT; shade < SHADES; shade++) {
        if (!map->used[shade])
            continue;
        Real meaning = meanings[shade - ABSENT];
        bottom += BAR_PITCH;
        svg_box(file, "border", (Box){x - 1, bottom - 6, 12, 12}, PALE);
        chart_key(file, x, bottom, LEGEND, colour_of(map, shade),
                  meaning == 0 ? "exactly 0" : as_rounded(meaning, 3).text);
    }
}

static void draw_page(FILE *file, Map *map)
{
    const Side *rows = &map->rows, *columns = &map->columns;
    double headroom = slants_labels(map) ? 0.87 * columns->labels : 0;
    Box box = map->box = (Box){ceil(MARGIN + rows->labels + 8), ceil(BELOW_HEADING + 8 + headroom),
                               columns->blocks * columns->pitch, rows->blocks * rows->pitch};
    char blocks[128] = "", remark[320];
    if (rows->span * columns->span > 1)
        snprintf(blocks, sizeof blocks, "; each mark is the %s of a block of %ld x %ld",
                 subject_strongest(map->subject), rows->span, columns->span);
    snprintf(remark, sizeof remark, "%s x %s%s%s", with_commas(rows->axis.length).text,
             with_commas(columns->axis.length).text,
             map->scale.kind == LINEAR ? "" : ", on a logarithmic scale", blocks);
    Box page = {.width = fmax(box.x + box.width + LEGEND, PAGE_WIDTH),
                box.y + fmax(box.height, RAMP_HEIGHT + 3 * BAR_PITCH) + MARGIN};
    subject_begin(map->subject, file, page, remark);
    draw_blocks(file, map);
    draw_figures(file, map);
    draw_labels(file, map);
    draw_legend(file, map);
    svg_end(file);
}

bool draw_heat_map(FILE *file, const void *what, Error *error)
{
    const Subject *subject = what;
    const Cells *cells = subject->cells;
    Map map = {subject, side_of(cells, cells_rows(cells), 80),
               side_of(cells, cells_columns(cells), 120)};
    int blocks = map.rows.blocks * map.columns.blocks;
    map.values = io_allocate(blocks, sizeof *map.values, error);
    map.shades = io_allocate(blocks, sizeof *map.shades, error);
    bool ready = map.values && map.shades;
    if (ready) {
        gather_blocks(&map);
        choose_scale(&map);
        choose_shades(&map);
        draw_page(file, &map);
    }
    free(map.values);
    free(map.shades);
    return ready;
}
