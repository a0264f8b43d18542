/* What scripts depend on: exit codes, JSON, and which stream carries what. */
#include <stdio.h>

#include "support/command.h"
#include "support/devices.h"
#include "support/reading.h"

static const char *const misuses[][2] = {
    {"", "--help"},
    {"graph.mtx", "walk FILE"},
    {"graph.mtx fifty", "K must be a whole number"},
    {"graph.mtx 2.5", "found '2.5'"},
    {"graph.mtx 2^64", "found '2^64'"},
    {"graph.mtx 2e19", "found '2e19'"},
    {"graph.mtx 1..3", "only power takes a list"},
    {"graph.mtx 2^64+0", "found '2^64+0'"},
    {"graph.mtx 2^3-9", "found '2^3-9'"},
    {"graph.mtx 9-5", "found '9-5'"},
    {"graph.mtx -2", "only power takes a negative K"},
    {"emit --size 2 --power -2", "only power takes a negative K"},
    {"power graph.mtx -2..2", "both negative and positive"},
    {"power graph.mtx 1,-1", "both negative and positive"},
    {"power graph.mtx -2^3+1", "found '-2^3+1'"},
    {"power graph.mtx -2 --semiring bool", "needs an inverse"},
    {"power graph.mtx -2 --sum", "no negative K"},
    {"power graph.mtx 2 --mod 0", "from 1 to 2^63-1"},
    {"power graph.mtx 2 --mod -7", "from 1 to 2^63-1"},
    {"power graph.mtx 2 --mod 2^63", "from 1 to 2^63-1"},
    {"power graph.mtx 2 --mod 7.0", "from 1 to 2^63-1"},
    {"power graph.mtx 2 --mod 7 --dtype f64", "no --dtype"},
    {"power graph.mtx 2 --mod 7 --normalize", "no --normalize"},
    {"power graph.mtx 2 --mod 7 --semiring log", "not both"},
    {"power graph.mtx 2 --zeros edge", "needs a --semiring"},
    {"power graph.mtx 2 --zeros ''", "edge|absent"},
    {"power graph.mtx 2 -o --json", "--output needs a value"},
    {"power graph.mtx 2 3 4 5", "expected power FILE K"},
    {"closure graph.mtx 2", "expected closure FILE"},
    {"closure graph.mtx --sum", "no --sum; power has"},
    {"term 5 --coeffs 1,1", "--init is missing"},
    {"term 5 --coeffs 1 --init 1 --dtype f32", "takes f64"},
    {"regex graph.mtx --to 1", "--from is missing"},
    {"power graph.mtx 5..1", "found '5..1'"},
    {"power graph.mtx 0..18446744073709551615", "at most 4096"},
    {"graph.mtx 5 --damping 1.5", "from 0 to 1"},
    {"graph.mtx 5 --damping", "needs a value"},
    {"graph.mtx 5 --json=1", "takes no value"},
    {"graph.mtx 5 --tol 1e-3", "not both"},
    {"graph.mtx 5 --method fast", "auto|square|step"},
    {"graph.mtx 5 --threads 0", "from 1 to"},
    {"graph.mtx 5 --memory lots", "such as 512M"},
    {"graph.mtx 5 --colour", "no flag --colour"},
    {"graph.mtx 5 --device tpu", "tpu"},
    {"graph.mtx 5 -o $T/out.xlsx", ".tsv, .csv, .npy or .mtx"},
    {"graph.mtx 5 -o - --json", "stdout"},
    {"graph.mtx 5 --diag", "no --diag"},
    {"power graph.mtx 5 --follow", "no --follow"},
    {"power graph.mtx 5 --diag --from 1", "--diag takes no"},
    {"power graph.mtx 5 --to 1 --times graph.mtx", "not both"},
    {"power graph.mtx 5 --from uniform --times graph.mtx", "only nodes"},
    {"walk - --follow", "stdin can serve only one"},
    {"term 5 --coeffs - --init -", "stdin can serve only one"},
    {"emit --size 4", "--power K"},
};

TEST(usage_errors_exit_2)
{
    for (int i = 0; i < LENGTH(misuses); i++) {
        char script[128];
        snprintf(script, sizeof script, "$M %s", misuses[i][0]);
        expect_error(script, 2, misuses[i][1]);
    }
}

