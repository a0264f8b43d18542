/* --plot: the pictures are well-formed, and their marks follow the numbers. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "support/check.h"
#include "support/command.h"
#include "support/reading.h"

#define BANNER "%%MatrixMarket matrix coordinate real general\n"

enum { MOST_POINTS = 300 };

typedef struct {
    int count;
    double x[MOST_POINTS], y[MOST_POINTS];
} Points;

/* Returns the picture, for free(). $T/in holds the input. */
static char *draw(const char *input, const char *arguments)
{
    need_program("xmllint");
    scratch_text("in", input);
    const Printed *printed =
        shell("$M %s --device cpu --plot $T/plot.svg > $T/report && xmllint --noout $T/plot.svg",
              arguments);
    CHECK_THAT(printed->status == 0, "%s: %s", arguments, printed->err);
    FILE *file = fopen(scratch_path("plot.svg"), "r");
    char *picture = nullptr;
    size_t room = 0;
    CHECK(file && getdelim(&picture, &room, '\0', file) > 0 && strlen(picture) < 1000000);
    CHECK_THAT(!strstr(picture, "nan"), "%s has a NaN", arguments);
    fclose(file);
    return picture;
}

/* What follows the mark, the nth time that it comes, from 0. */
static const char *after(const char *text, const char *mark, int nth)
{
    for (; nth >= 0; nth--) {
        CHECK_THAT((text = strstr(text, mark)), "too few of %s", mark);
        text += strlen(mark);
    }
    return text;
}

static double bar_size(const char *picture, int nth, const char *attribute)
{
    return strtod(after(after(picture, "class=\"bar\"", nth), attribute, 0), nullptr);
}

static Points line_of(const char *picture, int nth)
{
    Points points = {};
    char *at = (char *)after(after(picture, "class=\"line\"", nth), " d=\"", 0);
    for (; *at != '"'; points.count++) {
        CHECK(points.count < MOST_POINTS);
        points.x[points.count] = strtod(at + 1, &at);
        points.y[points.count] = strtod(at, &at);
    }
    return points;
}

/* Where the last label of this text is. Beside a y axis, that is 4.2 pixels below its tick. */
static double height_of_tick(const char *picture, const char *label)
{
    char mark[64];
    snprintf(mark, sizeof mark, "\"end\" fill=\"#66727f\">%s<", label);
    const char *at = after(picture, mark, 0);
    while (strstr(at, mark))
        at = after(at, mark, 0);
    return strtod(after(memrchr(picture, '\n', at - picture), " y=\"", 0), nullptr) - 4.2;
}

/* Reads a value off the axis, as a person would: from two of its ticks. */
static double read_off(const char *picture, double y, const char *first, const char *second,
                       double (*stretch)(double))
{
    double y0 = height_of_tick(picture, first), y1 = height_of_tick(picture, second);
    double v0 = stretch(strtod(first, nullptr)), v1 = stretch(strtod(second, nullptr));
    return v0 + (v1 - v0) * (y - y0) / (y1 - y0);
}

static double as_it_is(double value)
{
    return value;
}

/* The colour of a heat map's mark, or -1 if there is none there. */
static long colour_at(const char *picture, int row, int column)
{
    for (char *at = (char *)picture; (at = strstr(at, "class=\"cells\""));) {
        long colour = strtol(after(at, "#", 0), nullptr, 16);
        for (at = (char *)after(at, " d=\"", 0); *at != '"';) {
            long x = strtol(at + 1, &at, 10), y = strtol(at, &at, 10);
            long run = strtol(at + 1, &at, 10);
            if (y == row && x <= column && column < x + run)
                return colour;
        }
    }
    return -1;
}

static long lightness(long colour)
{
    CHECK(colour >= 0);
    return 2 * (colour >> 16) + 7 * (colour >> 8 & 0xff) + (colour & 0xff);
}

/* From the first state, this chain is at 0.8 + 0.2 / 2^k after k steps. */
static const char chain[] = ".9 .1\n.4 .6\n";

TEST(a_walk_has_its_scores_their_course_and_its_distance)
{
    char *picture = draw(chain, "$T/in 20 --from 1");
    CHECK(fabs(bar_size(picture, 0, "width=\"") / bar_size(picture, 1, "width=\"") - 4) < 0.01);
    Points best = line_of(picture, 1), change = line_of(picture, 2), distance = line_of(picture, 3);
    CHECK(best.count == 21 && change.count == 21 && distance.count == 21);
    for (int k = 0; k <= 20; k++) {
        double left = ldexp(0.2, -k);
        CHECK(fabs(read_off(picture, best.y[k], "0.2", "0.8", as_it_is) - (0.8 + left)) < 0.002);
        CHECK(fabs(read_off(picture, change.y[k], "0.01", "1", log10) - log10(left)) < 0.03);
        CHECK(fabs(read_off(picture, distance.y[k], "0.01", "1", log10) - log10(2 * left)) < 0.03);
        CHECK(fabs((best.x[k] - best.x[0]) / (best.x[20] - best.x[0]) - k / 20.0) < 0.001);
    }
    free(picture);
}

