/* The help, the suggestions, the completion and the manuals, which must all agree with the parser.
 */
#include <stdio.h>
#include <string.h>

#include "base/integers.h"
#include "matpow.h"
#include "support/check.h"
#include "support/command.h"

#define COMMANDS "walk power closure term regex emit info"

/* The script prints text whose flags are those of the table, no more and no fewer. */
static void expect_every_flag(const char *script)
{
    const Printed *printed =
        shell("sed -n 's/^    {[A-Z]*, [^\"]*\"\\([a-z-]*\\)\".*/--\\1/p' host/cli/flags.c | "
              "sort -u > $T/table; test $(wc -l < $T/table) -gt 40 && "
              "{ %s; } | grep -o -e '--[a-z][a-z-]*' | sort -u | diff $T/table -",
              script);
    CHECK_THAT(printed->status == 0, "%s\n%s%s", script, printed->out, printed->err);
}

/* Defines `offer WORD...`, which prints the completions of the last word on one line. */
static const char *with_completion(const char *commands)
{
    static char script[1024];
    need_program("bash");
    snprintf(
        script, sizeof script,
        "bash -c '. host/cli/matpow_gpu.bash; offer() { COMP_WORDS=($M \"$@\"); COMP_CWORD=$#; "
        "_matpow_gpu $M \"${COMP_WORDS[-1]}\" \"${COMP_WORDS[-2]}\"; echo ${COMPREPLY[*]}; }; "
        "%s'",
        commands);
    return script;
}

TEST(every_flag_is_in_the_help_the_manuals_and_the_completion)
{
    expect_every_flag("for c in " COMMANDS "; do $M help $c | grep '^  -' | cut -c -31; done");
    expect_every_flag("cat docs/commands.md");
    expect_every_flag("sed 's/\\\\-/-/g' docs/matpow_gpu.1");
    expect_every_flag(with_completion("for c in " COMMANDS "; do offer $c --; done"));
}

TEST(help_fits_a_screen)
{
    expect_output("$M --help | awk 'length > 80 || NR > 23'", "");
    expect_output("for c in " COMMANDS "; do $M help $c; done | awk 'length > 80'", "");
    expect_output("$M --version", "matpow_gpu " MATPOW_VERSION "\n");
}

TEST(each_command_has_its_own_help)
{
    expect_success("$M help > $T/a && $M graph.mtx 5 -h | cmp - $T/a");
    expect_success("$M help power > $T/a && $M power graph.mtx --help | cmp - $T/a");
    expect_output("$M power -h | head -n 1", "matpow_gpu power FILE K\n");
    expect_output("for c in " COMMANDS "; do $M $c -h | grep -q -e '^  --mod ' && echo $c; done; :",
                  "power\nclosure\nterm\nemit\n");
}

/* They run in a folder of their own, since they write files. */
static void expect_examples_to_run(const char *script)
{
    const Printed *printed =
        shell("{ %s; } | sed 's/ *#.*//' | sort -u > $T/lines; test $(wc -l < $T/lines) -gt 9 && "
              "cp -r graph.mtx examples $T && command=$(realpath $M) && cd $T && "
              "matpow_gpu() { LD_LIBRARY_PATH= CUDA_VISIBLE_DEVICES= $command \"$@\"; } && "
              "while read -r line; do eval \"$line\" > out 2>&1 < /dev/null || "
              "{ echo \"$line\"; cat out; exit 1; }; done < lines",
              script);
    CHECK_THAT(printed->status == 0, "%s%s", printed->out, printed->err);
}

TEST(the_examples_in_the_help_run)
{
    expect_examples_to_run("for c in '' " COMMANDS "; do $M help $c; done | grep '^  matpow_gpu'");
}

TEST(the_examples_in_the_manuals_run)
{
    expect_examples_to_run("sed '1,/^## /d' docs/commands.md | grep '^    .*matpow_gpu'; "
                           "sed -n 's,^    \\(./\\)\\?matpow_gpu,matpow_gpu,p' README.md "
                           "docs/semirings.md; "
                           "sed -n 's/\\\\-/-/g; /^matpow_gpu [^-]/p' docs/matpow_gpu.1");
}

TEST(a_slip_gets_a_suggestion)
{
    static const char *const cases[][2] = {
        {"pwoer graph.mtx 5", "did you mean power?"},
        {"wlak graph.mtx", "did you mean walk?"},
        {"Closure graph.mtx", "did you mean closure?"},
        {"help regexp", "did you mean regex?"},
        {"help me", "no command 'me'; see --help"},
        {"graph.mtx 5 --dampnig=0.5", "no flag --dampnig; did you mean --damping?"},
        {"walk graph.mtx --tolerance 1e-3", "did you mean --tol?"},
        {"graph.mtx 5 -json", "no flag -json; did you mean --json?"},
        {"power graph.mtx 5 --normalise", "did you mean --normalize?"},
        {"power graph.mtx 5 --method sqare", "did you mean square?"},
        {"graph.mtx 5 --xylophone", "no flag --xylophone; see --help"},
        {"graph.mtx 5 -x", "no flag -x; see --help"},
    };
    for (int i = 0; i < LENGTH(cases); i++) {
        char script[128];
        snprintf(script, sizeof script, "$M %s", cases[i][0]);
        expect_error(script, 2, cases[i][1]);
    }
}

TEST(a_file_may_be_named_nearly_as_a_command_is)
{
    expect_mention("cp graph.mtx $T/walks; M=$(realpath $M); cd $T; $M walks 5 --device cpu",
                   "PageRank of walks");
}

TEST(completion_knows_commands_choices_and_files)
{
    expect_output(with_completion("offer clo; offer help p; offer power x 2 --no; "
                                  "offer walk --method s; offer power --zeros = a; "
                                  "offer info --format \"\"; offer walk --top \"\"; "
                                  "offer power --diag graph.m; offer emit -o LICEN"),
                  "closure\npower\n--normalize --nodes --no-compare\nsquare step\nabsent\n"
                  "mtx edges table npy\n\ngraph.mtx\nLICENSE\n");
}

TEST(colour_is_only_for_a_terminal_that_wants_it)
{
    static const char *const commands[] = {"--help", "graph.mtx 5 --device cpu", "graph.mtx"};
    need_program("script");
    for (int i = 0; i < LENGTH(commands); i++) {
        const Printed *printed =
            shell("export TERM=xterm NO_COLOR=; run='$M %s'; escaped() { grep -q '\033.[0-9;]*m'; "
                  "printf $?; }; script -qc \"$run\" $T/log | escaped; "
                  "NO_COLOR=1 script -qc \"$run\" $T/log | escaped; "
                  "TERM=dumb script -qc \"$run\" $T/log | escaped; eval \"$run\" 2>&1 | escaped",
                  commands[i]);
        CHECK_THAT(strcmp(printed->out, "0111") == 0, "%s: %s", commands[i], printed->out);
    }
}

TEST(the_man_page_has_no_faults_of_form)
{
    need_program("groff");
    expect_output("groff -man -ww -z docs/matpow_gpu.1 2>&1", "");
}
