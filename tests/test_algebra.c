/* The stage-oblivious core: the same functions on numbers and on names. */
#include <math.h>
#include <string.h>

#include "algebra/values.h"
#include "base/integers.h"
#include "plan/schedule.h"
#include "stage/print.h"
#include "support/check.h"

static Arena arena;

/* Integers under + or *, modulo something, counting their products. */
typedef struct {
    Monoid monoid;
    bool adding;
    uint64_t modulus;
    int products;
} Integers;

static uint64_t *boxed(uint64_t number)
{
    uint64_t *box = NEW(&arena, uint64_t, 1);
    *box = number;
    return box;
}

static void *integer_one(Monoid *monoid)
{
    return boxed(!((Integers *)monoid)->adding);
}

static void *integer_multiply(Monoid *monoid, void *a, void *b)
{
    Integers *integers = (Integers *)monoid;
    unsigned __int128 x = *(uint64_t *)a, y = *(uint64_t *)b;
    integers->products++;
    return boxed((uint64_t)((integers->adding ? x + y : x * y) % integers->modulus));
}

static uint64_t integer_power(bool adding, uint64_t modulus, uint64_t x, uint64_t k, int *products)
{
    Integers integers = {{integer_one, integer_multiply}, adding, modulus};
    uint64_t result = *(uint64_t *)power(&integers.monoid, &x, k);
    *products = integers.products;
    return result;
}

TEST(power_serves_any_monoid)
{
    int products;
    CHECK(integer_power(false, 3, 10, 1000, &products) == 1);
    CHECK(integer_power(true, UINT64_MAX, 5, 7, &products) == 35);
    CHECK(integer_power(false, UINT64_MAX, 5, 7, &products) == 78125);
    CHECK(integer_power(false, 97, 5, 0, &products) == 1 && products == 0);
}

TEST(power_reaches_any_exponent_in_no_more_products_than_binary)
{
    uint64_t seed = 1;
    for (int i = 0; i < 5000; i++) {
        uint64_t k = i < 2000 ? (uint64_t)i + 1 : random_bits(&seed) >> i % 40 | 2;
        int products, binary = 62 - __builtin_clzll(k) + __builtin_popcountll(k);
        CHECK(integer_power(true, UINT64_MAX, 1, k, &products) == k && products <= binary);
    }
}

TEST(power_finds_the_shortest_chains_of_common_exponents)
{
    const int shortest[][2] = {{15, 5}, {50, 7}, {63, 8}, {100, 8}, {255, 10}, {1000, 12}};
    for (int i = 0; i < LENGTH(shortest); i++) {
        int products;
        integer_power(true, UINT64_MAX, 1, shortest[i][0], &products);
        CHECK_THAT(products == shortest[i][1], "K = %d took %d", shortest[i][0], products);
    }
}

static Matrix matrix_power(Lets *lets, const char *semiring, Matrix x, uint64_t k)
{
    MatrixMonoid matrices =
        matrix_monoid(lets, find_semiring(&arena, semiring, 0, &(Error){}), x.rows, known(0));
    return *(Matrix *)power(&matrices.monoid, &x, k);
}

TEST(numbers_compute_and_bind_nothing)
{
    Lets lets = {&arena, {MATPOW_F64}};
    Matrix identity = matrix_power(&lets, "real", matrix_of_numbers(&arena, 3, 3, 1, 0), 5);
    Matrix ones = matrix_power(&lets, "real", matrix_of_numbers(&arena, 3, 3, 1, 1), 5);
    for (int i = 0; i < 9; i++)
        CHECK(is_number(identity.entries[i].value, i % 4 == 0) &&
              is_number(ones.entries[i].value, 81));
    CHECK(lets.count == 0);
}

static int operations(const char *semiring, int size, uint64_t k)
{
    Lets lets = {&arena, {MATPOW_F64}};
    matrix_power(&lets, semiring, matrix_of_names(&lets, "x", size, size), k);
    return lets.count - lets.input_count;
}

TEST(names_bind_only_what_is_needed)
{
    CHECK(operations("real", 1, 13) == 5);
    CHECK(operations("real", 2, 2) <= 8);
    CHECK(operations("min-plus", 2, 2) <= 12);
    CHECK(operations("real", 4, 0) == 0 && operations("real", 4, 1) == 0);
}

TEST(known_entries_fold_away)
{
    Lets lets = {&arena, {MATPOW_F64}};
    Matrix shear = matrix_of_numbers(&arena, 2, 2, 1, 0);
    *value_at(shear, 0, 1) = stage_input(&lets, "t");
    Matrix result = matrix_power(&lets, "real", shear, 8);
    CHECK(is_number(*value_at(result, 0, 0), 1) && is_number(*value_at(result, 1, 0), 0));
    Text text = {&arena};
    print_lets(&text, &lets, 0, lets.count, "T");
    CHECK_THAT(
        strcmp(text.chars,
               "    const T t0 = t + t;\n    const T t1 = t0 + t0;\n    const T t2 = t1 + t1;\n") ==
            0,
        "%s", text.chars);
}

