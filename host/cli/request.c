/* From the arguments to a request that makes sense. */
#include <getopt.h>

#include "cli/flags.h"

static const char *const command_names[] = {"FILE K", "walk",  "power", "closure",
                                            "term",   "regex", "emit",  "info"};

enum { FIRST_FLAG = 256 }; /* getopt's code for flags[0], clear of the letters */

static const Flag *flag_of(int code)
{
    for (int i = 0; i < flag_count; i++)
        if (code == FIRST_FLAG + i || (code && code == flags[i].letter))
            return &flags[i];
    return NULL;
}

static bool fail_on_flag(int code, const char *argument, Error *error)
{
    const Flag *flag = flag_of(optopt);
    if (flag)
        return fail(error, MATPOW_USAGE, "--%s %s value", flag->name,
                    code == ':' ? "needs a" : "takes no");
    if (optopt && is_digit(optopt))
        return fail(error, MATPOW_USAGE, "K must not be negative");
    if (optopt)
        return fail(error, MATPOW_USAGE, "there is no flag -%c; see --help", optopt);
    return fail(error, MATPOW_USAGE, "there is no flag %s; see --help", argument);
}

/* Leaves the other arguments from optind on. */
static bool parse_flags(int count, char **arguments, Request *request, bool *given, Error *error)
{
    struct option options[MOST_FLAGS + 1] = {{0}};
    for (int i = 0; i < flag_count; i++) {
        int argument = flags[i].kind == SWITCH ? no_argument : required_argument;
        options[i] = (struct option){flags[i].name, argument, NULL, FIRST_FLAG + i};
    }
    for (int code; (code = getopt_long(count, arguments, ":ho:q", options, NULL)) != -1;) {
        const Flag *flag = flag_of(code);
        if (!flag)
            return fail_on_flag(code, arguments[optind - 1], error);
        if (!flag_apply(flag, optarg, request, error))
            return false;
        given[flag - flags] = true;
    }
    return true;
}

static bool parse_operands(int count, char **operands, Request *request, Error *error)
{
    static const struct {
        int least, most;
        const char *usage;
    } shapes[] = {{2, 2, "FILE K, or walk FILE to run until it settles; see --help"},
                  {1, 2, "walk FILE [K]"},
                  {2, 2, "power FILE K"},
                  {1, 1, "closure FILE"},
                  {1, 1, "term K --coeffs 1,1 --init 0,1"},
                  {1, 1, "regex FILE --from S --to T,U"},
                  {0, 0, "emit --size N --power K"},
                  {0, 1, "info [FILE]"}};
    for (int command = WALK; count > 0 && command <= INFO; command++)
        if (strcmp(operands[0], command_names[command]) == 0)
            request->command = command;
    int first = request->command != SHORT_FORM;
    count -= first;
    bool incomplete = request->command == EMIT && !(request->size && request->exponent_text);
    if (count < shapes[request->command].least || count > shapes[request->command].most ||
        incomplete)
        return fail(error, MATPOW_USAGE, "expected %s", shapes[request->command].usage);
    int files = count > 0 && request->command != TERM;
    request->file = files ? operands[first] : NULL;
    const char *exponents = count > files ? operands[first + files] : request->exponent_text;
    return !exponents || parse_exponents(exponents, request, error);
}

static bool is_standard(const char *path)
{
    return path && strcmp(path, "-") == 0;
}

static bool check_question(const Request *request, Error *error)
{
    if (request->diagonal && (request->start || request->targets || request->times))
        return fail(error, MATPOW_USAGE, "--diag takes no --from, --to or --times");
    if (request->targets && request->times)
        return fail(error, MATPOW_USAGE, "give --to or --times, not both");
    if (request->follow + is_standard(request->file) + is_standard(request->input.nodes) +
            is_standard(request->restart) + is_standard(request->start) +
            is_standard(request->times) >
        1)
        return fail(error, MATPOW_USAGE, "stdin can serve only one file named -, or --follow");
    return true;
}

static bool check_request(const Request *request, const bool *given, Error *error)
{
    for (int i = 0; i < flag_count; i++)
        if (given[i] && !(flags[i].commands >> request->command & 1))
            return fail(error, MATPOW_USAGE, "'matpow_gpu %s' has no --%s in this version",
                        command_names[request->command], flags[i].name);
    if (request->command != POWER && request->exponent_count > 1)
        return fail(error, MATPOW_USAGE, "only power takes a list for K");
    if (request->exponent_count && request->tolerance != UNSET)
        return fail(error, MATPOW_USAGE, "give K or --tol, not both: walk FILE --tol E");
    if (request->compare && request->no_compare)
        return fail(error, MATPOW_USAGE, "give --compare or --no-compare, not both");
    if (request->json + is_standard(request->output) + is_standard(request->matrix_path) > 1)
        return fail(error, MATPOW_USAGE, "only one of --json, -o - and --matrix - can have stdout");
    return check_question(request, error);
}

bool request_parse(int count, char **arguments, Request *request, Error *error)
{
    *request = (Request){.damping = UNSET, .tolerance = UNSET, .type = UNSET, .top = 10};
    request->strategy.method = (matpow_method)UNSET;
    bool given[MOST_FLAGS] = {0};
    if (!parse_flags(count, arguments, request, given, error))
        return false;
    if (request->help || request->version)
        return true;
    if (!parse_operands(count - optind, arguments + optind, request, error) ||
        !check_request(request, given, error))
        return false;
    request->input.purpose = request->command == POWER  ? FOR_POWER
                             : request->command == INFO ? FOR_INFO
                                                        : FOR_WALK;
    request->method_given = (int)request->strategy.method != UNSET;
    request->strategy.method = request->method_given ? request->strategy.method : MATPOW_AUTO;
    request->stdout_taken = is_standard(request->output) || is_standard(request->matrix_path);
    return true;
}
