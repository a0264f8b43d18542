/* What the command line asks for. */
#pragma once

#include "io/matrix.h"

typedef enum { SHORT_FORM, WALK, POWER, CLOSURE, TERM, REGEX, EMIT, INFO } Command;

typedef enum { ZEROS_UNSAID, ZEROS_EDGE, ZEROS_ABSENT } Zeros;

enum { UNSET = -1 };

typedef struct {
    Command command;
    bool help, version;
    const char *file;
    uint64_t exponents[MATPOW_MOST_EXPONENTS];
    int exponent_count;
    const char *exponent_text; /* as typed */
    bool inverse;              /* they were negative, or 0 */

    double damping, tolerance; /* or UNSET */
    const char *restart, *start, *matrix_path;
    const char *targets, *times;
    const char *coefficients, *initial;
    bool whole, follow, diagonal, sum, normalize;
    const char *semiring;
    uint64_t modulus; /* or 0 */
    Zeros zeros;
    int type; /* a matpow_type, or UNSET */
    ReadOptions input;

    const char *output, *plot;
    int top;
    bool json, quiet;
    bool stdout_taken; /* by a result, so the report goes to stderr */

    matpow_options machine;
    matpow_strategy strategy;
    bool method_given;
    bool compare, no_compare;

    int size;
    matpow_stage stage;
    const char *arch;
} Request;

bool request_parse(int count, char **arguments, Request *request, Error *error);

/* ---- exponents.c ---- */

/* "50", "1e18", "2^40+1", "-2", "1..20" or a list of these with commas. */
bool parse_exponents(const char *text, Request *request, Error *error);
bool parse_modulus(const char *text, uint64_t *modulus, Error *error);

/* ---- conflicts.c ---- */

/* Refuses flags that make no sense together. */
bool check_conflicts(const Request *request, Error *error);

static inline bool is_standard_stream(const char *path)
{
    return path && strcmp(path, "-") == 0;
}