/* Term K of 0, 1, 2, ... is K, and -1 is one less than the modulus. */
TEST(powers_and_moduli_are_read_exactly)
{
    expect_output("for k in 2^64-1 1e18+1 1E+3 9007199254740993 0^0; do "
                  "$M term $k --coeffs 2,-1 --init 0,1; done",
                  "18446744073709551615\n1000000000000000001\n1000\n9007199254740993\n1\n");
    expect_output("for m in 1e9+7 10^9+9 2^61-1 2^63-1 1; do "
                  "$M term 0 --coeffs 1 --init -1 --mod $m; done",
                  "1000000006\n1000000008\n2305843009213693950\n9223372036854775806\n0\n");
}

TEST(a_negative_number_is_no_flag)
{
    expect_output("for k in -2 '-- -2' -1e1 -1..-3 -2..0 -3,-1 -0; do "
                  "echo 0.5 | $M power --device cpu -q - $k | awk 'NF { printf \"%g \", $NF }'; "
                  "echo; done",
                  "4 \n4 \n1024 \n2 4 8 \n4 2 1 \n8 2 \n1 \n");
    expect_output("$M term --init -3,1 --coeffs -1,-2 2", "5\n");
}

TEST(bad_input_exits_3_with_the_file_and_line)
{
    expect_error("$M absent.mtx 5", 3, "cannot read absent.mtx: No such file");
    expect_error("$M examples 5", 3, "Is a directory");
    expect_error("sed '9s/ / x/' graph.mtx > $T/g.mtx; $M $T/g.mtx 5", 3, "g.mtx:9: expected");
    expect_error("head -n 9 graph.mtx | $M - 5", 3, "stdin: 982 entries are declared and 2 are");
    expect_error("sed 's/^200 200/200 201/' graph.mtx | $M power - 5", 3, "not square");
    expect_error("printf '1 2 2\\n1 3 -2\\n2 1 1\\n3 1 1' | $M walk -", 3,
                 "stdin:2: a walk cannot take the negative weight -2; --unweighted");
    expect_error("$M walk graph.mtx --restart 7,201", 3, "there is no node '201'");
}

TEST(overflow_exits_5)
{
    expect_error("echo 2.5 | $M power - 1000 --device cpu", 5, "overflow");
}

TEST(want_of_a_device_or_of_memory_exits_6)
{
    expect_error("$M graph.mtx 5 --device cuda:99", 6, "matpow_gpu: ");
    expect_error("sed 's/^200 200/3000000 3000000/' graph.mtx | $M power - 5 --device cpu -q", 6,
                 "memory");
    expect_error("$M walk graph.mtx 5 --method square --memory 100K --device cpu", 6, "memory");
}

/* A container's limit and the process's own are honoured by the same function. */
TEST(a_limit_on_memory_is_respected)
{
    if (shell("ulimit -v 400000 && $M --version")->status != 0)
        check_skip("a sanitizer needs more address space than that");
    expect_error("sed 's/^200 200/9000000 9000000/' graph.mtx > $T/g.mtx; ulimit -v 400000; "
                 "$M walk $T/g.mtx --device cpu --threads 1",
                 6, "not enough memory");
    expect_error("ulimit -v 400000; yes '1 1' | $M info - --threads 1", 6, "GB is left");
}

/* The cache has come to trust the tensor cores before they go wrong. */
TEST(a_disagreement_exits_1_and_writes_nothing)
{
    simulator_or_skip();
    const char *job = "$M power graph.mtx 2 --device cuda --kernel mma --compare";
    CHECK(shell("%s", job)->status == 0);
    const Printed *printed = shell("MATPOW_SIM_BREAK_MMA=1 %s -o $T/out.csv", job);
    CHECK_THAT(printed->status == 1 && strstr(printed->out, "DISAGREES") &&
                   strstr(printed->err, "no file was written"),
               "%s%s", printed->out, printed->err);
    expect_output("ls -A $T", "");
}

