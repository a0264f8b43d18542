/* power on exact integers, residues and complex numbers, and with K < 0. */
#include <stdio.h>

#include "support/check.h"
#include "support/command.h"
#include "support/reading.h"

#define CPU " --device cpu"
#define FIBONACCI_300 "222232244629420445529739893461909967206666939096499764990979600"

TEST(integers_never_wrap)
{
    scratch_text("in", "3 1\n1 2\n");
    expect_mention("$M power $T/in 50 --compare" CPU, "\n  6069246254563331604003906250  ");
    expect_mention("$M power $T/in 50 --from 1 --to 1 --json" CPU,
                   "\"value\": 6069246254563331604003906250,");
    expect_mention("$M power $T/in 50 --dtype f64" CPU, "6.0692462545633");
    expect_output("echo -2 | $M power - 63..65 -q" CPU,
                  "-9223372036854775808\n\n18446744073709551616\n\n-36893488147419103232\n");
    expect_output("echo 2 | $M power - 64 --sum -q" CPU, "36893488147419103231\n");
}

TEST(every_digit_is_written_to_text)
{
    scratch_text("in", "1 1\n1 0\n");
    expect_mention("$M power $T/in 300 -q -o $T/out.csv" CPU " && cat $T/out.csv",
                   "," FIBONACCI_300 "\n" FIBONACCI_300 ",");
    expect_mention("$M power $T/in 300 -q -o $T/out.mtx" CPU " && cat $T/out.mtx",
                   "\n2 1 " FIBONACCI_300 "\n");
    expect_mention("echo 1 0 | $M power $T/in 299 --times - -q" CPU, FIBONACCI_300 "\n");
    expect_mention("$M power $T/in 300 --from 2 --to 1" CPU, "  " FIBONACCI_300 "\n");
    expect_output("echo 10 | $M power - 300000 -q" CPU " | awk '/^10*$/ { print length }'",
                  "300001\n");
}

TEST(only_very_long_integers_are_abbreviated_on_screen)
{
    expect_output("echo 10 | $M power - 999" CPU " | awk '$NF ~ /^10*$/ { print length($NF) }'",
                  "1000\n");
    expect_mention("echo 10 | $M power - 1000" CPU, "0000...0000");
    expect_mention("echo 10 | $M power - 1000" CPU,
                   "(1,001 digits)\n\nLong integers are abbreviated");
}

TEST(npy_takes_what_fits_in_int64_and_refuses_the_rest)
{
    scratch_text("in", "2 0\n0 -1\n");
    expect_output("$M power $T/in 62 -q -o $T/a.npy" CPU " && $M power $T/a.npy 1 -q" CPU,
                  "4611686018427387904\t0\n0\t1\n");
    expect_error("$M power $T/in 63 -o $T/no.npy" CPU, 5, "--dtype f64 rounds, and --mod");
    expect_error("$M power $T/in 63 --from 1,2 --to 1,2 -o $T/no.npy" CPU, 5, "--dtype f64");
    expect_output("$M power $T/in 99 --from 2 --to 2 -q -o $T/a.npy" CPU
                  " && $M power $T/a.npy 1 -q" CPU " && ls $T",
                  "-1\na.npy\nin\n");
    const Printed *printed = shell("$M power $T/in 1e18" CPU);
    CHECK_THAT(printed->status >= 5 && strstr(printed->err, "--mod"), "%s", printed->err);
}

TEST(long_input_keeps_its_digits_or_is_refused)
{
    expect_output("echo 9007199254740993 | $M power - 2 -q" CPU,
                  "81129638414606699710187514626049\n");
    expect_mention(
        "printf 'a a 9223372036854775807\\na a 9223372036854775807' | $M power - 1 -q" CPU,
        "a\t18446744073709551614\n");
    expect_error("echo 9223372036854775808 | $M power - 1" CPU, 3, "--dtype f64");
    expect_output("echo 9223372036854775808 | $M power - 1 -q --dtype f64" CPU,
                  "9.223372036854776e+18\n");
    expect_output("echo -" FIBONACCI_300 " | $M power - 1 -q --mod 1000000" CPU, "20400\n");
    expect_output("printf '1%0400d' 7 | $M power - 1 -q --mod 1000" CPU, "7\n");
    expect_error("printf '1%0400d' 7 | $M power - 1" CPU, 3, "expected a finite number");
    scratch_text("in", "1 0\n1 1\n");
    expect_output("echo 9007199254740993 2 | $M power $T/in 1 --from - -q" CPU,
                  "9007199254740995\n2\n");
}

TEST(published_files_of_long_integers)
{
    need_data("format");
    expect_output("$M power $D/format/valid/lagraph_matrix_int64.mtx 2 --from 4 --to 2 -q" CPU,
                  "-85070591730234615782833303526249070600\n");
    expect_error("$M power $D/format/lenient/lagraph_matrix_uint64.mtx 1" CPU, 3,
                 "(1, 2) does not fit");
    expect_output("$M power $D/format/lenient/lagraph_matrix_uint64.mtx 1 --from 1 --to 2 --mod "
                  "1000000 -q" CPU,
                  "551615\n");
}

