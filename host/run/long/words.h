/* Arithmetic on words: residues, and integers in two's complement, least significant word first. */
#pragma once

#include <stdckdint.h>
#include <stdint.h>

typedef unsigned __int128 TwoWords;

static inline uint64_t times_modulo(uint64_t a, uint64_t b, uint64_t modulus)
{
    return (uint64_t)((TwoWords)a * b % modulus);
}

/* By Euclid's algorithm. x is not a multiple of the prime, which is below 2^63. */
static inline uint64_t inverse_modulo(uint64_t x, uint64_t prime)
{
    int64_t factor = 1, earlier_factor = 0;
    for (uint64_t rest = x % prime, earlier = prime; rest > 1;) {
        uint64_t next = earlier % rest;
        int64_t next_factor = earlier_factor - (int64_t)(earlier / rest) * factor;
        earlier = rest, rest = next;
        earlier_factor = factor, factor = next_factor;
    }
    return factor < 0 ? factor + prime : (uint64_t)factor;
}

/* All ones if a number with this top word is negative, else 0. */
static inline uint64_t sign_word(uint64_t top)
{
    return -(top >> 63);
}

static inline void negate_words(uint64_t *words, int64_t length)
{
    bool carry = true;
    for (int64_t i = 0; i < length; i++)
        carry = ckd_add(&words[i], ~words[i], (uint64_t)carry);
}

/* sum += factor x, dropping what passes the top word. */
static inline void add_words(uint64_t *sum, uint64_t factor, const uint64_t *x, int64_t length)
{
    TwoWords carry = 0;
    for (int64_t i = 0; i < length; i++, carry >>= 64) {
        carry += (TwoWords)factor * x[i] + sum[i];
        sum[i] = (uint64_t)carry;
    }
}

/* How many of its words the number needs. */
static inline int64_t needed_words(const uint64_t *words, int64_t length)
{
    while (length > 1 && words[length - 1] == sign_word(words[length - 2]))
        length--;
    return length;
}
