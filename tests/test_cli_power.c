/* power and emit. */
#include <stdio.h>

#include "support/check.h"
#include "support/command.h"
#include "support/reading.h"

static void expect_power(const char *input, const char *arguments, const char *result)
{
    char script[256];
    scratch_text("in", input);
    snprintf(script, sizeof script, "$M power $T/in %s --device cpu -q", arguments);
    expect_output(script, result);
}

TEST(integers_are_exact)
{
    expect_power("1 1\n1 0\n", "77",
                 "8944394323791464\t5527939700884757\n5527939700884757\t3416454622906707\n");
    expect_power("%%MatrixMarket matrix coordinate integer symmetric\n2 2 2\n1 1 3\n2 1 4\n", "2",
                 "25\t12\n12\t16\n");
    expect_mention("$M power $T/in 2 --device cpu -o $T/out.npy -q && tail -c +11 $T/out.npy",
                   "i8'");
}

TEST(k_is_read_exactly)
{
    expect_power("0 1\n1 0\n", "1000000000000000001", "0\t1\n1\t0\n");
    expect_power("0 1\n1 0\n", "18446744073709551615", "0\t1\n1\t0\n");
    expect_power("1 1\n0 1\n", "2^40", "1\t1099511627776\n0\t1\n");
    expect_power("1 1\n0 1\n", "3e15", "1\t3000000000000000\n0\t1\n");
    expect_power("a b 5\n", "0", "\ta\tb\na\t1\t0\nb\t0\t1\n");
}

TEST(a_list_of_powers_and_a_stack_each_add_an_axis)
{
    expect_power("2\n", "5,1..3", "32\n\n2\n\n4\n\n8\n");
    const float stack[] = {1, 2049, 0, 1, 0, 2, 1, 0};
    scratch_npy("in", "{'descr': '<f4', 'fortran_order': False, 'shape': (2, 2, 2)}", stack,
                sizeof stack);
    expect_output("$M power $T/in 3 --device cpu -q",
                  "1.0\t6147.0\n0.0\t1.0\n\n0.0\t4.0\n2.0\t0.0\n");
    expect_mention("$M power $T/in 1..3 --device cpu -q -o $T/out.npy && tail -c +11 $T/out.npy",
                   "f4', 'fortran_order': False, 'shape': (3, 2, 2, 2, )");
    expect_mention("$M power $T/in 1,3 --device cpu", "A^3 of matrix 2\n  0  4\n  2  0\n");
    expect_error("$M power $T/in 3 -o $T/out.mtx", 2, "holds one matrix");
}

TEST(normalizing_leaves_empty_rows_empty)
{
    expect_power("1 3\n0 0\n", "2 --normalize", "0.0625\t0.1875\n0.0\t0.0\n");
    expect_error("printf '1 -1\\n0 1' | $M power - 2 --normalize --device cpu", 3, "sums to 0");
}

TEST(a_chain_does_not_drift_and_keeps_its_labels)
{
    const Printed *printed =
        shell("$M power examples/weather.csv 1e18 --device cpu --compare -o $T/out.csv");
    CHECK_THAT(printed->status == 0 && strstr(printed->out, "Agrees"), "%s", printed->err);
    expect_file(scratch_path("out.csv"), (ReadOptions){},
                "sun cloud rain: 0.394736842105 0.289473684211 0.315789473684; 0.394736842105 "
                "0.289473684211 0.315789473684; 0.394736842105 0.289473684211 0.315789473684");
}

TEST(the_output_may_be_the_input)
{
    expect_output(
        "printf '1,1\\n0,1' > $T/a.csv && $M power $T/a.csv 2 --device cpu -q -o $T/a.npy &&"
        "$M power $T/a.npy 3 --device cpu -q -o $T/a.npy && "
        "$M power - 1 --device cpu -o - < $T/a.npy && ls -A $T",
        "1\t6\n0\t1\na.csv\na.npy\n");
}

TEST(a_gpu_gives_the_same_integers)
{
    need_gpu();
    expect_success("$M power examples/six.mtx 1..20 --device cpu -o $T/cpu.npy && "
                   "$M power examples/six.mtx 1..20 --device cuda --compare -o $T/cuda.npy && "
                   "cmp $T/cpu.npy $T/cuda.npy");
}

TEST(emitted_cuda_builds_alone)
{
    need_program("nvcc");
    expect_mention(
        "$M emit --size 4 --power 50 > $T/power.cu && nvcc -cubin -arch=sm_90 -o $T/cubin "
        "$T/power.cu && cat $T/power.cu",
        "__global__");
}

TEST(emit_takes_a_stage_a_type_and_a_semiring)
{
    expect_success(
        "$M emit --size 3 --power 5 --stage c -o $T/power.c && cc -c -o $T/o $T/power.c");
    expect_mention("$M emit --size 2 --power 2 --stage lets --semiring min-plus", "min");
    expect_success("$M emit --size 4 --power 9 > $T/f64 && $M emit --size 4 --power 9 --dtype f32 "
                   "> $T/f32 && ! cmp -s $T/f64 $T/f32");
    expect_mention("$M emit --size 4 --power 9 --kernel tile", "tile");
    expect_error("$M emit --size 4 --power 9 --semiring plus-min", 2, "plus-min");
}
