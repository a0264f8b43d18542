/* `term`: two lists of numbers in, one number out. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "cli/run.h"
#include "io/allocate.h"
#include "io/bytes.h"
#include "io/value.h"

typedef struct {
    const char *flag;
    Bytes file;
    int64_t count;
    Value *values;
    void *typed;             /* the same, as the library takes them */
    Span fraction, too_long; /* the first of each, if there is one */
} List;

static bool is_separator(char c)
{
    return is_blank(c) || is_line_end(c) || c == ',' || c == ';';
}

static Span trimmed(Span text)
{
    while (text.at < text.end && (is_blank(*text.at) || is_line_end(*text.at)))
        text.at++;
    while (text.at < text.end && (is_blank(text.end[-1]) || is_line_end(text.end[-1])))
        text.end--;
    return text;
}

/* Without a byte-order mark, or the brackets that a program prints around a list. */
static Span bare(Span text)
{
    text.at += 3 * span_starts(text, "\ufeff");
    text = trimmed(text);
    const char *pair = span_size(text) > 1 && *text.at ? strchr("[({", *text.at) : nullptr;
    if (pair && text.end[-1] == (*pair == '(' ? ')' : *pair + 2))
        return trimmed((Span){text.at + 1, text.end - 1});
    return text;
}

/* The next number, with what follows it: blanks, comments, and at most one comma or semicolon. So
 * the word is empty where a number is missing. */
static Span take_word(Span *text)
{
    Span word = {text->at, text->at};
    while (word.end < text->end && !is_separator(*word.end) && *word.end != '#')
        word.end++;
    bool parted = false, comment = false;
    for (text->at = word.end; text->at < text->end; text->at++) {
        char c = *text->at;
        comment = c == '#' || (comment && !is_line_end(c));
        bool parts = !comment && (c == ',' || c == ';');
        if (!comment && (!is_separator(c) || (parts && parted)))
            break;
        parted |= parts;
    }
    return word;
}

/* Text that was pasted from a page has the minus sign of print. */
static bool parse_word(Span word, uint64_t modulus, Literal *literal)
{
    bool minus = span_starts(word, "\u2212") && span_size(word) > 3 && !strchr("+-", word.at[3]);
    word.at += 3 * minus;
    if (!literal_parse(word, modulus, literal))
        return false;
    literal->value.real *= minus ? -1 : 1;
    return !literal->imaginary && isfinite(literal->value.real);
}

static bool parse_list(Span text, uint64_t modulus, List *list, Error *error)
{
    if (!(list->values = io_allocate(span_size(text) / 2 + 1, sizeof *list->values, error)))
        return false;
    if (span_starts(text, "#"))
        take_word(&text);
    while (text.at < text.end) {
        Span word = take_word(&text);
        Literal literal;
        if (!parse_word(word, modulus, &literal))
            return fail(error, list->file.data ? MATPOW_BAD_INPUT : MATPOW_USAGE,
                        "%s takes numbers such as 3,-2 or 0.5,1/2, or a file of them; found '%.*s' "
                        "as number %" PRId64,
                        list->flag, SHOWN(word), list->count + 1);
        if (!literal.integer && !list->fraction.at)
            list->fraction = word;
        if (!list->too_long.at && (literal.value.real < -0x1p63L || literal.value.real >= 0x1p63L))
            list->too_long = word;
        list->values[list->count++] = literal.value;
    }
    return list->count > 0 || fail(error, MATPOW_USAGE, "%s has no numbers", list->flag);
}

/* What reads as numbers is numbers, whatever files there are. */
static bool read_list(const char *given, uint64_t modulus, List *list, Error *error)
{
    Error problem = {};
    if (parse_list(bare(span_of(given)), modulus, list, &problem))
        return true;
    if (strcmp(given, "-") != 0 && access(given, F_OK) != 0)
        return pass_on(&problem, error);
    free(list->values);
    *list = (List){list->flag};
    return bytes_load(given, &list->file, error) &&
           parse_list(bare(bytes_span(&list->file)), modulus, list, error);
}

static bool choose_type(const Request *request, const List *coefficients, const List *initial,
                        matpow_type *type, Error *error)
{
    Span fraction = coefficients->fraction.at ? coefficients->fraction : initial->fraction;
    Span too_long = coefficients->too_long.at ? coefficients->too_long : initial->too_long;
    *type = fraction.at || request->type != UNSET ? MATPOW_F64 : MATPOW_I64;
    if (coefficients->count != initial->count)
        return fail(error, MATPOW_USAGE,
                    "--init needs one number for each of --coeffs, which has %" PRId64
                    "; found %" PRId64,
                    coefficients->count, initial->count);
    if (fraction.at && request->modulus)
        return fail(error, MATPOW_USAGE, "--mod needs integers; found '%.*s'", SHOWN(fraction));
    if (too_long.at && *type == MATPOW_I64)
        return fail(error, MATPOW_USAGE,
                    "'%.*s' does not fit in 64 bits; use --dtype f64 for floats, or --mod M for "
                    "residues",
                    SHOWN(too_long));
    return true;
}

static bool convert_list(List *list, matpow_type type, Error *error)
{
    list->typed = io_allocate(list->count, type_width(type), error);
    for (int64_t i = 0; list->typed && i < list->count; i++)
        store_typed(list->typed, type, i, list->values[i]);
    return list->typed;
}

static void free_list(List *list)
{
    free(list->values);
    free(list->typed);
    bytes_free(&list->file);
}

static char *spell_term(const matpow_term *term, matpow_type type, Error *error)
{
    if (type == MATPOW_I64)
        return matpow_spell_integer(&term->integer, 0, error);
    char *text = io_allocate(NUMBER_ROOM + 1, 1, error);
    if (text)
        *print_double(text, term->real) = '\0';
    return text;
}

static bool print_term(Run *run, const matpow_recurrence *recurrence, Error *error)
{
    matpow_term term;
    double start = seconds_now();
    bool exact = recurrence->type == MATPOW_I64 && !recurrence->modulus;
    if (!matpow_find_term(recurrence, run->request->exponents[0], &term, error))
        return exact && advise_short_numbers(error);
    double found = seconds_now();
    run->value = spell_term(&term, recurrence->type, error);
    free(term.integer.words);
    if (!run->value)
        return false;
    run->device.kind = "cpu";
    run->arithmetic = exact ? "exact" : recurrence->modulus ? "modular" : "f64";
    run->work =
        (matpow_report){"square", .products = term.products, .seconds.compute = found - start};
    run->write_seconds = seconds_now() - found;
    if (run->request->json)
        print_json(run, nullptr);
    else
        puts(run->value);
    return true;
}

bool command_term(Run *run, Error *error)
{
    const Request *request = run->request;
    List coefficients = {"--coeffs"}, initial = {"--init"};
    matpow_type type;
    bool done = read_list(request->coefficients, request->modulus, &coefficients, error) &&
                read_list(request->initial, request->modulus, &initial, error) &&
                choose_type(request, &coefficients, &initial, &type, error) &&
                convert_list(&coefficients, type, error) && convert_list(&initial, type, error) &&
                print_term(run,
                           &(matpow_recurrence){coefficients.count, coefficients.typed,
                                                initial.typed, type, request->modulus},
                           error);
    free_list(&coefficients);
    free_list(&initial);
    return done;
}