TEST(residues_are_right_and_need_integers)
{
    expect_output(
        "printf -- '-2 3\\n5 -7' | $M power - 1e18 --mod 2305843009213693951 -q" CPU,
        "2118648185660248097\t838149725241969645\n1396916208736616075\t721731976923632022\n");
    expect_output("echo 10 | $M power - 1000 --mod 3 -q" CPU, "1\n");
    expect_output("echo 2.0 | $M power - 3 --sum --mod 11 -q" CPU, "4\n");
    expect_error("echo 2.5 | $M power - 3 --mod 11" CPU, 3, "is a fraction");
    expect_error("echo 1e23 | $M power - 3 --mod 11" CPU, 3, "may have lost digits");
    expect_error("echo a b | $M power - 3 --mod 11 --from uniform" CPU, 3, "--from is a fraction");
    expect_mention("echo 2 | $M power - 3 --mod 11" CPU, "A^3 of stdin modulo 11\n");
    expect_mention("$M emit --size 2 --power 5 --mod 998244353 --stage c", "998244353");
}

TEST(a_negative_power_is_of_the_inverse)
{
    scratch_text("in", "2 1\n5 3\n");
    expect_mention("$M power $T/in -2 --dtype f32" CPU, "   14  -5\n  -25   9\n");
    expect_mention("$M power $T/in -2 --json" CPU, "\"dtype\": \"f64\"");
    expect_output("$M power $T/in -2 --mod 101 -q" CPU, "14\t96\n76\t9\n");
    expect_mention("$M power $T/in -1..0 --mod 101" CPU, "A^-1\n   3  100\n  96    2\n\nA^0\n");
    expect_error("printf '2 6\\n1 3' | $M power - -2" CPU, 5, "singular");
}

TEST(complex_numbers_go_in_and_out_of_every_format)
{
    scratch_text("in", "1+2j 0\n3i (1-0.5j)\n");
    expect_output("for kind in tsv csv npy mtx; do $M power $T/in 2 -q -o $T/out.$kind" CPU
                  " && $M power $T/out.$kind 1 -q" CPU
                  " | tr '\\t\\n' ' ;'; echo; done | uniq -c | tr -s ' '",
                  " 4 -3.0+4.0j 0.0+0.0j;-4.5+6.0j 0.75-1.0j;\n");
    expect_output("cat $T/out.mtx", "%%MatrixMarket matrix coordinate complex general\n2 2 3\n"
                                    "1 1 -3.0 4.0\n2 1 -4.5 6.0\n2 2 0.75 -1.0\n");
    expect_mention("$M power $T/in 2 --dtype f32 -q -o $T/out.npy" CPU " && tail -c +11 $T/out.npy",
                   "c8'");
    expect_mention("$M power $T/in 2 --from 2 --to 1 --json" CPU, "\"value\": [-4.5,6.0],");
    expect_mention("$M power $T/in 2" CPU, "  -4.5+6j  0.75-1j\n");
    expect_mention("echo 1j | $M closure -" CPU, "  0.5+0.5j\n");
    expect_mention("echo 2j | $M power - -1" CPU, "0-0.5j\n");
    scratch_text("in", "1 2\n0 1\n");
    expect_output("echo 1j 2j | $M power $T/in 1 --times - -q" CPU, "0.0+5.0j\n0.0+2.0j\n");
}

TEST(complex_numbers_are_refused_where_they_mean_nothing)
{
    scratch_text("in", "a b 1+2j\nb a 1\n");
    expect_error("$M walk $T/in", 3, "in:1: a walk cannot take the complex weight 1+2j");
    expect_success("$M walk $T/in --unweighted" CPU);
    expect_error("$M power $T/in 2 --mod 7", 3, "complex");
    expect_error("$M power $T/in 2 --semiring min-plus", 3, "complex");
    expect_error("$M power $T/in 2 --normalize", 3, "complex");
    expect_mention("$M info $T/in", "complex");
}

TEST(published_complex_files)
{
    need_data("format");
    expect_output("$M power $D/format/unsupported/eye3_complex.mtx 9 --diag -q" CPU,
                  "1.0+0.0j\n1.0+0.0j\n1.0+0.0j\n");
    expect_output("$M power $D/format/unsupported/coordinate_hermitian_row.mtx 2 --from 1 -q" CPU,
                  "101.0+0.0j\t202.0+0.0j\t300.0-30.0j\n");
    expect_output("$M power $D/format/unsupported/lagraph_complex.mtx 1 --from 2 -q" CPU,
                  "0.709+0.34j\t0.679+0.751j\t0.118+0.699j\n");
    expect_error("$M $D/format/unsupported/eye3_complex.mtx 9", 3, "a walk cannot take complex");
}

TEST(rates_that_may_not_be_meant_as_typed_get_a_note)
{
    expect_mention("printf '.333 .666\\n.5 .5' | $M power - 9 --json" CPU, "between 0.999 and 1,");
    expect_mention("printf '99.5 .5\\n0 100' | $M power - 9 --json" CPU, "are percentages");
    expect_mention("printf ',A,D\\nA,.9,.1\\nD,,' | $M power - 9 --json" CPU, "'D' is empty");
}

TEST(the_powers_for_one_node_share_a_table)
{
    expect_mention("printf ',A,D\\nA,.5,.5' | $M power - 1..2 --to D" CPU,
                   "\nK     A  D\n1   0.5  1\n2  0.75  1\n");
}
