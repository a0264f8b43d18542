/* Linear recurrences, against stepping through them and against known values. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/integers.h"
#include "support/command.h"
#include "support/decimal.h"
#include "support/devices.h"

#define HUGE_K 1000000000000000000ULL

static matpow_term find(matpow_recurrence recurrence, uint64_t k)
{
    matpow_term term;
    matpow_error error = {};
    if (!matpow_find_term(&recurrence, k, &term, &error) && strstr(error.message, "GMP"))
        check_skip("GMP is not installed");
    CHECK_DONE(!error.status, error);
    return term;
}

static int64_t find_word(int64_t order, const int64_t *coefficients, const int64_t *initial,
                         uint64_t modulus, uint64_t k)
{
    matpow_term term =
        find((matpow_recurrence){order, coefficients, initial, MATPOW_I64, modulus}, k);
    CHECK(term.integer.count == 1 && term.integer.length == 1);
    int64_t word = (int64_t)*term.integer.words;
    free(term.integer.words);
    return word;
}

static double find_real(int64_t order, const double *coefficients, const double *initial,
                        uint64_t k)
{
    return find((matpow_recurrence){order, coefficients, initial}, k).real;
}

static void expect_failure(matpow_recurrence recurrence, uint64_t k, matpow_status status,
                           const char *words)
{
    matpow_term term;
    matpow_error error = {};
    CHECK(!matpow_find_term(&recurrence, k, &term, &error) && !term.integer.words);
    if (strstr(error.message, "GMP"))
        check_skip("GMP is not installed");
    CHECK_THAT(error.status == status && strstr(error.message, words), "%s", error.message);
}

static void check_residues(int64_t order, uint64_t modulus, bool extreme, uint64_t *seed)
{
    int64_t count = 5 * order + 40, *coefficients = calloc(order + count, sizeof(int64_t));
    int64_t *terms = coefficients + order;
    for (int64_t i = 0; i < 2 * order; i++)
        coefficients[i] = extreme ? -1 : (int64_t)random_bits(seed);
    for (int64_t k = order; k < count; k++)
        for (int64_t i = 0; i < order; i++)
            terms[k] =
                (int64_t)(((__int128)coefficients[i] * terms[k - 1 - i] + terms[k]) % modulus);
    for (int64_t k = count - 1; k >= 0; k -= 1 + order / 2)
        CHECK_THAT(find_word(order, coefficients, terms, modulus, k) ==
                       ((__int128)terms[k] % modulus + modulus) % modulus,
                   "order %ld, modulus %lu, k %ld", order, modulus, k);
    free(coefficients);
}

TEST(residues_match_stepping)
{
    static const uint64_t moduli[] = {1,         2,          10,         1 << 24,
                                      998244353, 1ULL << 56, 1ULL << 62, INT64_MAX};
    static const int64_t orders[] = {1, 2, 3, 4, 5, 8, 9, 17, 66, 341, 513};
    uint64_t seed = 1;
    for (int i = 0; i < LENGTH(moduli); i++)
        for (int j = 0; j < 2 * LENGTH(orders); j++)
            check_residues(orders[j / 2], moduli[i], j % 2, &seed);
}

/* a_k = a_(k-1) + ... + a_(k-order) has a_k = 2 a_(k-1) - a_(k-order-1) too. */
TEST(residues_at_huge_exponents)
{
    enum { ORDER = 1000, PRIME = 998244353 };
    static int64_t ones[ORDER], longer[ORDER + 1] = {2, [ORDER] = -1}, initial[ORDER + 1];
    for (int i = 0; i < ORDER; i++)
        ones[i] = 1, initial[ORDER] += initial[i] = i * i;
    CHECK(find_word(ORDER, ones, initial, PRIME, HUGE_K) ==
          find_word(ORDER + 1, longer, initial, PRIME, HUGE_K));
    CHECK(find_word(2, ones, (int64_t[]){0, 1}, 1000000007, HUGE_K) == 209783453);
    CHECK(find_word(1, (int64_t[]){10}, ones, 3, 1000) == 1);
    CHECK(find_word(2, (int64_t[]){2, -1}, (int64_t[]){0, 1}, INT64_MAX, UINT64_MAX) == 1);
}

