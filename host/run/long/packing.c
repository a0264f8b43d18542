/* Packed rows. A slot that is negative has borrowed 1 from the next. */
#include "run/long/packing.h"

#include "run/long/words.h"

void pack_longs(Packing packing, const Element *row, Element packed)
{
    bool borrow = false;
    for (int64_t i = 0; i < packing.count; i++) {
        uint64_t *slot = packing.room + i * packing.length;
        export_long(packing.longs, row[i], slot, packing.length);
        for (int64_t word = 0; borrow && word < packing.length; word++)
            borrow = slot[word]-- == 0;
        borrow = sign_word(slot[packing.length - 1]);
    }
    import_long(packing.longs, packed, packing.room, packing.count * packing.length);
}

void unpack_longs(Packing packing, Element packed, const Element *row)
{
    export_long(packing.longs, packed, packing.room, packing.count * packing.length);
    bool borrowed = false;
    for (int64_t i = 0; i < packing.count; i++) {
        uint64_t *slot = packing.room + i * packing.length;
        bool carry = borrowed;
        borrowed = sign_word(slot[packing.length - 1]);
        for (int64_t word = 0; carry && word < packing.length; word++)
            carry = ++slot[word] == 0;
        import_long(packing.longs, row[i], slot, packing.length);
    }
}
