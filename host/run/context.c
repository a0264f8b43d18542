/* Choosing and opening a device, and describing the machine. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "device/blas.h"
#include "device/machine.h"
#include "run/plan.h"

/* "cuda" is 0 and "cuda:N" is N. Anything else is negative. */
static int cuda_ordinal(const char *name)
{
    if (strcmp(name, "cuda") == 0)
        return 0;
    if (strncmp(name, "cuda:", 5) != 0)
        return -1;
    size_t digits = strspn(name + 5, "0123456789");
    return digits > 0 && digits < 9 && !name[5 + digits] ? (int)strtol(name + 5, nullptr, 10) : -1;
}

static Device *open_device(matpow_context *context, const matpow_options *options, Error *error)
{
    const char *name = options->device ? options->device : "auto";
    bool automatic = strcmp(name, "auto") == 0;
    int ordinal = automatic ? 0 : cuda_ordinal(name);
    if (ordinal < 0 && strcmp(name, "cpu") != 0)
        error_set(error, MATPOW_USAGE,
                  "no device is called '%s'; there are auto, cuda, cuda:N and cpu", name);
    else if (ordinal < 0 && options->profile)
        error_set(error, MATPOW_USAGE,
                  "profiling is for the GPU, and the device asked for is the CPU");
    else if (ordinal < 0)
        return open_cpu(options->threads, error);
    else if (!automatic || options->profile)
        return open_cuda(ordinal, options->profile, error);
    else {
        Device *gpu = open_cuda(0, nullptr, &context->passed_over);
        context->about.reason = gpu ? nullptr : context->passed_over.message;
        return gpu ? gpu : open_cpu(options->threads, error);
    }
    return nullptr;
}

matpow_context *matpow_open(const matpow_options *options, matpow_error *error)
{
    const matpow_options defaults = {};
    options = options ? options : &defaults;
    matpow_context *context = calloc(1, sizeof *context);
    if (!context)
        return (void)out_of_memory(error), nullptr;
    context->device = open_device(context, options, error);
    if (!context->device) {
        free(context);
        return nullptr;
    }
    context->memory = options->memory;
    context->watcher = (Watcher){options->progress, options->progress_state};
    context->about.kind = context->device->target.gpu ? "cuda" : "cpu";
    context->about.name = context->device->name;
    return context;
}

void matpow_close(matpow_context *context)
{
    if (context)
        context->device->close(context->device);
    free(context);
}

const matpow_device *matpow_device_of(const matpow_context *context)
{
    return &context->about;
}

bool matpow_has_cublas(matpow_context *context)
{
    return blas_is_installed(context->device);
}

static void describe_gpus(FILE *text)
{
    Error why = {};
    int ordinal = 0;
    for (Device *gpu; (gpu = open_cuda(ordinal, nullptr, &why)); gpu->close(gpu), ordinal++)
        fprintf(text, "cuda:%-3d %s, %d multiprocessors; %s; cuBLAS %s\n", ordinal, gpu->name,
                gpu->target.processors, gpu->compiler,
                blas_is_installed(gpu) ? "found" : "not found");
    if (ordinal == 0)
        fprintf(text, "cuda     none: %s\n", why.message);
    char nvrtc[PATH_MAX];
    Error missing = {};
    fprintf(text, "nvrtc    %s\n",
            describe_nvrtc(nvrtc, sizeof nvrtc, &missing) ? nvrtc : missing.message);
}

char *matpow_describe_machine(matpow_error *error)
{
    Device *cpu = open_cpu(0, error);
    if (!cpu)
        return nullptr;
    char *chars = nullptr;
    size_t size;
    FILE *text = open_memstream(&chars, &size);
    if (text) {
        describe_gpus(text);
        fprintf(text, "cpu      %s, %d threads, %.1f GiB\n", cpu->name, cpu->target.processors,
                (double)matpow_host_memory() / (1 << 30));
        fprintf(text, "cc       %s\n",
                cpu->target.compiles ? cpu->compiler : "none: the CPU interprets");
        fprintf(text, "cache    %s\n",
                cpu->cache.folder[0] ? cpu->cache.folder : "none that is private");
        fclose(text);
    }
    cpu->close(cpu);
    if (!chars)
        (void)out_of_memory(error);
    return chars;
}