TEST(every_digit_matches_stepping)
{
    enum { MOST = 7, COUNT = 130 };
    uint64_t seed = 2;
    for (int trial = 0; trial < 60; trial++) {
        int64_t order = 1 + trial % MOST, coefficients[MOST], initial[MOST];
        int bits = (int[]){0, 1, 5, 63}[trial % 4], count = bits == 63 ? 14 : COUNT;
        Decimal terms[COUNT] = {};
        for (int i = 0; i < order; i++) {
            coefficients[i] = (int64_t)random_bits(&seed) >> (63 - bits);
            terms[i] = decimal_of(initial[i] = (int64_t)random_bits(&seed) >> (63 - bits));
        }
        for (int k = 0; k < count; k++) {
            for (int i = 0; i < order && k >= order; i++)
                add_decimal(&terms[k], coefficients[i], &terms[k - 1 - i]);
            matpow_term term =
                find((matpow_recurrence){order, coefficients, initial, MATPOW_I64}, k);
            check_decimal(&terms[k], &term.integer, 0);
            free(term.integer.words);
        }
    }
}

TEST(short_terms_at_huge_exponents)
{
    CHECK(find_word(2, (int64_t[]){2, -1}, (int64_t[]){0, 1}, 0, HUGE_K) == (int64_t)HUGE_K);
    CHECK(find_word(2, (int64_t[]){1, -1}, (int64_t[]){0, 1}, 0, HUGE_K) == -1);
    CHECK(find_word(2, (int64_t[]){1, 1}, (int64_t[]){0, 0}, 0, HUGE_K) == 0);
    CHECK(find_word(2, (int64_t[]){3, -2}, (int64_t[]){7, 7}, 0, HUGE_K) == 7);
    CHECK(find_word(3, (int64_t[]){4, -5, 2}, (int64_t[]){1, 2, 3}, 0, HUGE_K) ==
          (int64_t)HUGE_K + 1);
    expect_failure((matpow_recurrence){2, (int64_t[]){3, -2}, (int64_t[]){7, 8}, MATPOW_I64},
                   HUGE_K, MATPOW_NO_RESOURCE, "a modulus");
}

/* The initial terms look like 0, 0 modulo the prime that the search for a shorter rule uses. */
TEST(a_shorter_recurrence_is_taken_only_if_it_is_true)
{
    int64_t prime = INT64_MAX - 24;
    CHECK(find_word(2, (int64_t[]){0, 1}, (int64_t[]){0, prime}, 0, HUGE_K + 1) == prime);
}

TEST(reals_match_stepping)
{
    enum { MOST = 6, COUNT = 200 };
    uint64_t seed = 3;
    for (int64_t order = 1; order <= MOST; order++) {
        double coefficients[MOST], initial[MOST];
        long double terms[COUNT] = {};
        for (int i = 0; i < order; i++)
            coefficients[i] = random_unit(&seed), terms[i] = initial[i] = random_unit(&seed);
        for (int k = 0; k < COUNT; k++) {
            for (int i = 0; i < order && k >= order; i++)
                terms[k] += coefficients[i] * terms[k - 1 - i];
            CHECK(fabsl(find_real(order, coefficients, initial, k) / terms[k] - 1) < 0x1.4p-53);
        }
    }
}

TEST(reals_survive_cancellation_and_huge_exponents)
{
    CHECK(find_real(2, (double[]){2.5, -1}, (double[]){1, 0.5}, 1000) == 0x1p-1000);
    CHECK(find_real(2, (double[]){2.5, -1}, (double[]){1, 0.5}, 5000) == 0);
    CHECK(find_real(3, (double[]){3, -3, 1}, (double[]){0.25, 0.25, 0.25}, HUGE_K) == 0.25);
    CHECK(find_real(3, (double[]){3, -3, 1}, (double[]){0, 1, 4}, HUGE_K) == 1e36);
    CHECK(find_real(2, (double[]){0, -1}, (double[]){0, 1.5}, HUGE_K) == 0);
    CHECK(find_real(2, (double[]){0, 4}, (double[]){0, 1.5}, HUGE_K) == 0);
    CHECK(find_real(1, (double[]){1e-300}, (double[]){1e300}, UINT64_MAX) == 0);
    CHECK(find_real(1, (double[]){0x1p100}, (double[]){0x1p-1000}, 15) == 0x1p500);
    CHECK(fabs(find_real(2, (double[]){0.1, 0.9}, (double[]){0, 19}, HUGE_K) - 10) < 4e-15);
    CHECK(fabs(find_real(3, (double[]){1. / 3, 1. / 3, 1. / 3}, (double[]){0, 0, 6}, HUGE_K) - 3) <
          1e-15);
    CHECK(fabs(find_real(2, (double[]){1, 1e-18}, (double[]){1, 1}, HUGE_K) - M_E) < 2e-15);
    expect_failure((matpow_recurrence){2, (double[]){1, 1}, (double[]){0, 1}}, 1477,
                   MATPOW_NO_ANSWER, "overflows");
    expect_failure((matpow_recurrence){2, (double[]){0, 4}, (double[]){0, 1}}, UINT64_MAX,
                   MATPOW_NO_ANSWER, "overflows");
    expect_failure((matpow_recurrence){2, (double[]){2.5, -1}, (double[]){1, 0.5}}, HUGE_K,
                   MATPOW_NO_ANSWER, "cancel");
}

