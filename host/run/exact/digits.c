/* The results of an exact run, as words that are lengthened when a value needs it. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/integers.h"
#include "run/exact/exact.h"
#include "run/long/words.h"

static bool refuse_words(Error *error)
{
    return fail(error, MATPOW_NO_ANSWER,
                "the result does not fit in int64; ask for every digit, or use floats "
                "or a modulus");
}

bool check_length(const Work *work, double bits)
{
    if (wants_words(work))
        return bits <= 63.01 || refuse_words(work->error);
    return bits < 63 || check_room((double)order_results(work->query.order), bits, work->error);
}

/* Moves each number to its place for a new length, in room that suffices for both. */
static void set_length(matpow_integers *digits, int64_t length)
{
    int64_t old = digits->length, kept = smaller(old, length);
    for (int64_t turn = 0; turn < digits->count && length != old; turn++) {
        int64_t i = length < old ? turn : digits->count - 1 - turn;
        uint64_t *to = memmove(digits->words + i * length, digits->words + i * old, kept * 8);
        for (int64_t word = kept; word < length; word++)
            to[word] = sign_word(to[kept - 1]);
    }
    digits->length = length;
}

/* They grow by a quarter at least, so that a long list of exponents does not move them often. */
bool reserve_digits(Work *work, double bits)
{
    matpow_integers *digits = &work->digits;
    if (bits + 1.01 < 64.0 * (double)digits->length)
        return true;
    int64_t count = order_results(work->query.order);
    int64_t length = larger((int64_t)(bits + 1.01) / 64 + 1, digits->length * 5 / 4);
    if (length > 1 && !check_room((double)count, bits, work->error))
        return false;
    uint64_t *words = digits->words ? realloc(digits->words, count * length * sizeof *words)
                                    : calloc(count * length, sizeof *words);
    if (!words)
        return out_of_memory(work->error);
    prefer_huge_pages(words, count * length * sizeof *words);
    *digits = (matpow_integers){count, digits->words ? digits->length : length, words};
    set_length(digits, length);
    return true;
}

bool store_column(Work *work, int result, int64_t matrix, int64_t column, const Element *values)
{
    const Query *query = &work->query;
    for (int64_t node = 0; node < query->pattern.nodes; node++) {
        int64_t place = place_of(query, node, column);
        if (place < 0)
            continue;
        const Element *value = &values[node];
        double bits = long_of(*value)->is_long ? longest_bits(&work->longs, value, 1) : 0;
        if (bits > 0 && wants_words(work) && isfinite(bits))
            return refuse_words(work->error);
        if (isinf(bits) ? !check_room(1, bits, work->error) : !reserve_digits(work, bits))
            return false;
        place += first_value(query, result, matrix);
        export_long(&work->longs, *value, work->digits.words + place * work->digits.length,
                    work->digits.length);
    }
    return true;
}

bool finish_digits(Work *work)
{
    matpow_integers *digits = &work->digits;
    int64_t length = 1;
    for (int64_t i = 0; i < digits->count && length < digits->length; i++)
        length = larger(length, needed_words(digits->words + i * digits->length, digits->length));
    if (wants_words(work) && length > 1)
        return refuse_words(work->error);
    set_length(digits, length);
    if (wants_words(work))
        memcpy(work->query.data.output, digits->words, digits->count * sizeof *digits->words);
    return true;
}
