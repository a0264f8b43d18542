/* Memory that is freed all at once. Each request is its own allocation, so that the sanitizers see
 * its bounds; planning makes only a few thousand. */
#include "base/arena.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef struct Chunk {
    struct Chunk *next;
    max_align_t contents[];
} Chunk;

void *arena_array(Arena *arena, size_t count, size_t size)
{
    Chunk *chunk =
        count < PTRDIFF_MAX / 2 / size ? calloc(1, sizeof(Chunk) + count * size) : nullptr;
    if (!chunk)
        longjmp(arena->escape, 1);
    chunk->next = arena->chunks;
    arena->chunks = chunk;
    if (arena->advise)
        arena->advise(chunk->contents, count * size);
    return chunk->contents;
}

/* The capacity is the next power of two, so it need not be stored. */
void *arena_grow(Arena *arena, void *items, size_t count, size_t size)
{
    enum { LEAST = 16 };
    if (count == 0)
        return arena_array(arena, LEAST, size);
    if (count < LEAST || (count & (count - 1)))
        return items;
    return memcpy(arena_array(arena, 2 * count, size), items, count * size);
}

void arena_free(Arena *arena)
{
    while (arena->chunks) {
        Chunk *next = arena->chunks->next;
        free(arena->chunks);
        arena->chunks = next;
    }
}
