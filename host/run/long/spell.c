/* Long integers in decimal. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "run/long/gmp.h"
#include "run/long/longs.h"
#include "run/long/words.h"

/* Writes the digits of a number that is not 0, and spoils it. False if there is no GMP. */
static bool spell_size(uint64_t *size, int64_t length, char *text)
{
#ifdef MATPOW_LIBGMP
    struct {
        GMP_MEMBER(mpn_get_str);
    } gmp;
    void *handle = open_gmp();
    if (!handle || !GMP_BIND(&gmp, handle, mpn_get_str))
        return false;
    while (!size[length - 1])
        length--;
    size_t count = gmp.mpn_get_str((unsigned char *)text, 10, size, length), first = 0;
    while (!text[first])
        first++;
    for (size_t i = first; i < count; i++)
        text[i - first] = (char)('0' + text[i]);
    text[count - first] = '\0';
    return true;
#else
    (void)size, (void)length, (void)text;
    return false;
#endif
}

static bool spell_words(const uint64_t *words, int64_t length, char *text, Error *error)
{
    uint64_t *size = calloc(length + 1, sizeof *size);
    if (!size)
        return out_of_memory(error);
    memcpy(size, words, length * sizeof *size);
    if (sign_word(words[length - 1]))
        negate_words(size, length), *text++ = '-';
    bool spelled = spell_size(size, length, text);
    free(size);
    return spelled || refuse_without_gmp("integers past 64 bits need", error);
}

char *matpow_spell_integer(const matpow_integers *integers, int64_t index, matpow_error *error)
{
    enum { DIGITS_A_WORD = 20 };
    if (index < 0 || index >= integers->count || integers->length < 1)
        return error_set(error, MATPOW_USAGE, "there is no integer %" PRId64, index), nullptr;
    const uint64_t *words = integers->words + index * integers->length;
    int64_t length = needed_words(words, integers->length);
    if (!check_room(1, 64.0 * (double)length, error))
        return nullptr;
    char *text = malloc(DIGITS_A_WORD * length + 3);
    if (!text)
        return (void)out_of_memory(error), nullptr;
    if (length == 1)
        sprintf(text, "%" PRId64, (int64_t)words[0]);
    else if (!spell_words(words, length, text, error))
        return free(text), nullptr;
    return text;
}
