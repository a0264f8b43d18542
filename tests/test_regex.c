/* Expressions for automata, against running the automaton on every short word. */
#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/integers.h"
#include "matpow.h"
#include "support/check.h"
#include "support/command.h"

enum { MOST_EDGES = 16, LONGEST_WORD = 5 };

static const char alphabet[] = "ab*";
static const char *const symbols[] = {"a", "b", "*", "a", "b", "", "ab"};

typedef struct {
    matpow_automaton job;
    int32_t from[MOST_EDGES], to[MOST_EDGES], start, ends[2];
    const char *symbols[MOST_EDGES];
} Sample;

static void make_sample(Sample *sample, uint64_t seed)
{
    *sample = (Sample){};
    int states = 1 + (int)(random_bits(&seed) % 6),
        edges = 1 + (int)(random_bits(&seed) % (2 * states + 3));
    for (int i = 0; i < edges; i++) {
        sample->from[i] = (int32_t)(random_bits(&seed) % states);
        sample->to[i] = (int32_t)(random_bits(&seed) % states);
        sample->symbols[i] = symbols[random_bits(&seed) % LENGTH(symbols)];
    }
    sample->start = sample->from[0];
    sample->ends[0] = sample->to[edges - 1],
    sample->ends[1] = (int32_t)(random_bits(&seed) % states);
    sample->job = (matpow_automaton){
        states, edges, sample->from, sample->to, sample->symbols, &sample->start, sample->ends,
        1,      2};
}

/* `idle` has the states that were passed since the last letter. */
static bool accepts(const Sample *sample, int state, const char *word, unsigned idle)
{
    if (!*word && (state == sample->ends[0] || state == sample->ends[1]))
        return true;
    for (int i = 0; i < sample->job.edges && !(idle >> state & 1); i++) {
        size_t length = strlen(sample->symbols[i]);
        if (sample->from[i] == state && strncmp(word, sample->symbols[i], length) == 0 &&
            accepts(sample, sample->to[i], word + length, length ? 0 : idle | 1 << state))
            return true;
    }
    return false;
}

/* Words in order of length. False past the last. */
static bool spell_word(int number, char word[LONGEST_WORD + 1])
{
    int length = 0;
    for (; number > 0 && length < LONGEST_WORD; number = (number - 1) / 3)
        word[length++] = alphabet[(number - 1) % 3];
    word[length] = '\0';
    return number == 0;
}

TEST(an_expression_matches_just_what_its_automaton_accepts)
{
    for (uint64_t seed = 0; seed < 400; seed++) {
        Sample sample;
        make_sample(&sample, seed);
        char *expression = matpow_regex(&sample.job, &(matpow_error){}), *anchored,
             word[LONGEST_WORD + 1];
        regex_t compiled;
        CHECK(expression && asprintf(&anchored, "^%s$", expression) > 0);
        CHECK_THAT(regcomp(&compiled, anchored, REG_EXTENDED | REG_NOSUB) == 0, "%s", anchored);
        for (int number = 0; spell_word(number, word); number++)
            CHECK_THAT(accepts(&sample, sample.start, word, 0) ==
                           !regexec(&compiled, word, 0, nullptr, 0),
                       "seed %d: %s on '%s'", (int)seed, expression, word);
        regfree(&compiled);
        free(anchored), free(expression);
    }
}

static FILE *create(const char *name)
{
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", check_folder(), name);
    FILE *file = fopen(path, "w");
    CHECK(file);
    return file;
}

static void write_sample(const Sample *sample)
{
    FILE *automaton = create("automaton"), *words = create("words"), *wanted = create("wanted");
    for (int i = 0; i < sample->job.edges; i++)
        fprintf(automaton, "q%d q%d %s\n", sample->from[i], sample->to[i],
                *sample->symbols[i] ? sample->symbols[i] : "<eps>");
    char word[LONGEST_WORD + 1];
    for (int number = 0; spell_word(number, word); number++) {
        fprintf(words, "%s\n", word);
        if (accepts(sample, sample->start, word, 0))
            fprintf(wanted, "%s\n", word);
    }
    fclose(automaton), fclose(words), fclose(wanted);
}

TEST(grep_and_python_take_the_commands_expression)
{
    need_program("python3");
    for (uint64_t seed = 1000; seed < 1012; seed++) {
        Sample sample;
        make_sample(&sample, seed);
        sample.ends[1] = sample.ends[0];
        write_sample(&sample);
        const Printed *printed =
            shell("cd $T; e=$($M regex automaton --from q%d --to q%d) && grep -Ex -e \"$e\" words "
                  "| cmp - wanted "
                  "&& python3 -S -W error -c 'import re, sys; sys.stdout.writelines(w for w in "
                  "sys.stdin if "
                  "re.fullmatch(sys.argv[1], w[:-1]))' \"$e\" <words | cmp - wanted",
                  sample.start, sample.ends[0]);
        CHECK_THAT(printed->status == 0, "seed %d: %s%s", (int)seed, printed->out, printed->err);
    }
}

TEST(expressions_are_simplified_and_symbols_stay_text)
{
    const struct {
        const char *lines, *expression;
    } cases[] = {{"s t a\\nt t a", "a+\n"},
                 {"s t a\\ns t b\\ns t c\\ns t <eps>", "[abc]?\n"},
                 {"s u a\\ns v a\\nu t b\\nv t .", "a(b|\\.)\n"},
                 {"s t ε\\nt t é", "(é)*\n"},
                 {"s t $(x)|[y]", "\\$\\(x\\)\\|\\[y]\n"},
                 {"A title\\nFrom,To,Symbol\\r\\ns,u,\",\"\\r\\n\\r\\nu,t,\"\"\"\"", ",\"\n"},
                 {"s u ,\\nu t \" \"", ", \n"},
                 {"state symbol next\\ns a u\\nu b t", "ab\n"},
                 {"note,label,to,from\\nx,a,u,s\\n,b,t,u", "ab\n"},
                 {"s t <eps>", "^$\n"}};
    for (int i = 0; i < LENGTH(cases); i++) {
        const Printed *printed =
            shell("printf '%s\\n' | $M regex - --from s --to t", cases[i].lines);
        CHECK_THAT(strcmp(printed->out, cases[i].expression) == 0, "case %d: %s%s", i, printed->out,
                   printed->err);
    }
}

TEST(what_is_no_automaton_or_too_large_is_refused)
{
    expect_error("printf 's t a\\ns t\\n' | $M regex - --from s --to t", 3, ":2");
    expect_error("echo s t a | $M regex - --from s --to u", 3, "'u'");
    expect_error("printf 's t \\377\\n' | $M regex - --from s --to t", 3, "UTF-8");
    expect_error("seq 600 | sed 's/.*/& 0 a/' | $M regex - --from 1 --to 0", 3, "500 states");
    expect_error("for i in $(seq 40); do seq 40 | sed \"s/.*/$i & x$i.&/\"; done | $M regex - "
                 "--from 1 --to 2",
                 6, "too large");
}

TEST(json_has_the_expression_as_its_value)
{
    expect_mention("echo s t . | $M regex - --from s --to t --json", "\"value\": \"\\\\.\", ");
    expect_mention("printf 's t a\\nT s b' | $M regex - --from s --to t --json",
                   "\"notes\": [\"'t' and 'T' are different states\"]");
}