TEST(without_a_driver_cuda_fails_and_auto_says_why)
{
    if (shell("LD_LIBRARY_PATH= $M examples/six.mtx 2 --device cuda")->status == 0)
        check_skip("this machine has a driver");
    expect_error("LD_LIBRARY_PATH= $M graph.mtx 5 --device cuda", 6, "matpow_gpu: ");
    const Printed *printed = shell("LD_LIBRARY_PATH= $M graph.mtx 5");
    CHECK(printed->status == 0 && strstr(printed->err, "note: using the CPU: "));
}

TEST(a_failed_write_exits_1)
{
    expect_error("$M graph.mtx 5 -o $T/absent/out.tsv", 1, "No such file or directory");
    expect_error("$M graph.mtx 5 --device cpu -o /dev/full", 1, "No space left");
    expect_error("$M graph.mtx 5 --device cpu -q > /dev/full", 1, "cannot write to stdout");
}

/* Every key, in order, once the values are taken out. */
static void expect_every_key(const char *command, const char *inner_keys)
{
    char script[256], keys[512];
    snprintf(script, sizeof script, "$M %s --json | grep -o '\"[a-z_]*\":' | tr -d '\"\\n'",
             command);
    snprintf(keys, sizeof keys,
             "operation:n:entries:device:device_name:dtype:method:kernels:products:steps:launches:"
             "compiled:ranks:saturation:error_bound:%sseconds:read:prepare:compile:transfer:"
             "compute:write:notes:",
             inner_keys);
    expect_output(script, keys);
}

TEST(json_always_has_every_key)
{
    expect_every_key("graph.mtx 5 --device cpu --top 1 --compare --repeat 3 --threads 1",
                     "top:node:score:compare:baseline:max_error:seconds:");
    expect_every_key("power examples/six.mtx 5 --device cpu", "top:compare:");
    expect_every_key("walk graph.mtx --device cpu --explain", "top:compare:");
    expect_every_key("info graph.mtx", "top:compare:");
    expect_mention("$M power examples/six.mtx 5 --device cpu --json",
                   "\"saturation\": null, \"error_bound\": null, \"top\": null, \"compare\": null");
}

TEST(names_stay_text_in_json_and_on_the_terminal)
{
    scratch_text("in", "from,to\nb,\"\x1b[2J\"\"\\\xc3\xa9\xe9\xc2\x9b\"\n");
    expect_mention("$M $T/in 5 --device cpu --json",
                   "\"\\u001b[2J\\\"\\\\\xc3\xa9\\u00e9\xc2\x9b\"");
    expect_mention("$M $T/in 5 --device cpu", " \\x1b[2J\"\\\xc3\xa9\\xe9\\xc2\\x9b ");
    expect_error("$M \"$(printf 'a\\nb\\033')\" 5", 3, "a\\x0ab\\x1b");
}

TEST(a_result_on_stdout_has_it_to_itself)
{
    const Printed *printed = shell("echo a b | $M walk - 0 --device cpu -o -");
    CHECK(strcmp(printed->out, "node\tscore\na\t0.5\nb\t0.5\n") == 0);
    CHECK(strstr(printed->err, "PageRank of stdin"));
    printed = shell("$M graph.mtx 5 --device cpu -q -o $T/out.csv");
    CHECK(printed->status == 0 && !*printed->out && !*printed->err);
}

TEST(explain_prints_the_plan_and_stops)
{
    expect_mention("$M power graph.mtx 50 --device cpu --method square --explain -o $T/out.npy",
                   "2 3 6 12 24 25 50");
    expect_output("ls -A $T", "");
}

TEST(info_describes_the_machine_or_a_file)
{
    expect_mention("$M info", "cpu");
    expect_output(
        "printf 'from;to;weight\\na;b;0,5\\nb;a;2\\nc;c;1\\nd;a;0' | $M info - --undirected",
        "format     edge list, semicolon-separated, with a header on line 1, decimal commas\n"
        "nodes      4, from a to d\n"
        "edges      4, or 7 entries with both directions\n"
        "direction  undirected\n"
        "weights    from 0 to 2\n"
        "repeats    1\n"
        "loops      1\n"
        "dangling   1\n"
        "row sums   from 0 to 2.5\n");
}
