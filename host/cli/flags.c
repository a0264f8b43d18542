/* The commands and their flags, and the reading of a flag's value. */
#include "cli/flags.h"

#include "cli/suggest.h"

const Syntax syntaxes[COMMAND_COUNT] = {
    [SHORT_FORM] = {"FILE K", "FILE K", 2, 2},
    [WALK] = {"walk", "walk FILE [K]", 1, 2},
    [POWER] = {"power", "power FILE K", 2, 2},
    [CLOSURE] = {"closure", "closure FILE", 1, 1},
    [TERM] = {"term", "term K --coeffs 1,1 --init 0,1", 1, 1},
    [REGEX] = {"regex", "regex FILE --from S --to T,U", 1, 1},
    [EMIT] = {"emit", "emit --size N --power K", 0, 0},
    [INFO] = {"info", "info [FILE]", 0, 1},
};

enum {
    IN_WALK = 1 << SHORT_FORM | 1 << WALK,
    IN_POWER = 1 << POWER | 1 << CLOSURE,
    IN_TERM = 1 << TERM,
    IN_REGEX = 1 << REGEX,
    IN_RUN = IN_WALK | IN_POWER,
    IN_EMIT = 1 << EMIT,
    IN_READING = IN_RUN | 1 << INFO,
    IN_ALL = IN_READING | IN_EMIT | IN_TERM | IN_REGEX
};

#define AT(field) offsetof(Request, field)

