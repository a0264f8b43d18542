/* A priority queue of nodes, least key first. Four children to a parent halve its depth. */
#pragma once

#include <stdint.h>

#include "base/arena.h"

typedef struct {
    double key;
    int32_t node;
} Ranked;

typedef struct {
    Ranked *items;
    int32_t *places; /* for each node: one more than its index among the items, or 0 */
    int64_t count;
} Heap;

static inline Heap new_heap(Arena *arena, int64_t nodes)
{
    return (Heap){NEW(arena, Ranked, nodes), NEW(arena, int32_t, nodes)};
}

static inline void heap_put(Heap *heap, int64_t index, Ranked item)
{
    heap->items[index] = item;
    heap->places[item.node] = (int32_t)index + 1;
}

/* Adds the node, or lowers its key. It must not raise it. */
static inline void heap_lower(Heap *heap, int32_t node, double key)
{
    int64_t index = heap->places[node] ? heap->places[node] - 1 : heap->count++;
    for (; index > 0 && key < heap->items[(index - 1) / 4].key; index = (index - 1) / 4)
        heap_put(heap, index, heap->items[(index - 1) / 4]);
    heap_put(heap, index, (Ranked){key, node});
}

/* The last item still lies just past the end, where it can stand in for missing children: it is
 * never less than itself. So the least of four is found with no branch. */
static inline Ranked heap_pop(Heap *heap)
{
    const Ranked *items = heap->items;
    int64_t end = --heap->count, index = 0;
    Ranked first = items[0], last = items[end];
    for (int64_t a = 1; a < end; a = 4 * index + 1) {
        int64_t b = a + 1, c = a + 2 < end ? a + 2 : end, d = a + 3 < end ? a + 3 : end;
        a += items[b].key < items[a].key;
        c += (d - c) & -(int64_t)(items[d].key < items[c].key);
        a += (c - a) & -(int64_t)(items[c].key < items[a].key);
        if (!(items[a].key < last.key))
            break;
        heap_put(heap, index, items[a]);
        index = a;
    }
    heap_put(heap, index, last);
    heap->places[first.node] = 0;
    return first;
}
