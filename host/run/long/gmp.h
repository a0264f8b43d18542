/* GMP, opened at run time, so that programs need no link flag for it and small jobs never load it.
 * Only this folder knows of it. */
#pragma once

#ifdef MATPOW_LIBGMP

#include <dlfcn.h>
#include <gmp.h>
#include <stddef.h>

static_assert(GMP_NUMB_BITS == 64 && sizeof(long) == 8, "a limb must be a word");

/* null if it is not installed. It stays open. */
static inline void *open_gmp()
{
    void *handle = dlopen("libgmp.so.10", RTLD_LAZY);
    return handle ? handle : dlopen(MATPOW_LIBGMP, RTLD_LAZY);
}

/* GMP's names are macros for its symbols, so a member declared and bound by these is called as
 * `library->mpz_add(...)`. */
#define GMP_MEMBER(name) typeof(name) *name // NOLINT(bugprone-macro-parentheses): it declares
#define GMP_SYMBOL(name) #name
#define GMP_BIND(library, handle, name) ((library)->name = dlsym(handle, GMP_SYMBOL(name)))

#endif