/* clang-format off */
const Flag flags[] = {
    {QUESTION, IN_WALK, "damping", "D", FRACTION, AT(damping),
     "the chance of following an edge; default 0.85"},
    {QUESTION, IN_WALK, "tol", "E", POSITIVE, AT(tolerance),
     "without K, the error to stop at; default 1e-10"},
    {QUESTION, IN_WALK, "restart", "NODES|FILE", TEXT, AT(restart),
     "teleport there; a 2-D file is one query a row"},
    {QUESTION, IN_WALK, "from", "NODES|FILE", TEXT, AT(start),
     "start there; default uniform"},
    {QUESTION, IN_WALK, "whole", nullptr, SWITCH, AT(whole),
     "compute all of G^K, at any size"},
    {QUESTION, IN_WALK, "matrix", "FILE", TEXT, AT(matrix_path),
     "the same, and write it"},
    {QUESTION, IN_WALK, "follow", nullptr, SWITCH, AT(follow),
     "read 'u v w' from stdin; rank at each blank line"},
    {QUESTION, IN_POWER, "from", "NODES|FILE|uniform", TEXT, AT(start),
     "only those rows, or x times the result"},
    {QUESTION, IN_POWER, "to", "NODES", TEXT, AT(targets),
     "only those columns; one to one also gives a path"},
    {QUESTION, IN_POWER, "times", "FILE", TEXT, AT(times),
     "only the result times X"},
    {QUESTION, IN_POWER, "diag", nullptr, SWITCH, AT(diagonal),
     "only the diagonal"},
    {QUESTION, 1 << POWER, "sum", nullptr, SWITCH, AT(sum),
     "I + A + ... + A^K"},
    {QUESTION, IN_TERM, "coeffs", "C,C,...|FILE", TEXT, AT(coefficients),
     "the first multiplies the newest term", .required = true},
    {QUESTION, IN_TERM, "init", "A,A,...|FILE", TEXT, AT(initial),
     "terms 0, 1, ...: one for each coefficient", .required = true},
    {QUESTION, IN_REGEX, "from", "STATES", TEXT, AT(start),
     "the states to start in", .required = true},
    {QUESTION, IN_REGEX, "to", "STATES", TEXT, AT(targets),
     "the states that accept", .required = true},
    {QUESTION, IN_EMIT, "size", "N", COUNT, AT(size),
     "the matrices are N x N", .least = 1, .most = INT32_MAX, .required = true},
    {QUESTION, IN_EMIT, "power", "K", TEXT, AT(exponent_text),
     "the power to raise them to", .required = true},
    {QUESTION, IN_EMIT, "stage", "cuda|ptx|c|lets", CHOICE, AT(stage),
     "the language, or the operations; default cuda"},
    {QUESTION, IN_EMIT, "arch", "sm_NN", TEXT, AT(arch),
     "the GPU to write for; default sm_90"},

    {NUMBERS, IN_POWER | IN_EMIT, "semiring", "S", TEXT, AT(semiring),
     "real (the default), min-plus, max-plus,\nmax-times, max-min, bool, log, or formulas:\n"
     "'zero=0; one=inf; add=max(a,b); mul=min(a,b)'"},
    {NUMBERS, IN_POWER | IN_EMIT | IN_TERM, "mod", "M", MODULUS, AT(modulus),
     "integers modulo M, such as 1e9+7 or 2^61-1"},
    {NUMBERS, IN_POWER, "dtype", "f64|f32", CHOICE, AT(type),
     "round to floats; by default integers stay exact"},
    {NUMBERS, IN_WALK | IN_EMIT, "dtype", "f64|f32", CHOICE, AT(type),
     "the arithmetic; default f64"},
    {NUMBERS, IN_TERM, "dtype", "f64", CHOICE, AT(type),
     "round to floats; by default integers stay exact"},
    {NUMBERS, IN_POWER, "normalize", nullptr, SWITCH, AT(normalize),
     "scale each row to sum 1 first"},
    {NUMBERS, IN_WALK, "normalize", nullptr, SWITCH, AT(normalize),
     "scale the rows even if the columns sum to 1"},

    {INPUT, IN_READING, "undirected", nullptr, SWITCH, AT(input.undirected),
     "each edge goes both ways"},
    {INPUT, IN_READING, "unweighted", nullptr, SWITCH, AT(input.unweighted),
     "each edge weighs 1"},
    {INPUT, IN_READING, "transpose", nullptr, SWITCH, AT(input.transpose),
     "edges go from column to row"},
    {INPUT, IN_READING, "nodes", "FILE", TEXT, AT(input.nodes),
     "the nodes' labels, one a line"},
    {INPUT, IN_READING, "duplicates", "add|last|error", CHOICE, AT(input.duplicates),
     "what a repeated edge does; default add"},
    {INPUT, IN_READING, "format", "mtx|edges|table|npy", CHOICE, AT(input.format),
     "if FILE's contents leave it in doubt", .least = FORMAT_MTX},
    {INPUT, IN_POWER, "zeros", "edge|absent", CHOICE, AT(zeros),
     "what 0 is in a table for min-plus or max-plus", .least = ZEROS_EDGE},

    {OUTPUT, IN_RUN, "output", "FILE", TEXT, AT(output),
     ".tsv, .csv, .npy or .mtx; - is TSV on stdout", .letter = 'o'},
    {OUTPUT, IN_EMIT, "output", "FILE", TEXT, AT(output),
     "write the code there", .letter = 'o'},
    {OUTPUT, IN_WALK, "top", "N", COUNT, AT(top),
     "how many nodes to show; default 10", .most = INT32_MAX},
    {OUTPUT, IN_WALK, "plot", "FILE.svg", TEXT, AT(plot),
     "draw the best scores, and how the walk settles"},
    {OUTPUT, IN_POWER, "plot", "FILE.svg", TEXT, AT(plot),
     "draw the result"},
    {OUTPUT, IN_READING | IN_TERM | IN_REGEX, "json", nullptr, SWITCH, AT(json),
     "print one JSON object and nothing else"},
    {OUTPUT, IN_RUN | IN_TERM | IN_REGEX, "quiet", nullptr, SWITCH, AT(quiet),
     "print only the result", .letter = 'q'},

    {MACHINE, IN_RUN, "device", "auto|cuda[:N]|cpu", TEXT, AT(machine.device),
     "auto takes a usable GPU, else the CPU"},
    {MACHINE, IN_RUN, "compare", nullptr, SWITCH, AT(compare),
     "check against cuBLAS or a plain loop"},
    {MACHINE, IN_RUN, "no-compare", nullptr, SWITCH, AT(no_compare),
     "do not, even where that is the default"},
    {MACHINE, IN_RUN, "method", "auto|square|step", CHOICE, AT(strategy.method),
     "force repeated squaring or sparse steps"},
    {MACHINE, IN_RUN | IN_EMIT, "kernel", "NAME", TEXT, AT(strategy.kernel),
     "force a family of kernels, or one shape of it"},
    {MACHINE, IN_RUN, "explain", nullptr, SWITCH, AT(strategy.explain_only),
     "print the plan and stop"},
    {MACHINE, IN_RUN, "tune", nullptr, SWITCH, AT(strategy.tune),
     "time the kernels, and remember the winner"},
    {MACHINE, IN_RUN, "repeat", "N", COUNT, AT(strategy.repeat),
     "compute N times and report the median time", .least = 1, .most = 1000000},
    {MACHINE, IN_READING, "threads", "N", COUNT, AT(machine.threads),
     "on the CPU; default one a core", .least = 1, .most = 1024},
    {MACHINE, IN_RUN, "memory", "SIZE", BYTES, AT(machine.memory),
     "the most to hold on the device, such as 8G"},
    {MACHINE, IN_RUN, "profile", "DIR", TEXT, AT(machine.profile),
     "keep each kernel's source there, for Nsight"},

    {ABOUT, IN_ALL, "help", nullptr, SWITCH, AT(help), "print this", .letter = 'h'},
    {ABOUT, IN_ALL, "version", nullptr, SWITCH, AT(version), "print the version"},
};
/* clang-format on */
const int flag_count = LENGTH(flags);
static_assert(LENGTH(flags) <= MOST_FLAGS, "getopt's table is too small");