TEST(the_error_bound_is_above_the_distance_and_the_report_is_unchanged)
{
    char *picture = draw("", "walk graph.mtx --restart 7 --top 3 -q");
    Points bound = line_of(picture, 3), distance = line_of(picture, 4);
    CHECK(bound.count > 20 && bound.count == distance.count);
    for (int k = 0; k < bound.count; k++)
        CHECK(bound.y[k] < distance.y[k] && (k == 0 || distance.y[k] > distance.y[k - 1]));
    expect_success("$M walk graph.mtx --restart 7 --top 3 -q --device cpu | cmp - $T/report");
    free(picture);
}

TEST(a_gpu_draws_the_same_course_and_changes_are_drawn_again)
{
    need_gpu();
    char *picture = draw(chain, "$T/in 9 --from 1");
    expect_success(
        "$M $T/in 9 --from 1 --device cuda --plot $T/gpu.svg && cmp $T/gpu.svg $T/plot.svg");
    expect_mention(
        "echo 1 newcomer 9 | $M walk $T/in --format table --follow --device cpu --plot $T/plot.svg "
        "> $T/report && cat $T/plot.svg",
        ">newcomer<");
    free(picture);
}

TEST(a_huge_walk_is_sampled_or_cut_short)
{
    char *picture = draw("", "graph.mtx 1e18");
    CHECK(strstr(picture, "nothing but rounding") && line_of(picture, 0).count < 257);
    free(picture);
    picture = draw("0.999999999999 0.000000000001\n0 1\n", "$T/in 1e12 --from 1");
    Points absorbed = line_of(picture, 1);
    double last = read_off(picture, absorbed.y[absorbed.count - 1], "0.2", "0.8", as_it_is);
    CHECK(strstr(picture, "sampled") && fabs(last - (1 - exp(-1))) < 0.002);
    free(picture);
    picture = draw("a b\nb a\n", "walk $T/in 9 --damping 1 --from a");
    CHECK(strstr(picture, "How far a step moves it") && !strstr(picture, "Distance"));
    free(picture);
}

TEST(a_list_of_powers_has_a_line_a_state_in_the_order_of_k)
{
    char *picture = draw(chain, "power $T/in 4,0..3 --from 1");
    Points second = line_of(picture, 0), first = line_of(picture, 1);
    CHECK(first.count == 5 && second.count == 5);
    for (int k = 0; k < 5; k++) {
        double left = ldexp(0.2, -k);
        CHECK(fabs(read_off(picture, first.y[k], "0.2", "0.8", as_it_is) - (0.8 + left)) < 0.001);
        CHECK(fabs(read_off(picture, second.y[k], "0.2", "0.8", as_it_is) - (0.2 - left)) < 0.001);
        CHECK(k == 0 || first.x[k] > first.x[k - 1]);
    }
    free(picture);
}

TEST(growth_is_a_straight_line_even_past_the_largest_double)
{
    char *picture = draw("10\n", "power $T/in 100,200,300,400,500");
    Points line = line_of(picture, 0);
    CHECK(line.count == 5 && strstr(picture, "logarithmic") && strstr(picture, ">1e500<"));
    for (int i = 0; i < 5; i++)
        CHECK(fabs(read_off(picture, line.y[i], "1e100", "1e300", log10) - 100 * (i + 1)) < 1);
    free(picture);
}

TEST(neighbouring_powers_stay_apart_at_any_size)
{
    char *picture = draw("-1\n", "power $T/in 1e18..1e18+2 --dtype f64");
    Points line = line_of(picture, 0);
    CHECK(line.x[1] > line.x[0] + 100 && line.y[1] > line.y[0] + 100 && line.y[2] == line.y[0]);
    CHECK(strstr(picture, ">1000000000000000001<"));
    free(picture);
}

TEST(bars_start_from_zero_and_a_long_vector_shows_its_largest)
{
    char *picture = draw("3.0 0\n0 -1\n", "power $T/in 1 --diag");
    double width = bar_size(picture, 1, "width=\"");
    CHECK(fabs(bar_size(picture, 0, "width=\"") / width - 3) < 0.01);
    CHECK(fabs(bar_size(picture, 1, " x=\"") + width - bar_size(picture, 0, " x=\"")) < 0.2);
    free(picture);
    picture = draw(BANNER "99 99 3\n7 7 2\n98 98 -8\n50 50 4\n", "power $T/in 1 --diag");
    CHECK(strstr(picture, "The 30 largest of 99") &&
          after(picture, ">98<", 0) < strstr(picture, ">50<"));
    CHECK(fabs(bar_size(picture, 0, "width=\"") / bar_size(picture, 2, "width=\"") - 4) < 0.01);
    free(picture);
}

