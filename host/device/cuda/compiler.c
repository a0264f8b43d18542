/* Compiling CUDA at run time, with NVRTC. */
#include "device/cuda/compiler.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/integers.h"

/* The staged code says where it wants an fma. Left to fuse as it likes, ptxas would round
 * differently from the interpreter and from one version to the next. */
#define ROUNDING "-fmad=false"

/* NVRTC opens its builtins by bare name, which fails in a wheel unless they are already loaded. */
static void preload_builtins(const Nvrtc *nvrtc)
{
    const char *slash = strrchr(nvrtc->file, '/');
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%.*slibnvrtc-builtins.so.%d.%d",
             slash ? (int)(slash + 1 - nvrtc->file) : 0, nvrtc->file, nvrtc->major, nvrtc->minor);
    dlopen(path, RTLD_NOW);
}

bool open_nvrtc(Nvrtc *nvrtc, int newest_major, Error *error)
{
    static const char *const names[] = {NVRTC_FUNCTIONS(FUNCTION_NAME) nullptr};
    void *library = open_toolkit_library("nvrtc", newest_major);
    Dl_info found;
    if (!library || find_functions(library, names, nvrtc) ||
        nvrtc->nvrtcVersion(&nvrtc->major, &nvrtc->minor) != NVRTC_SUCCESS ||
        !dladdr((void *)nvrtc->nvrtcVersion, &found))
        return fail(error, MATPOW_NO_RESOURCE,
                    "NVRTC %s was not found; install the CUDA toolkit, or set CUDA_HOME",
                    newest_major > 12 ? "12 or 13" : "12, the newest that this driver runs,");
    nvrtc->file = found.dli_fname;
    preload_builtins(nvrtc);
    return true;
}

/* A cubin runs on later cards of its own major version. */
bool choose_output(const Nvrtc *nvrtc, int arch, Output *output, Error *error)
{
    int archs[128], count = 0;
    if (nvrtc->nvrtcGetNumSupportedArchs(&count) != NVRTC_SUCCESS || count > LENGTH(archs) ||
        nvrtc->nvrtcGetSupportedArchs(archs) != NVRTC_SUCCESS)
        count = 0;
    *output = (Output){};
    for (int i = 0; i < count; i++)
        if (archs[i] <= arch && archs[i] > output->arch)
            *output = (Output){archs[i], .ptx = archs[i] / 10 != arch / 10};
    return output->arch || fail(error, MATPOW_NO_RESOURCE, "NVRTC %d.%d cannot compile for sm_%d",
                                nvrtc->major, nvrtc->minor, arch);
}

void describe_compiler(const Nvrtc *nvrtc, Output output, char *text, size_t size)
{
    snprintf(text, size, "NVRTC %d.%d for %s_%d, " ROUNDING, nvrtc->major, nvrtc->minor,
             output.ptx ? "compute" : "sm", output.arch);
}

static bool run_compiler(const Nvrtc *nvrtc, nvrtcProgram program, const Kernel *kernel,
                         Output output, bool line_info, Error *error)
{
    char arch[32];
    snprintf(arch, sizeof arch, "-arch=%s_%d", output.ptx ? "compute" : "sm", output.arch);
    /* The stack limit is the whole process's, and other threads may be compiling too. */
    const char *options[] = {arch, ROUNDING, "-modify-stack-limit=false", "-std=c++17",
                             "-lineinfo"};
    nvrtcResult result = nvrtc->nvrtcCompileProgram(program, LENGTH(options) - !line_info, options);
    if (result == NVRTC_SUCCESS)
        return true;
    size_t size = 0;
    nvrtc->nvrtcGetProgramLogSize(program, &size);
    char *log = calloc(1, size + 1);
    if (log)
        nvrtc->nvrtcGetProgramLog(program, log);
    const char *cause =
        log && strstr(log, "error") ? strstr(log, "error") : nvrtc->nvrtcGetErrorString(result);
    error_set(error, MATPOW_FAILED, "NVRTC could not compile %s: %.*s", kernel->name,
              (int)strcspn(cause, "\n"), cause);
    free(log);
    return false;
}

static void *take_image(const Nvrtc *nvrtc, nvrtcProgram program, Output output, size_t *size,
                        Error *error)
{
    *size = 0;
    (output.ptx ? nvrtc->nvrtcGetPTXSize : nvrtc->nvrtcGetCUBINSize)(program, size);
    char *image = *size ? malloc(*size) : nullptr;
    if (image &&
        (output.ptx ? nvrtc->nvrtcGetPTX : nvrtc->nvrtcGetCUBIN)(program, image) == NVRTC_SUCCESS)
        return image;
    free(image);
    error_set(error, MATPOW_NO_RESOURCE, "out of memory for a compiled kernel");
    return nullptr;
}

void *compile_cuda(const Nvrtc *nvrtc, const Kernel *kernel, const char *path, Output output,
                   size_t *size, Error *error)
{
    nvrtcProgram program;
    nvrtcResult result = nvrtc->nvrtcCreateProgram(&program, kernel->source,
                                                   path ? path : kernel->name, 0, nullptr, nullptr);
    if (result != NVRTC_SUCCESS) {
        error_set(error, MATPOW_FAILED, "NVRTC failed: %s", nvrtc->nvrtcGetErrorString(result));
        return nullptr;
    }
    void *image = run_compiler(nvrtc, program, kernel, output, path, error)
                      ? take_image(nvrtc, program, output, size, error)
                      : nullptr;
    nvrtc->nvrtcDestroyProgram(&program);
    return image;
}

char *compile_to_ptx(const Kernel *kernel, int arch, Error *error)
{
    Nvrtc nvrtc;
    size_t size;
    return open_nvrtc(&nvrtc, INT_MAX, error)
               ? compile_cuda(&nvrtc, kernel, nullptr, (Output){arch, .ptx = true}, &size, error)
               : nullptr;
}

bool describe_nvrtc(char *text, size_t size, Error *error)
{
    Nvrtc nvrtc;
    if (!open_nvrtc(&nvrtc, INT_MAX, error))
        return false;
    snprintf(text, size, "%d.%d, %s", nvrtc.major, nvrtc.minor, nvrtc.file);
    return true;
}
