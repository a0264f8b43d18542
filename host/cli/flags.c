/* The flags, their values, and the help that lists them. */
#include "cli/flags.h"

#include <stdlib.h>

const char help_text[] =
    "Matrix powers and PageRank, on a GPU or a CPU.\n"
    "\n"
    "  matpow_gpu FILE K          rank the nodes after K steps; try graph.mtx 50\n"
    "  matpow_gpu walk FILE [K]   a random walk: K steps, or until --tol (1e-10)\n"
    "  matpow_gpu power FILE K    A^K, of a matrix or a stack; also 1..20 or 1,5,10\n"
    "  matpow_gpu emit --size N --power K   the generated code; needs no GPU\n"
    "  matpow_gpu info [FILE]     the devices found, or how FILE is read\n"
    "\n"
    "FILE is Matrix Market, an edge list, a table, .npy or .npz, packed or not, or -.\n"
    "\n"
    "walk     --damping D (0.85)  --tol E  --restart NODES|FILE  --from NODES|FILE\n"
    "         --whole (all of G^K)  --matrix FILE  --follow (changes on stdin)\n"
    "power    --from NODES|FILE|uniform  --to NODES  --times FILE  --diag\n"
    "numbers  --normalize (rows sum to 1)  --dtype f32|f64 (integers stay exact)\n"
    "input    --undirected  --unweighted  --transpose  --nodes FILE (labels)\n"
    "         --duplicates add|last|error  --format mtx|edges|table|npy\n"
    "output   -o FILE (.tsv .csv .npy .mtx, or -)  --top N (10)  --json  -q\n"
    "machine  --device auto|cuda|cuda:N|cpu  --compare  --no-compare  --explain\n"
    "         --method auto|square|step  --kernel NAME  --tune  --repeat N\n"
    "         --threads N  --memory SIZE  --profile DIR\n"
    "emit     --stage lets|cuda|ptx|c  --arch sm_90  --semiring S  --dtype  --kernel\n"
    "\n"
    "K is exact: 50, 1e18, 2^40. The manual is docs/commands.md. Also: --version.\n";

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

const Flag flags[] = {
    {"help", SWITCH, IN_ALL, AT(help), .letter = 'h'},
    {"version", SWITCH, IN_ALL, AT(version)},
    {"damping", FRACTION, IN_WALK, AT(damping)},
    {"tol", POSITIVE, IN_WALK, AT(tolerance)},
    {"restart", TEXT, IN_WALK, AT(restart)},
    {"follow", SWITCH, IN_WALK, AT(follow)},
    {"from", TEXT, IN_RUN | IN_REGEX, AT(start)},
    {"to", TEXT, IN_POWER | IN_REGEX, AT(targets)},
    {"times", TEXT, IN_POWER, AT(times)},
    {"diag", SWITCH, IN_POWER, AT(diagonal)},
    {"whole", SWITCH, IN_WALK, AT(whole)},
    {"matrix", TEXT, IN_WALK, AT(matrix_path)},
    {"normalize", SWITCH, IN_RUN, AT(normalize)},
    {"dtype", CHOICE, IN_RUN | IN_EMIT | IN_TERM, AT(type), "f64|f32"},
    {"undirected", SWITCH, IN_READING, AT(input.undirected)},
    {"unweighted", SWITCH, IN_READING, AT(input.unweighted)},
    {"transpose", SWITCH, IN_READING, AT(input.transpose)},
    {"nodes", TEXT, IN_READING, AT(input.nodes)},
    {"duplicates", CHOICE, IN_READING, AT(input.duplicates), "add|last|error"},
    {"format", CHOICE, IN_READING, AT(input.format), "auto|mtx|edges|table|npy"},
    {"output", TEXT, IN_RUN | IN_EMIT, AT(output), .letter = 'o'},
    {"top", COUNT, IN_WALK, AT(top), .most = INT32_MAX},
    {"json", SWITCH, IN_READING | IN_TERM | IN_REGEX, AT(json)},
    {"quiet", SWITCH, IN_RUN, AT(quiet), .letter = 'q'},
    {"device", TEXT, IN_RUN, AT(machine.device)},
    {"compare", SWITCH, IN_RUN, AT(compare)},
    {"no-compare", SWITCH, IN_RUN, AT(no_compare)},
    {"method", CHOICE, IN_RUN, AT(strategy.method), "auto|square|step"},
    {"kernel", TEXT, IN_RUN | IN_EMIT, AT(strategy.kernel)},
    {"explain", SWITCH, IN_RUN, AT(strategy.explain_only)},
    {"repeat", COUNT, IN_RUN, AT(strategy.repeat), .least = 1, .most = 1000000},
    {"threads", COUNT, IN_READING, AT(machine.threads), .least = 1, .most = 1024},
    {"memory", BYTES, IN_RUN, AT(machine.memory)},
    {"tune", SWITCH, IN_RUN, AT(strategy.tune)},
    {"profile", TEXT, IN_RUN, AT(machine.profile)},
    {"size", COUNT, IN_EMIT, AT(size), .least = 1, .most = INT32_MAX},
    {"power", TEXT, IN_EMIT, AT(exponent_text)},
    {"stage", CHOICE, IN_EMIT, AT(stage), "cuda|ptx|c|lets"},
    {"arch", TEXT, IN_EMIT, AT(arch)},
    {"semiring", TEXT, IN_POWER | IN_EMIT, AT(semiring)},
    {"sum", SWITCH, 1 << POWER, AT(sum)},
    {"mod", MODULUS, IN_POWER | IN_EMIT | IN_TERM, AT(modulus)},
    {"zeros", CHOICE, IN_POWER, AT(zeros), "|edge|absent"},
    {"coeffs", TEXT, IN_TERM, AT(coefficients)},
    {"init", TEXT, IN_TERM, AT(initial)},
    {"plot", TEXT, IN_RUN, AT(plot)},
};
const int flag_count = LENGTH(flags);
_Static_assert(LENGTH(flags) <= MOST_FLAGS, "getopt's table is too small");

static bool refuse(const Flag *flag, const char *expected, const char *argument, Error *error)
{
    return fail(error, MATPOW_USAGE, "--%s takes %s; found '%s'", flag->name, expected, argument);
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
    Number number = {0};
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
        *(int *)field = span_among(span_of(argument), flag->choices);
        return *(int *)field >= 0 || refuse(flag, flag->choices, argument, error);
    case COUNT:
        return parse_count(flag, argument, field, error);
    case FRACTION:
    case POSITIVE:
        return parse_real(flag, argument, field, error);
    case BYTES:
        return parse_bytes(flag, argument, field, error);
    default:
        *(uint64_t *)field = strtoull(argument, NULL, 10);
        return true;
    }
}