TEST(recurrences_that_make_no_sense_are_refused)
{
    const double one = 1, nan = NAN;
    expect_failure((matpow_recurrence){0, &one, &one}, 5, MATPOW_USAGE, "coefficients");
    expect_failure((matpow_recurrence){1, &one, &one, MATPOW_F32}, 5, MATPOW_USAGE, "f64");
    expect_failure((matpow_recurrence){1, &one, &one, MATPOW_F64, 7}, 5, MATPOW_USAGE, "modulus");
    expect_failure((matpow_recurrence){1, &one, &nan}, 5, MATPOW_BAD_INPUT, "initial term 1");
}

TEST(the_command_takes_lists_as_people_type_them)
{
    static const char *const lists[] = {
        "3,-2",    "'3, -2'",     "'+3 -2'",       "'[3, -2]'",
        "'3;-2;'", "'3,\u22122'", "$T/column.txt", "- < $T/column.txt",
    };
    expect_success(
        "printf '\\357\\273\\277# rule\\r\\n3 # newest\\r\\n\\r\\n-2\\r\\n' > $T/column.txt");
    for (int i = 0; i < LENGTH(lists); i++) {
        const Printed *printed = shell("$M term 10 --init -1,0 --coeffs %s", lists[i]);
        CHECK_THAT(!strcmp(printed->out, "1022\n") && !*printed->err, "%s: %s%s", lists[i],
                   printed->out, printed->err);
    }
    expect_output("$M term 0 --coeffs 1 --init -9223372036854775808", "-9223372036854775808\n");
    expect_output("$M term 1 --coeffs 1 --init -100000000000000000000003 --mod 10", "7\n");
    expect_mention("$M term 90 --coeffs 1,1 --init 0,1 --json", "\"value\": 2880067194370816120,");
}

TEST(the_command_says_what_is_wrong)
{
    expect_error("$M term 5 --coeffs 1,1 --init 1", 2, "which has 2; found 1");
    expect_error("$M term 5 --coeffs 1,,1 --init 1,1", 2, "found '' as number 2");
    expect_error("$M term 5 --coeffs 1,1 --init 1,inf", 2, "--init takes numbers");
    expect_error("$M term 5 --coeffs '[]' --init ' '", 2, "no numbers");
    expect_error("$M term 5 --coeffs absent.txt --init 1", 2, "or a file of them");
    expect_error("echo 1 x > $T/c; $M term 5 --coeffs $T/c --init 1,1", 3, "found 'x'");
    expect_error("$M term 5 --coeffs 0.5 --init 1 --mod 7", 2, "found '0.5'");
    expect_error("$M term 5 --coeffs 1 --init 9223372036854775808", 2, "64 bits");
    expect_error("$M term 5 --coeffs 1 --init -9223372036854775809", 2, "64 bits");
}

TEST(the_command_gives_long_and_real_answers)
{
    need_gmp();
    expect_output("$M term 1e6 --coeffs 1,1 --init 0,1 > $T/f; wc -c < $T/f; head -c 12 $T/f; "
                  "tail -c 13 $T/f",
                  "208989\n195328212870838242546875\n");
    expect_output("$M term 1e18 --coeffs 1/2,0.5 --init 0,3", "2.0\n");
    expect_error("$M term 2000 --coeffs 1,1 --init 0,1 --dtype f64", 5, "overflows");
    expect_error("$M term 1e18 --coeffs 1,1 --init 0,1", 6, "--mod");
}
