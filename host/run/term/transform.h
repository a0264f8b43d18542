/* Cyclic convolutions modulo anything below 2^63, by number-theoretic transforms modulo up to three
 * primes. Lengths are powers of two. The first half of a spectrum is the spectrum at half the
 * length. */
#pragma once

#include <stdint.h>

#include "base/arena.h"

typedef struct Transformer Transformer;

/* For lengths up to this, and sums of two convolutions. */
const Transformer *new_transformer(Arena *arena, uint64_t modulus, int64_t longest);
uint64_t *new_spectrum(Arena *arena, const Transformer *transformer);

/* Of `count` residues, and zeros after them. */
void transform(const Transformer *transformer, const uint64_t *residues, int64_t count,
               uint64_t *spectrum, int64_t length);

/* product = a b, plus an earlier product if that is not null. Any of them may be the same. */
void multiply_spectra(const Transformer *transformer, const uint64_t *a, const uint64_t *b,
                      const uint64_t *earlier, uint64_t *product, int64_t length);

/* `count` of the residues of a product, from the `first` on. It spoils the spectrum. */
void recover(const Transformer *transformer, uint64_t *product, int64_t length, int64_t first,
             uint64_t *residues, int64_t count);
