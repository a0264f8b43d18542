/* The cards, and the environment variables. */
#include "sim/driver/settings.h"

#include "sim/base/storage.h"

#include <stdio.h>
#include <stdlib.h>

/* The A100 is the 40 GB SXM4 and the H100 the 80 GB SXM5. */
static const Card cards[] = {
    {"t4", "T4", 75, 40, 14930, 1590000, 5001000, 256, 4, 32, 1024, 16, 65536, 0},
    {"a100", "A100", 80, 108, 40326, 1410000, 1215000, 5120, 40, 2, 2048, 32, 167936, 1024},
    {"h100", "H100", 90, 132, 81090, 1980000, 2619000, 5120, 50, 2, 2048, 32, 233472, 1024},
    {"rtx5090", "RTX 5090", 120, 170, 32110, 2407000, 14001000, 512, 96, 64, 1536, 24, 102400,
     1024},
};

static const char *text_or(const char *variable, const char *otherwise)
{
    const char *text = getenv(variable);
    return text && *text ? text : otherwise;
}

static uint64_t number_or(const char *variable, uint64_t otherwise)
{
    const char *text = text_or(variable, nullptr);
    return text ? strtoull(text, nullptr, 10) : otherwise;
}

static void read_failure(Settings *chosen)
{
    const char *text = text_or("MATPOW_SIM_FAIL", "0"), *colon = strchr(text, ':');
    if (colon) {
        snprintf(chosen->failing_function, sizeof chosen->failing_function, "%.*s",
                 (int)(colon - text), text);
        chosen->failure_code = strtol(colon + 1, nullptr, 10);
    } else {
        chosen->failing_call = strtoull(text, nullptr, 10);
    }
}

static void read_settings(Settings *chosen)
{
    for (int i = 0; i < COUNT_OF(cards); i++)
        if (same_text(cards[i].key, text_or("MATPOW_SIM_CARD", "h100")))
            chosen->card = &cards[i];
    size_t mebibytes = chosen->card ? chosen->card->memory_mebibytes : 0;
    uint64_t devices = number_or("MATPOW_SIM_DEVICES", 1);
    chosen->memory_bytes = number_or("MATPOW_SIM_MEMORY", mebibytes << 20);
    chosen->driver_version = number_or("MATPOW_SIM_DRIVER", 13000);
    chosen->device_count = devices < MOST_DEVICES ? devices : MOST_DEVICES;
    chosen->breaks_mma = number_or("MATPOW_SIM_BREAK_MMA", 0);
    read_failure(chosen);
}

const Settings *settings()
{
    static Settings chosen;
    static bool is_read;
    if (!is_read) {
        read_settings(&chosen);
        is_read = true;
    }
    return &chosen;
}

bool is_stub()
{
    return same_text(settings()->failing_function, "cuInit") &&
           settings()->failure_code == CUDA_ERROR_STUB_LIBRARY;
}
