/* --help. The commands and flags come from the tables that parsing uses. */
#include "cli/help.h"

#include "cli/flags.h"
#include "cli/style.h"

enum { MEANING_COLUMN = 31, SUMMARY_COLUMN = 34, MOST_EXAMPLES = 5 };

typedef struct {
    const char *summary, *description;
    const char *examples[MOST_EXAMPLES];
} Topic;

#define ABOUT_FILE                                                                                 \
    "FILE is Matrix Market, an edge list, a table, .npy or .npz, packed or not, or -.\n"

static const Topic topics[COMMAND_COUNT] = {
    [SHORT_FORM] = {"rank the nodes after K steps",
                    ABOUT_FILE "K is exact: 50, 1e18, 2^40.\n",
                    {"graph.mtx 50", "walk graph.mtx --restart 7 --top 5 --plot walk.svg",
                     "power examples/weather.csv 1..10 --from sun",
                     "closure graph.mtx --semiring min-plus --from 1 --to 200",
                     "term 1e18 --coeffs 1,1 --init 0,1 --mod 1e9+7"}},
    [WALK] = {"a random walk: K steps, or until it settles",
              "PageRank: where a random walk is after K steps, or once it has settled.\n"
              "'matpow_gpu FILE K' takes the same flags. It leaves a Markov chain undamped,\n"
              "and on a GPU compares with cuBLAS.\n" ABOUT_FILE,
              {"walk graph.mtx -o scores.tsv", "walk graph.mtx 50 --restart 3,17 --plot walk.svg",
               "walk examples/weather.csv 7 --damping 1 --from rain"}},
    [POWER] = {"A^K; K may also be -2, 1..20 or 1,5,10",
               "A^K, of a matrix or a stack of them. K is exact (50, 1e18, 2^40), and may be\n"
               "a list (1..20, 1,5,10) or, if A has an inverse, negative.\n" ABOUT_FILE,
               {"power examples/six.mtx 100", "power graph.mtx 1e18 --mod 1e9+7 -o counts.npy",
                "power examples/weather.csv 1..10 --from sun --plot days.svg",
                "power graph.mtx 3 --semiring bool --sum --from 1"}},
    [CLOSURE] = {"shortest paths, reachability, (I - A)^-1",
                 "I + A + A^2 + ...: shortest paths under min-plus, reachability under bool,\n"
                 "and otherwise (I - A)^-1. With --times B, it solves x = Ax + B.\n" ABOUT_FILE,
                 {"closure graph.mtx --semiring min-plus --from 1 --to 200",
                  "closure graph.mtx --semiring bool -o reach.npy"}},
    [TERM] = {"term K of a linear recurrence",
              "Term K of a linear recurrence, with every digit if its numbers are integers.\n",
              {"term 1000 --coeffs 1,1 --init 0,1",
               "term 1e18 --coeffs 3,-2 --init -1,4 --mod 1e9+7"}},
    [REGEX] = {"a regular expression for an automaton",
               "An expression, for grep -E or Python, for the words that an automaton accepts.\n"
               "FILE has a line 'from to symbol' for each transition.\n",
               {"regex examples/thirds.txt --from 0 --to 0"}},
    [EMIT] = {"the generated code; needs no GPU",
              "The kernel that power would run, as one self-contained file. It needs no GPU.\n",
              {"emit --size 4 --power 50", "emit --size 2 --power 13 --stage lets",
               "emit --size 512 --power 2 --semiring min-plus --stage c -o tile.c"}},
    [INFO] = {"the devices found, or how FILE is read",
              "The devices, compilers and cache that were found, or how FILE is read.\n" ABOUT_FILE,
              {"info", "info graph.mtx --undirected"}},
};

static void print_heading(const char *heading)
{
    putchar('\n');
    print_styled(stdout, BOLD, heading);
    putchar('\n');
}

/* A line break in the meaning goes on in the same column. */
static void print_entry(const char *term, int column, const char *meaning)
{
    fputs("  ", stdout);
    print_styled(stdout, ACCENT, term);
    int gap = column - 2 - (int)strlen(term);
    for (const char *end; *meaning; meaning = *end ? end + 1 : end, gap = column) {
        end = strchrnul(meaning, '\n');
        printf("%*s%.*s\n", gap, "", (int)(end - meaning), meaning);
    }
}

static void print_flag(const Flag *flag)
{
    char letter[8] = "", term[MEANING_COLUMN];
    if (flag->letter)
        snprintf(letter, sizeof letter, "-%c, ", flag->letter);
    snprintf(term, sizeof term, "%s--%s %s", letter, flag->name, flag->value ? flag->value : "");
    print_entry(term, MEANING_COLUMN, flag->meaning);
}

static void print_flags(Command command)
{
    static const char *const headings[] = {"Question", "Numbers", "Input",
                                           "Output",   "Machine", "Also"};
    const Flag *last = nullptr;
    for (const Flag *flag = flags; flag < flags + flag_count; flag++) {
        if (!(flag->commands >> command & 1))
            continue;
        if (!last || last->group != flag->group)
            print_heading(headings[flag->group]);
        print_flag(last = flag);
    }
}

static void print_examples(const Topic *topic)
{
    print_heading("Examples");
    for (int i = 0; i < MOST_EXAMPLES && topic->examples[i]; i++)
        printf("  matpow_gpu %s\n", topic->examples[i]);
}

static void print_overview()
{
    print_styled(stdout, BOLD, "matpow_gpu");
    puts(": matrix powers and PageRank, on a GPU or a CPU\n");
    for (int command = 0; command < COMMAND_COUNT; command++)
        print_entry(syntaxes[command].usage, SUMMARY_COLUMN, topics[command].summary);
    printf("\n%s", topics[SHORT_FORM].description);
    print_examples(&topics[SHORT_FORM]);
    puts("\n'matpow_gpu help COMMAND' lists its flags; 'man matpow_gpu' is the manual.");
}

static void print_topic(Command command)
{
    print_styled(stdout, BOLD, "matpow_gpu ");
    print_styled(stdout, BOLD, syntaxes[command].usage);
    printf("\n\n%s", topics[command].description);
    print_flags(command);
    print_examples(&topics[command]);
}

void print_help(Command command)
{
    if (command == SHORT_FORM)
        print_overview();
    else
        print_topic(command);
}