TEST(a_heat_map_darkens_with_size_and_tells_signs_apart)
{
    static const char *const inputs[] = {"1 2\n3.5 0\n", "1e-300 1e-100\n1e300 0\n"};
    for (int i = 0; i < LENGTH(inputs); i++) {
        char *picture = draw(inputs[i], "power $T/in 1");
        CHECK(lightness(colour_at(picture, 0, 0)) > lightness(colour_at(picture, 0, 1)));
        CHECK(lightness(colour_at(picture, 0, 1)) > lightness(colour_at(picture, 1, 0)));
        CHECK(colour_at(picture, 1, 1) < 0 && !strstr(picture, "logarithmic") == !i);
        free(picture);
    }
    char *picture = draw("1.7e308 -1.7e308\n0 0\n", "power $T/in 1");
    long positive = colour_at(picture, 0, 0), negative = colour_at(picture, 0, 1);
    CHECK((positive & 0xff) > positive >> 16 && (negative & 0xff) < negative >> 16);
    free(picture);
}

TEST(no_path_is_blank_and_a_path_of_length_zero_is_not)
{
    char *picture = draw(BANNER "3 3 2\n1 2 4\n2 3 5\n", "closure $T/in --semiring min-plus");
    CHECK(colour_at(picture, 1, 0) < 0 && strstr(picture, ">inf<") && strstr(picture, ">9<"));
    CHECK(lightness(colour_at(picture, 0, 0)) > lightness(colour_at(picture, 0, 2)));
    free(picture);
}

TEST(a_huge_sparse_result_is_drawn_in_blocks)
{
    char *picture = draw(BANNER "200000 200000 2\n1500 2 3\n2 199999 2\n", "power $T/in 2");
    CHECK(strstr(picture, "a block of 1000 x 1000") && strstr(picture, "d=\"M199 1h1\""));
    CHECK(!strstr(after(picture, "class=\"cells\"", 0), "class=\"cells\""));
    free(picture);
}

TEST(odd_results_are_still_well_formed_and_small)
{
    static const char *const cases[][2] = {
        {"0\n", "power $T/in 1"},
        {"0 0\n0 0\n", "power $T/in 1..3"},
        {"0 0\n0 0\n", "power $T/in 5..5"},
        {"4e-324\n", "power $T/in 0,1"},
        {"a a\n", "walk $T/in 0 --top 0"},
        {"a b\nb c\n", "walk $T/in --damping 0 --dtype f32"},
        {"a b\nb c\n", "power $T/in 3..5 --semiring min-plus"},
        {"", "power graph.mtx 1e9 --mod 1e9+7"},
        {"", "power examples/six.mtx 1..4096 --mod 101"},
    };
    for (int i = 0; i < LENGTH(cases); i++)
        free(draw(cases[i][0], cases[i][1]));
}

TEST(labels_stay_text)
{
    static const char *const commands[] = {"walk $T/in", "power $T/in 1", "power $T/in 1..2 --diag",
                                           "power $T/in 1 --diag"};
    for (int i = 0; i < LENGTH(commands); i++) {
        free(draw("from,to\n</text><a>&lt,]]>\x01\xff\xef\xbf\xbf\xc3\xa9\n", commands[i]));
        const char *texts = expect_success(
            "xmllint --xpath 'count(//*[. = \"</text><a>&lt\"]) > 0 and "
            "count(//*[. = \"]]>\xef\xbf\xbd\xef\xbf\xbd\xef\xbf\xbd\xc3\xa9\"]) > 0' $T/plot.svg");
        CHECK_THAT(strstr(texts, "true"), "%s", commands[i]);
    }
}

TEST(a_long_label_loses_its_middle)
{
    char input[2100];
    snprintf(input, sizeof input, "from,to\nfirst%02000dlast,b\n", 0);
    char *picture = draw(input, "walk $T/in");
    CHECK(after(picture, "0last<", 0) - after(picture, ">first0", 0) < 40);
    free(picture);
}

TEST(what_cannot_be_drawn_is_refused_and_leaves_no_file)
{
    const double stack[8] = {1};
    scratch_npy("stack.npy", "{'descr': '<f8', 'fortran_order': False, 'shape': (2, 2, 2)}", stack,
                sizeof stack);
    scratch_text("queries", "1 0 0 0 0 0\n0 1 0 0 0 0\n");
    expect_error("$M graph.mtx 5 --plot $T/plot.png", 2, "SVG");
    expect_error("$M power $T/stack.npy 2 -o $T/out.npy --plot $T/plot.svg", 2, "a stack of 2");
    expect_error("$M walk examples/six.mtx --restart $T/queries --plot $T/plot.svg", 2, "a batch");
    expect_error("$M graph.mtx 5 -o $T/out.npy --plot $T/absent/plot.svg", 1, "No such file");
    expect_error("$M power graph.mtx 9 --dtype f64 --device cpu --memory 300K -o $T/out.npy "
                 "--plot $T/plot.svg",
                 6, "--plot");
    expect_error("echo 10 | $M power - 5000 --device cpu --plot $T/plot.svg", 2, "cannot draw");
    expect_error("ulimit -f 4; $M power graph.mtx 1 --device cpu --plot $T/plot.svg", 1, "large");
    expect_output("ls -A $T", "queries\nstack.npy\n");
}