TEST(equal_expressions_share_a_let)
{
    Lets lets = {&arena, {MATPOW_F64}};
    Val a = stage_input(&lets, "a"), b = stage_input(&lets, "b"), sums[300];
    for (int i = 0; i < LENGTH(sums); i++)
        sums[i] = stage_binary(&lets, OP_ADD, a, known(i + 1));
    for (int i = 0; i < LENGTH(sums); i++)
        CHECK(same_value(sums[i], stage_binary(&lets, OP_ADD, known(i + 1), a)));
    CHECK(lets.count == 2 + LENGTH(sums));
    CHECK(!same_value(stage_binary(&lets, OP_SUBTRACT, a, b),
                      stage_binary(&lets, OP_SUBTRACT, b, a)));
    CHECK(same_value(stage_binary(&lets, OP_MIN, a, a), a));
}

TEST(formulas_mean_what_they_say)
{
    const struct {
        const char *text;
        double value;
    } cases[] = {{"a + b * c", 17},   {"(a + b) * c", 25},      {"a - b - c", -6},
                 {"-a + 10", 8},      {"max(a, min(b, c))", 3}, {"fma(a,b,c)", 11},
                 {"-inf", -INFINITY}, {"1.5e1 / a - .25", 7.25}};
    for (int i = 0; i < LENGTH(cases); i++) {
        Formula formula;
        CHECK(parse_formula(&arena, cases[i].text, &formula, &(Error){}));
        Val value = apply_formula(&(Lets){&arena}, &formula, known(2), known(3), known(5));
        CHECK_THAT(is_number(value, cases[i].value), "%s is %g", cases[i].text,
                   (double)value.number);
    }
}

TEST(text_that_is_no_formula_is_refused)
{
    char nested[200] = {};
    const char *cases[] = {"",        "a +",  "min(a)", "a b",
                           "exit(1)", "a; b", "1.5e",   memset(nested, '(', 199)};
    for (int i = 0; i < LENGTH(cases); i++) {
        Error error = {};
        CHECK_THAT(!parse_formula(&arena, cases[i], &(Formula){}, &error), "%s", cases[i]);
        CHECK(error.status == MATPOW_USAGE && strstr(error.message, "expected"));
    }
}

/* Plays the schedule on exponents, in its slots. */
static void check_schedule(const uint64_t *exponents, int count, InputSlot input, bool in_place)
{
    Schedule schedule = make_schedule(&arena, exponents, count, false);
    Slots slots = assign_slots(&arena, &schedule, input, in_place);
    uint64_t *held = NEW(&arena, uint64_t, slots.count + 1) + 1,
             *results = NEW(&arena, uint64_t, count);
    held[slots.of_step[0]] = 1;
    for (int i = 1; i < schedule.count; i++) {
        const Step *step = &schedule.steps[i];
        int left = slots.of_step[step->left], right = slots.of_step[step->right],
            into = slots.of_step[i];
        CHECK(in_place || (into != left && into != right));
        held[into] = held[left] + held[right];
        if (step->result != NONE)
            results[step->result] = held[into];
    }
    CHECK(input == INPUT_REUSED || held[slots.of_step[0]] == 1);
    for (int i = 0; i < count; i++) {
        int first = 0;
        while (exponents[first] != exponents[i])
            first++;
        CHECK(exponents[i] < 2 || results[first] == exponents[i]);
    }
}

TEST(schedules_reach_every_exponent_within_their_slots)
{
    uint64_t seed = 2, exponents[6];
    for (int i = 0; i < 2000; i++) {
        for (int j = 0; j < LENGTH(exponents); j++)
            exponents[j] = random_bits(&seed) >> (i % 3 ? 58 : i % 64);
        check_schedule(exponents, 1 + i % LENGTH(exponents), (InputSlot)(i / 6 % 3), i / 18 % 2);
        arena_free(&arena);
    }
}

TEST(lists_of_exponents_share_their_products)
{
    uint64_t range[20];
    for (int i = 0; i < LENGTH(range); i++)
        range[i] = i + 1;
    Schedule schedule = make_schedule(&arena, range, LENGTH(range), false);
    CHECK(product_count(&schedule) == 19);
    CHECK(assign_slots(&arena, &schedule, INPUT_REUSED, true).count == 2);
    schedule = make_schedule(&arena, (uint64_t[]){10, 1, 5}, 3, false);
    CHECK(strcmp(spell_schedule(&arena, &schedule), "2 4 5 10") == 0);
    schedule = make_schedule(&arena, (uint64_t[]){50}, 1, false);
    CHECK(strcmp(spell_schedule(&arena, &schedule), "2 3 6 12 24 25 50") == 0);
}
