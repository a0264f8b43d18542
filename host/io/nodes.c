/* What the nodes are called, and finding one by its label. */
#include "io/nodes.h"

#include <stdlib.h>

#include "io/allocate.h"

const char *node_label(const Nodes *nodes, int64_t node, char room[NUMBER_ROOM])
{
    if (nodes->names)
        return nodes->names[node];
    *print_integer(room, nodes->ids ? nodes->ids[node] : nodes->first + node) = '\0';
    return room;
}

/* FNV-1a, blind to letter case so that a search passes every spelling of a name. */
static uint64_t hash_name(Span name)
{
    uint64_t hash = 0xcbf29ce484222325;
    for (const char *at = name.at; at < name.end; at++)
        hash = (hash ^ (uint8_t)lower_case(*at)) * 0x100000001b3;
    return hash ^ hash >> 32;
}

/* The slot that has the name or is free for it. `twin` is set on passing another spelling. */
static int32_t *slot_of(const Nodes *nodes, Span name, int64_t *twin)
{
    for (uint64_t place = hash_name(name);; place++) {
        int32_t *slot = &nodes->slots[place & (nodes->slot_count - 1)];
        if (!*slot)
            return slot;
        Span other = span_of(nodes->names[*slot - 1]);
        if (!spans_alike(name, other))
            continue;
        if (memcmp(name.at, other.at, span_size(name)) == 0)
            return slot;
        *twin = *slot - 1;
    }
}

static void fill_slots(Nodes *nodes)
{
    memset(nodes->slots, 0, nodes->slot_count * sizeof *nodes->slots);
    for (int64_t node = 0, twin; node < nodes->count; node++)
        *slot_of(nodes, span_of(nodes->names[node]), &twin) = node + 1;
}

/* There is room for half as many names as slots. */
static bool make_room(Nodes *nodes, Error *error)
{
    if (nodes->names && 2 * nodes->count < nodes->slot_count && nodes->count < MOST_NODES)
        return true;
    if (nodes->count == MOST_NODES)
        return fail(error, MATPOW_BAD_INPUT, "there are more than %d nodes", MOST_NODES);
    int64_t slot_count = larger(2 * nodes->slot_count, 64);
    char **names = io_grow(nodes->names, nodes->count, slot_count / 2, sizeof *names, error);
    if (!names)
        return false;
    nodes->names = names;
    int32_t *slots = io_grow(nodes->slots, nodes->slot_count, slot_count, sizeof *slots, error);
    if (!slots)
        return false;
    nodes->slots = slots;
    nodes->slot_count = slot_count;
    fill_slots(nodes);
    return true;
}

int64_t node_add(Nodes *nodes, Span name, Error *error)
{
    if (!make_room(nodes, error))
        return -1;
    int64_t twin = -1;
    int32_t *slot = slot_of(nodes, name, &twin);
    if (*slot)
        return *slot - 1;
    char *copy = io_allocate(span_size(name) + 1, 1, error);
    if (!copy)
        return -1;
    nodes->names[nodes->count] = memcpy(copy, name.at, span_size(name));
    nodes->longest_name = larger(nodes->longest_name, span_size(name));
    nodes->labelled = true;
    if (twin >= 0) {
        nodes->twins[0] = nodes->names[twin];
        nodes->twins[1] = copy;
    }
    *slot = nodes->count + 1;
    return nodes->count++;
}

bool nodes_spell_out(Nodes *nodes, Error *error)
{
    if (nodes->names)
        return true;
    Nodes numbers = *nodes;
    char room[NUMBER_ROOM];
    bool spelled = true;
    *nodes = (Nodes){};
    for (int64_t node = 0; spelled && node < numbers.count; node++)
        spelled = node_add(nodes, span_of(node_label(&numbers, node, room)), error) >= 0;
    nodes_free(&numbers);
    return spelled;
}

static int compare_ids(const void *a, const void *b)
{
    return *(const int32_t *)a - *(const int32_t *)b;
}

int64_t node_find(const Nodes *nodes, Span label)
{
    if (nodes->slots) {
        int64_t twin = -1;
        int32_t found = *slot_of(nodes, label, &twin);
        return found ? found - 1 : twin;
    }
    int64_t number = number_count(label);
    if (number < nodes->first || number > INT32_MAX)
        return -1;
    if (!nodes->ids)
        return number - nodes->first < nodes->count ? number - nodes->first : -1;
    int32_t id = number, *found = bsearch(&id, nodes->ids, nodes->count, sizeof id, compare_ids);
    return found ? found - nodes->ids : -1;
}

/* Grows with the value of an integer of any length; words come after all integers. */
static int magnitude(const char *name, const char **digits)
{
    bool negative = *name == '-';
    Span rest = span_of(name + negative);
    *digits = name;
    if (number_count(rest) < 0)
        return LONGEST_NAME + 1;
    *digits = rest.at + strspn(rest.at, "0");
    return (rest.end - *digits) * (negative ? -1 : 1);
}

static int compare_names(const void *first, const void *second)
{
    const char *a = *(char *const *)first, *b = *(char *const *)second, *a_digits, *b_digits;
    int a_magnitude = magnitude(a, &a_digits), b_magnitude = magnitude(b, &b_digits);
    if (a_magnitude != b_magnitude)
        return a_magnitude - b_magnitude;
    int order = a_magnitude < 0 ? strcmp(b_digits, a_digits) : strcmp(a_digits, b_digits);
    return order ? order : strcmp(a, b);
}

int32_t *nodes_sort(Nodes *nodes, Error *error)
{
    char **sorted = io_allocate(nodes->slot_count / 2, sizeof *sorted, error);
    int32_t *positions = sorted ? io_allocate(nodes->count, sizeof *positions, error) : nullptr;
    if (!positions) {
        free(sorted);
        return nullptr;
    }
    memcpy(sorted, nodes->names, nodes->count * sizeof *sorted);
    qsort(sorted, nodes->count, sizeof *sorted, compare_names);
    for (int64_t position = 0; position < nodes->count; position++)
        positions[node_find(nodes, span_of(sorted[position]))] = position;
    for (int64_t i = 0; i < nodes->slot_count; i++)
        if (nodes->slots[i])
            nodes->slots[i] = positions[nodes->slots[i] - 1] + 1;
    free(nodes->names);
    nodes->names = sorted;
    return positions;
}

void nodes_free(Nodes *nodes)
{
    for (int64_t node = 0; nodes->names && node < nodes->count; node++)
        free(nodes->names[node]);
    free(nodes->names);
    free(nodes->ids);
    free(nodes->slots);
    *nodes = (Nodes){};
}
