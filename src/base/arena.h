/* Memory that is freed all at once. Code that owns nothing but arena memory need not check each
 * allocation: running out jumps to `escape`, which the owner sets with setjmp before calling it. */
#pragma once

#include <setjmp.h>
#include <stddef.h>

typedef struct {
    struct Chunk *chunks;
    jmp_buf escape;
    void (*advise)(void *memory, size_t bytes); /* if set, is shown each array before its use */
} Arena;

/* Zeroed, and aligned for any type. */
[[gnu::returns_nonnull]] void *arena_array(Arena *arena, size_t count, size_t size);

/* Returns an array that holds the `count` items and has room for one more. The array must have
 * been grown only by this function, from null. */
[[gnu::returns_nonnull]] void *arena_grow(Arena *arena, void *items, size_t count, size_t size);
void arena_free(Arena *arena);

#define NEW(arena, type, count) ((type *)arena_array(arena, count, sizeof(type)))

/* `*APPEND(arena, items, count) = item`, where the item must not read `count`. */
#define APPEND(arena, items, count)                                                                \
    ((items) = arena_grow(arena, items, count, sizeof(typeof(*(items)))), &(items)[(count)++])
