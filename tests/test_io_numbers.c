/* Numbers to and from text, against the C library. */
#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "io/number.h"
#include "support/check.h"

static uint64_t bits_of(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static double random_double(uint64_t *seed)
{
    uint64_t bits = random_bits(seed);
    double value;
    memcpy(&value, &bits, sizeof value);
    return isfinite(value) && bits % 3 ? value : random_unit(seed);
}

static void expect_value(const char *text, double value)
{
    Number number;
    CHECK_THAT(number_parse(span_of(text), &number), "%s was refused", text);
    CHECK_THAT(bits_of(number.value) == bits_of(value), "%s gave %a, not %a", text, number.value,
               value);
}

static void expect_round_trip(double value)
{
    char text[NUMBER_ROOM];
    *print_double(text, value) = '\0';
    CHECK_THAT(bits_of(strtod(text, nullptr)) == bits_of(value), "%a was printed as %s", value,
               text);
    expect_value(text, value);
}

TEST(parsing_rounds_as_strtod_does)
{
    static const char *const hard[] = {"9007199254740993",
                                       "9007199254740993.0000000000000000001",
                                       "2.2250738585072011e-308",
                                       "2.4703282292062327e-324",
                                       "2.4703282292062328e-324",
                                       "1.7976931348623158e308",
                                       "1e23",
                                       "-0",
                                       "18446744073709551616",
                                       "1e-99999999999999999999",
                                       "0.000000000000000000000000000012345",
                                       "+5.",
                                       "-.27"};
    for (int i = 0; i < LENGTH(hard); i++)
        expect_value(hard[i], strtod(hard[i], nullptr));
    uint64_t seed = 1;
    for (int i = 0; i < 200000; i++) {
        char text[64];
        double value = random_double(&seed) / 2;
        long double halfway = ((long double)value + nextafter(value, 0)) / 2;
        snprintf(text, sizeof text, "%.*Le", i % 24, halfway);
        expect_value(text, strtod(text, nullptr));
    }
}

TEST(people_write_commas_percentages_and_fractions)
{
    expect_value("0,7", 0.7);
    expect_value("7%", 0.07);
    expect_value("12,3 %", 0.123);
    expect_value("12,3\u00a0%", 0.123);
    expect_value("-1/3", -1.0 / 3);
    static const char *const others[] = {"",    "-",     ".",    "1e",    "1e400",
                                         "nan", "inf",   "0x10", "1/0",   "1/",
                                         "1,",  "1.5/2", "1 2",  "1,2.5", "1%%"};
    for (int i = 0; i < LENGTH(others); i++)
        CHECK_THAT(!is_number(span_of(others[i])), "'%s' was taken as a number", others[i]);
}

TEST(printed_doubles_read_back_to_the_same_bits)
{
    for (int exponent = -1074; exponent < 1024; exponent++) {
        double power = ldexp(1, exponent);
        expect_round_trip(power);
        expect_round_trip(nextafter(power, 0));
        expect_round_trip(-nextafter(power, INFINITY));
    }
    for (int exponent = -323; exponent <= 308; exponent++)
        expect_round_trip(pow(10, exponent));
    expect_round_trip(DBL_MAX);
    uint64_t seed = 2;
    for (int i = 0; i < 300000; i++) {
        expect_round_trip(random_double(&seed));
        expect_round_trip(ldexp(random_unit(&seed), i % 100 - 40));
    }
}

TEST(printed_floats_read_back_to_the_same_bits)
{
    for (uint32_t bits = 1; bits < 0x7f800000; bits += 10007) {
        char text[NUMBER_ROOM];
        float value;
        memcpy(&value, &bits, sizeof value);
        *print_float(text, value) = '\0';
        CHECK_THAT(strtof(text, nullptr) == value && (float)strtod(text, nullptr) == value, "%s",
                   text);
    }
}

TEST(short_numbers_stay_short)
{
    static const char *const texts[] = {"0.1",   "-0.0",  "1.0",      "1200.5",   "0.0001",
                                        "1e-05", "1e+16", "1.5e+300", "100000.0", "5e-324"};
    char text[NUMBER_ROOM];
    for (int i = 0; i < LENGTH(texts); i++) {
        *print_double(text, strtod(texts[i], nullptr)) = '\0';
        CHECK_THAT(strcmp(text, texts[i]) == 0, "%s was printed as %s", texts[i], text);
    }
    *print_float(text, 7.038531e-26F) = '\0'; /* whose shortest spelling fails through a double */
    CHECK((float)strtod(text, nullptr) == 7.038531e-26F);
    *print_float(text, 0.1F) = '\0';
    CHECK(strcmp(text, "0.1") == 0);
}

TEST(integers_print_as_printf_does)
{
    uint64_t seed = 3;
    for (int i = 0; i < 100000; i++) {
        char ours[NUMBER_ROOM], theirs[NUMBER_ROOM];
        int64_t value = i ? (int64_t)random_bits(&seed) >> i % 64 : INT64_MIN;
        *print_integer(ours, value) = '\0';
        snprintf(theirs, sizeof theirs, "%ld", value);
        CHECK_THAT(strcmp(ours, theirs) == 0, "%s was printed as %s", theirs, ours);
    }
}

TEST(the_locale_changes_nothing)
{
    if (!setlocale(LC_ALL, "de_DE.UTF-8"))
        check_skip("the locale de_DE.UTF-8 is not installed");
    expect_value("0.1000000000000000055511151231257827", 0.1);
    char text[NUMBER_ROOM];
    *print_double(text, 1234.5) = '\0';
    CHECK(strcmp(text, "1234.5") == 0);
}
