/* Flags that make no sense together. */
#include "cli/request.h"

static int users_of_stdin(const Request *request)
{
    return request->follow + is_standard_stream(request->file) +
           is_standard_stream(request->input.nodes) + is_standard_stream(request->restart) +
           (request->command != REGEX && is_standard_stream(request->start)) +
           is_standard_stream(request->times) + is_standard_stream(request->coefficients) +
           is_standard_stream(request->initial);
}

static int users_of_stdout(const Request *request)
{
    return request->json + is_standard_stream(request->output) +
           is_standard_stream(request->matrix_path);
}

static bool names_svg(const char *path)
{
    const char *extension = strrchr(path, '.');
    return extension && span_is(span_of(extension), ".svg");
}

bool check_conflicts(const Request *request, Error *error)
{
    Span semiring = span_of(request->semiring ? request->semiring : "real");
    bool real = span_is(semiring, "real");
    const struct {
        bool applies;
        const char *message;
    } conflicts[] = {
        {request->command != POWER && request->exponent_count > 1, "only power takes a list for K"},
        {request->exponent_count && request->tolerance != UNSET,
         "give K or --tol, not both: walk FILE --tol E"},
        {request->inverse && !real, "a negative K needs an inverse, so it takes no --semiring"},
        {request->inverse && request->sum, "--sum takes no negative K"},
        {request->diagonal && (request->start || request->targets || request->times),
         "--diag takes no --from, --to or --times"},
        {request->targets && request->times, "give --to or --times, not both"},
        {request->modulus && request->type != UNSET, "--mod is exact, so it takes no --dtype"},
        {request->modulus && request->normalize,
         "--mod needs integers, so it takes no --normalize"},
        {request->modulus && !real, "give --mod or --semiring, not both"},
        {request->zeros && real, "--zeros needs a --semiring, such as min-plus"},
        {request->compare && request->no_compare, "give --compare or --no-compare, not both"},
        {request->plot && !names_svg(request->plot), "--plot writes SVG, so name the file .svg"},
        {users_of_stdout(request) > 1, "only one of --json, -o - and --matrix - can have stdout"},
        {users_of_stdin(request) > 1, "stdin can serve only one file named -, or --follow"},
    };
    for (int i = 0; i < LENGTH(conflicts); i++)
        if (conflicts[i].applies)
            return fail(error, MATPOW_USAGE, "%s", conflicts[i].message);
    return true;
}
