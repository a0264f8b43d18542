/* Looks an instruction up in all the tables. */
#include "sim/warp/mnemonics.h"

#include "sim/base/storage.h"

const Mnemonic *find_mnemonic(const char *name, Kind kind)
{
    static const Mnemonic *const tables[] = {
        real_mnemonics,  memory_mnemonics, integer_mnemonics, move_mnemonics,     compare_mnemonics,
        async_mnemonics, flow_mnemonics,   barrier_mnemonics, exchange_mnemonics, tensor_mnemonics,
        nullptr};
    for (const Mnemonic *const *table = tables; *table; table++)
        for (const Mnemonic *row = *table; row->name; row++)
            if (row->kinds & kind && same_text(row->name, name))
                return row;
    return nullptr;
}