const Flag *flag_find(const char *name, unsigned commands)
{
    for (int i = 0; i < flag_count; i++)
        if (flags[i].commands & commands && strcmp(flags[i].name, name) == 0)
            return &flags[i];
    return nullptr;
}

static bool refuse(const Flag *flag, const char *expected, const char *argument, Error *error)
{
    return fail(error, MATPOW_USAGE, "--%s takes %s; found '%s'", flag->name, expected, argument);
}

static bool parse_choice(const Flag *flag, const char *argument, int *choice, Error *error)
{
    int place = span_among(span_of(argument), flag->value);
    *choice = flag->least + place;
    return place >= 0 || fail(error, MATPOW_USAGE, "--%s takes %s; found '%s'%s", flag->name,
                              flag->value, argument, suggest_among(argument, flag->value).text);
}

static bool parse_count(const Flag *flag, const char *argument, int *count, Error *error)
{
    int64_t value = number_count(span_of(argument));
    *count = (int)value;
    return (value >= flag->least && value <= flag->most) ||
           fail(error, MATPOW_USAGE, "--%s takes a whole number from %d to %d; found '%s'",
                flag->name, flag->least, flag->most, argument);
}

static bool parse_real(const Flag *flag, const char *argument, double *real, Error *error)
{
    Number number;
    *real = number_parse(span_of(argument), &number) ? number.value : UNSET;
    if (flag->kind == POSITIVE)
        return *real > 0 || refuse(flag, "a number above 0", argument, error);
    return (*real >= 0 && *real <= 1) || refuse(flag, "a number from 0 to 1", argument, error);
}

static bool parse_bytes(const Flag *flag, const char *argument, size_t *bytes, Error *error)
{
    Number number = {};
    const char *unit = number_scan(span_of(argument), '.', &number);
    int found = unit ? span_among(span_of(unit), "|b|b|k|kb|kib|m|mb|mib|g|gb|gib|t|tb|tib") : -1;
    double value = found < 0 ? 0 : number.value * (double)(1ULL << 10 * (found / 3));
    if (value < 1 || value >= (double)INT64_MAX)
        return refuse(flag, "a size such as 512M or 8G", argument, error);
    *bytes = (size_t)value;
    return true;
}

bool flag_apply(const Flag *flag, const char *argument, Request *request, Error *error)
{
    void *field = (char *)request + flag->offset;
    switch (flag->kind) {
    case SWITCH:
        return *(bool *)field = true;
    case TEXT:
        *(const char **)field = argument;
        return *argument || refuse(flag, "a value", argument, error);
    case CHOICE:
        return parse_choice(flag, argument, field, error);
    case COUNT:
        return parse_count(flag, argument, field, error);
    case FRACTION:
    case POSITIVE:
        return parse_real(flag, argument, field, error);
    case BYTES:
        return parse_bytes(flag, argument, field, error);
    default:
        return parse_modulus(argument, field, error);
    }
}
