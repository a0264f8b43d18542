/* The machine code for an H100: each kernel's main loop is made of the instruction that it is
 * meant to use, and fetches sixteen bytes at a time. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/integers.h"
#include "device/cuda/compiler.h"
#include "plan/choose.h"
#include "support/command.h"
#include "support/devices.h"
#include "support/kernels.h"

enum { MOST_INSTRUCTIONS = 1 << 15, MOST_LABELS = 1 << 12 };

static struct {
    char name[32];
    long target; /* of a backward branch, as an index; else the next instruction */
} code[MOST_INSTRUCTIONS];
static int length;

/* The unit that does a family's work, and the cycles for which one instruction keeps it busy. A
 * scheduler issues one instruction a cycle, so the unit is fed if those outnumber the loop's. */
static const struct {
    const char *family, *instruction[2];
    int cycles[2];
    double least_share;
} intents[] = {
    {"unrolled", {"DFMA", "FFMA"}, {2, 1}, 0.6}, {"strip", {"DMMA", "DMMA"}, {32, 32}, 1},
    {"fused", {"DFMA", "FFMA"}, {2, 1}, 0.7},    {"mma", {"DMMA", "DMMA"}, {32, 32}, 1},
    {"split", {"", "HMMA"}, {0, 6}, 1},          {"tile", {"DFMA", "FFMA"}, {2, 1}, 0.7},
};

static void read_listing(FILE *listing)
{
    static int labelled[MOST_LABELS]; /* one more than the index */
    memset(labelled, 0, sizeof labelled);
    length = 0;
    for (char line[512]; fgets(line, sizeof line, listing);) {
        char *text = strstr(line, "*/");
        const char *label = strstr(line, ".L_x_");
        int *place = &labelled[label ? strtol(label + 5, nullptr, 10) % MOST_LABELS : 0];
        if (label == line)
            *place = length + 1;
        if (!text || !strchr(text, ';'))
            continue;
        text += 2 + strspn(text + 2, " ");
        text += *text == '@' ? strcspn(text, " ") : 0;
        CHECK(length < MOST_INSTRUCTIONS && sscanf(text, " %31[^ ;]", code[length].name) == 1);
        bool loops = label && *place && strncmp(code[length].name, "BRA", 3) == 0;
        code[length].target = loops ? *place - 1 : length + 1;
        length++;
    }
}

static void disassemble(const Kernel *kernel, int arch)
{
    Nvrtc nvrtc;
    Error error = {};
    size_t size;
    CHECK_DONE(open_nvrtc(&nvrtc, INT_MAX, &error), error);
    void *image = compile_cuda(&nvrtc, kernel, kernel->name, (Output){arch}, &size, &error);
    Path path;
    snprintf(path.text, sizeof path.text, "%s/kernel", check_folder());
    CHECK_DONE(image && cache_write(&path, image, size), error);
    free(image);
    expect_success("nvdisasm --print-code $T/kernel > $T/listing");
    snprintf(path.text, sizeof path.text, "%s/listing", check_folder());
    FILE *listing = fopen(path.text, "r");
    CHECK(listing);
    read_listing(listing);
    fclose(listing);
}

static int count(long first, long last, const char *prefix)
{
    int found = 0;
    for (long i = first; i <= last; i++)
        found += strncmp(code[i].name, prefix, strlen(prefix)) == 0;
    return found;
}

/* The best share of any loop, or of the whole kernel. */
static double best_share(const char *instruction, int cycles)
{
    double best = 0;
    for (int last = 0; last < length; last++) {
        long first = last == length - 1 ? 0 : code[last].target;
        int issued = count(first, last, "") - count(first, last, "NOP");
        if (issued && (double)count(first, last, instruction) * cycles / issued > best)
            best = (double)count(first, last, instruction) * cycles / issued;
    }
    return best;
}

static void check_share(const Kernel *kernel, const char *instruction, int cycles, double least)
{
    double share = best_share(instruction, cycles);
    CHECK_THAT(share >= least, "%s has a share of %.2f for %s", kernel->name, share, instruction);
    CHECK_THAT(count(0, length - 1, "LDGSTS") == count(0, length - 1, "LDGSTS.E.BYPASS.128"), "%s",
               kernel->name);
}

static void check_kernel(const char *name, const Kernel *kernel, Type type)
{
    int i = 0;
    while (i < LENGTH(intents) && strncmp(name, intents[i].family, strcspn(name, ":")) != 0)
        i++;
    CHECK_THAT(i < LENGTH(intents), "say which instruction %s is meant to use", name);
    disassemble(kernel, 90);
    check_share(kernel, intents[i].instruction[type], intents[i].cycles[type],
                intents[i].least_share);
}

static void check_name(void *checked, const char *name)
{
    const int sizes[] = {2048, 64, 6};
    for (Type type = MATPOW_F64; type <= MATPOW_F32; type++) {
        Arena arena = {};
        Target target;
        Job job;
        const Candidate *chosen = nullptr;
        for (int i = 0; i < LENGTH(sizes) && !chosen; i++) {
            CHECK(typical_gpu(90, &target) &&
                  make_job(&arena, &(matpow_power_job){sizes[i], 1, (uint64_t[]){50}, 1, type},
                           &job, &(Error){}));
            chosen =
                choose_candidate(list_candidates(&arena, &job, &target, name), name, &(Error){});
        }
        if (chosen)
            check_kernel(name, &chosen->program->kernels[0], type), ++*(int *)checked;
        arena_free(&arena);
    }
}

TEST(main_loops_keep_their_unit_fed)
{
    need_program("nvdisasm");
    int checked = 0;
    for_each_kernel(true, true, check_name, &checked);
    CHECK(checked > 20);
}

/* Shares here are of the instructions issued. Two floats' sums go to each VIMNMX3. */
TEST(packed_loops_are_made_of_their_own_instructions)
{
    const struct {
        const char *kernel, *semiring;
        uint64_t modulus;
        int arch;
        const char *instructions[2];
        double least_shares[2];
    } loops[] = {
        {"bits:256x128", "bool", 0, 90, {"BMMA.168256.AND"}, {0.45}},
        {"bits:128x128", "bool", 0, 80, {"BMMA.168256.AND"}, {0.35}},
        {"bits:128x128", "bool", 0, 120, {"LOP3"}, {0.85}},
        {"narrow:128x128", "min-plus", 0, 90, {"VIADDMNMX.U16x2", "VIMNMX3"}, {0.85, 0.3}},
        {"limbs:64x64", nullptr, 998244353, 90, {"IMMA.16832.U8"}, {0.55}},
        {"limbs:64x32", nullptr, INT64_MAX, 90, {"IMMA.16832.U8"}, {0.55}},
    };
    need_program("nvdisasm");
    for (int i = 0; i < LENGTH(loops); i++) {
        Arena arena = {};
        Target target;
        Job job;
        matpow_power_job request = {4096,
                                    1,
                                    (uint64_t[]){50},
                                    1,
                                    loops[i].modulus ? MATPOW_I64 : MATPOW_F32,
                                    loops[i].semiring,
                                    loops[i].modulus};
        CHECK(typical_gpu(loops[i].arch, &target) && make_job(&arena, &request, &job, &(Error){}));
        const Kernel *kernel =
            list_candidates(&arena, &job, &target, loops[i].kernel).items[0].program->kernels;
        disassemble(kernel, loops[i].arch);
        for (int j = 0; j < 2 && loops[i].instructions[j]; j++)
            check_share(kernel, loops[i].instructions[j], 1, loops[i].least_shares[j]);
        arena_free(&arena);
    }
}
