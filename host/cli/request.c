/* From the arguments to a request that makes sense. */
#include <getopt.h>
#include <unistd.h>

#include "cli/flags.h"
#include "cli/suggest.h"

enum {
    OPERAND = 1,      /* getopt's code for one */
    FIRST_FLAG = 256, /* and for flags[0], clear of the letters */
    MOST_OPERANDS = 4 /* one more than any command line needs */
};

/* The arguments, sorted but not yet understood: what a flag means depends on the command. */
typedef struct {
    const char *operands[MOST_OPERANDS + 1];
    int operand_count;
    const char *values[MOST_FLAGS]; /* at the first row of each name; "" for a switch */
    const char *stranger;           /* the first flag that no command has */
} Words;

static const char *value_of(const Words *words, const char *name)
{
    return words->values[flag_find(name, ANY_COMMAND) - flags];
}

static const Flag *flag_of(int code)
{
    for (int i = 0; i < flag_count; i++)
        if (code == FIRST_FLAG + i || (code && code == flags[i].letter))
            return &flags[i];
    return nullptr;
}

static void add_operand(Words *words, const char *operand)
{
    if (words->operand_count < MOST_OPERANDS)
        words->operands[words->operand_count++] = operand;
}

/* `word` is the last that getopt took. In "-o --json" it has taken a flag for the value. */
static bool add_flag(Words *words, int code, const char *word, Error *error)
{
    const Flag *flag = flag_of(code), *named = flag ? flag : flag_of(optopt);
    if (!flag || (span_starts(span_of(word), "--") && optarg == word))
        return fail(error, MATPOW_USAGE, "--%s %s value", named->name,
                    named->value ? "needs a" : "takes no");
    words->values[flag - flags] = optarg ? optarg : "";
    return true;
}

static bool sort_words(int count, char **arguments, Words *words, Error *error)
{
    /* A digit counts as a letter with an optional value, which lets -2 through as one word. */
    const char *letters = "-:ho:q0::1::2::3::4::5::6::7::8::9::";
    struct option options[MOST_FLAGS + 1] = {{}};
    for (int i = 0; i < flag_count; i++)
        options[i] = (struct option){flags[i].name, flags[i].value != nullptr, nullptr,
                                     FIRST_FLAG + (flag_find(flags[i].name, ANY_COMMAND) - flags)};
    for (int code, at = 1; (code = getopt_long(count, arguments, letters, options, nullptr)) != -1;
         at = optind) {
        if (code == OPERAND || (code < FIRST_FLAG && is_digit(code)))
            add_operand(words, arguments[at]);
        else if (code == '?' && !flag_of(optopt))
            words->stranger = words->stranger ? words->stranger : arguments[at];
        else if (!words->stranger && !add_flag(words, code, arguments[optind - 1], error))
            return false;
    }
    for (int i = optind; i < count; i++)
        add_operand(words, arguments[i]);
    return true;
}

/* A first word that is no command is FILE, unless it is nearly one and there is no such file. */
static bool find_command(const char *word, bool may_be_file, Command *command, Error *error)
{
    Guess guess = {span_of(word)};
    for (*command = WALK; *command <= INFO; ++*command) {
        if (strcmp(word, syntaxes[*command].name) == 0)
            return true;
        guess_offer(&guess, span_of(syntaxes[*command].name));
    }
    *command = SHORT_FORM;
    guess_offer(&guess, span_of("help"));
    if (may_be_file && (!guess.best.at || strpbrk(word, "./") || access(word, F_OK) == 0))
        return true;
    return fail(error, MATPOW_USAGE, "there is no command %s'%s'%s", may_be_file ? "or file " : "",
                word, guess.best.at ? suggest(&guess, "").text : "; see --help");
}

static bool fail_on_stranger(const char *word, Command command, Error *error)
{
    Span typed = {word + strspn(word, "-"), strchrnul(word, '=')};
    Guess guess = {typed};
    for (int i = 0; i < flag_count; i++)
        if (flags[i].commands >> command & 1)
            guess_offer(&guess, span_of(flags[i].name));
    return fail(error, MATPOW_USAGE, "there is no flag %.*s%s", (int)(typed.end - word), word,
                guess.best.at ? suggest(&guess, "--").text : "; see --help");
}

static bool fail_on_misplaced(const Flag *flag, Command command, Error *error)
{
    Command owner = WALK;
    while (!(flag->commands >> owner & 1))
        owner++;
    return fail(error, MATPOW_USAGE, "'matpow_gpu %s' has no --%s; %s has", syntaxes[command].name,
                flag->name, syntaxes[owner].name);
}

static bool apply_flags(const Words *words, Request *request, Error *error)
{
    Command command = request->command;
    if (words->stranger)
        return fail_on_stranger(words->stranger, command, error);
    for (int i = 0; i < flag_count; i++) {
        const Flag *flag = flag_find(flags[i].name, 1 << command);
        if (words->values[i] && !flag)
            return fail_on_misplaced(&flags[i], command, error);
        if (words->values[i] && !flag_apply(flag, words->values[i], request, error))
            return false;
    }
    return true;
}

static bool apply_operands(const Words *words, Request *request, Error *error)
{
    Command command = request->command;
    const Syntax *syntax = &syntaxes[command];
    const char *const *operands = words->operands + (command != SHORT_FORM);
    int count = words->operand_count - (command != SHORT_FORM);
    if (count < syntax->least || count > syntax->most)
        return fail(error, MATPOW_USAGE, "expected %s%s", syntax->usage,
                    command ? "" : ", or walk FILE to run until it settles; see --help");
    for (const Flag *flag = flags; flag < flags + flag_count; flag++)
        if (flag->required && flag->commands >> command & 1 && !value_of(words, flag->name))
            return fail(error, MATPOW_USAGE, "--%s is missing; expected %s", flag->name,
                        syntax->usage);
    request->file = command == TERM ? nullptr : *operands++;
    const char *exponents = command == EMIT ? request->exponent_text : *operands;
    return !exponents || parse_exponents(exponents, request, error);
}

static void fill_in(Request *request)
{
    static const Purpose purposes[COMMAND_COUNT] = {
        [SHORT_FORM] = FOR_WALK, [WALK] = FOR_WALK, [POWER] = FOR_POWER,
        [CLOSURE] = FOR_INFO,    [INFO] = FOR_INFO,
    };
    request->input.purpose = purposes[request->command];
    request->stdout_taken =
        is_standard_stream(request->output) || is_standard_stream(request->matrix_path);
}

bool request_parse(int count, char **arguments, Request *request, Error *error)
{
    *request = (Request){.damping = UNSET, .tolerance = UNSET, .type = UNSET, .top = 10};
    Words words = {};
    if (!sort_words(count, arguments, &words, error))
        return false;
    bool help = words.operand_count && strcmp(words.operands[0], "help") == 0;
    const char *name = words.operands[help];
    if (name && !find_command(name, !help, &request->command, error))
        return false;
    request->help = help || value_of(&words, "help");
    request->version = value_of(&words, "version");
    if ((request->help || request->version) && !words.stranger)
        return true;
    if (!apply_flags(&words, request, error) || !apply_operands(&words, request, error) ||
        !check_conflicts(request, error))
        return false;
    request->method_given = value_of(&words, "method");
    fill_in(request);
    return true;
}
