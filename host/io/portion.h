/* One of several parts of a file, for processes that read it together. */
#pragma once

#include <stdint.h>

/* A file with a line of numbers for each entry is read only in part, and a .npy is left as a view
 * that nothing has touched. Either is `taken`, and the caller then settles the matrix. Any other
 * file is read whole, as usual. */
typedef struct {
    int index, count;

    bool taken;
    bool unusual;     /* what the lines mean may depend on another part: read the file whole */
    bool raw_ids;     /* the entries hold the ids as they were typed, and there are no nodes yet */
    int64_t declared; /* the entries that the whole file must have, or -1 */
    int64_t promised; /* the least that it must have, or -1 */
} Portion;

struct Reader;
struct EntryFormat;

/* If there is a portion and the format allows it, narrows the scanner to its lines. */
bool portion_begin(Portion *portion, struct Reader *reader, const struct EntryFormat *format);

/* Once they are read. Returns true. */
bool portion_end(Portion *portion, const struct Reader *reader, const struct EntryFormat *format);
