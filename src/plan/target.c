/* Rates and limits of devices. */
#include "plan/target.h"

#include "base/integers.h"

typedef struct {
    int arch, processors, megahertz, gigabytes_a_second, cache_megabytes;
    int f64_slowdown, shared_kilobytes, threads;
} Card;

static const Card cards[] = {
    {75, 40, 1590, 320, 4, 32, 64, 1024},      /* T4 */
    {80, 108, 1410, 1555, 40, 2, 164, 2048},   /* A100 */
    {86, 82, 1695, 936, 6, 64, 100, 1536},     /* RTX 3090 */
    {89, 128, 2520, 1008, 72, 64, 100, 1536},  /* RTX 4090 */
    {90, 132, 1980, 3350, 50, 2, 228, 2048},   /* H100 */
    {100, 148, 1965, 8000, 126, 2, 228, 2048}, /* B200 */
    {120, 170, 2407, 1792, 96, 64, 100, 1536}, /* RTX 5090 */
};

static int reserved_shared_bytes(int arch)
{
    return arch >= 80 ? 1024 : 0;
}

bool typical_gpu(int arch, Target *target)
{
    for (const Card *card = cards; card < cards + LENGTH(cards); card++) {
        if (card->arch != arch)
            continue;
        *target = (Target){
            .gpu = true,
            .compiles = true,
            .processors = card->processors,
            .clock = card->megahertz * 1e6,
            .bandwidth = card->gigabytes_a_second * 1e9,
            .cache = (size_t)card->cache_megabytes << 20,
            .memory = SIZE_MAX,
            .arch = arch,
            .f64_slowdown = card->f64_slowdown,
            .shared_per_block = card->shared_kilobytes * 1024 - reserved_shared_bytes(arch),
            .shared_per_processor = card->shared_kilobytes * 1024,
            .threads_per_processor = card->threads,
        };
        return true;
    }
    return false;
}

Target typical_cpu()
{
    return (Target){.compiles = true,
                    .processors = 1,
                    .clock = 3e9,
                    .bandwidth = 2e10,
                    .cache = 512 << 10,
                    .memory = SIZE_MAX,
                    .vector_bytes = 32,
                    .vector_registers = 16};
}

double plain_rate(const Target *target, Type type)
{
    if (!target->gpu)
        return 2.0 * target->vector_bytes / type_facts(type)->bytes;
    double lanes = target->arch <= 80 ? 64 : 128;
    return lanes / (type == MATPOW_F64 ? target->f64_slowdown : type == MATPOW_I64 ? 4 : 1);
}

double tensor_rate(const Target *target)
{
    if (!target->gpu || target->arch < 80 || target->f64_slowdown > 2)
        return 0;
    return target->arch == 90 ? 128 : 64;
}

double launch_seconds(const Target *target)
{
    return (target->gpu ? 2500 : 3000) / target->clock;
}

int resident_blocks(const Target *target, int threads, int registers, int shared_bytes)
{
    enum { REGISTERS = 65536, MOST_BLOCKS = 16 };
    int64_t by_shared = target->shared_per_processor /
                        larger(1, shared_bytes + reserved_shared_bytes(target->arch));
    int64_t by_registers = REGISTERS / (round_up(threads, 32) * round_up(registers, 8));
    int64_t by_threads = target->threads_per_processor / round_up(threads, 32);
    return (int)smaller(smaller(by_shared, by_registers), smaller(by_threads, MOST_BLOCKS));
}
