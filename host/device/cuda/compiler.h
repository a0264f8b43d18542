/* Compiling CUDA at run time. */
#pragma once

#include <nvrtc.h>

#include "device/cuda/libraries.h"
#include "device/device.h"

/* clang-format off */
#define NVRTC_FUNCTIONS(F)                                                                         \
    F(nvrtcVersion) F(nvrtcGetErrorString) F(nvrtcGetNumSupportedArchs) F(nvrtcGetSupportedArchs)  \
    F(nvrtcCreateProgram) F(nvrtcDestroyProgram) F(nvrtcCompileProgram)                            \
    F(nvrtcGetProgramLogSize) F(nvrtcGetProgramLog) F(nvrtcGetCUBINSize) F(nvrtcGetCUBIN)          \
    F(nvrtcGetPTXSize) F(nvrtcGetPTX)
/* clang-format on */

typedef struct {
    NVRTC_FUNCTIONS(FUNCTION_POINTER)
    int major, minor;
    const char *file;
} Nvrtc;

/* What to compile for. PTX is for a GPU newer than the compiler; its driver finishes the job. */
typedef struct {
    int arch;
    bool ptx;
} Output;

bool open_nvrtc(Nvrtc *nvrtc, int newest_major, Error *error);
bool choose_output(const Nvrtc *nvrtc, int arch, Output *output, Error *error);

/* The same for any two calls that would compile a source alike. */
void describe_compiler(const Nvrtc *nvrtc, Output output, char *text, size_t size);

/* For free(). `path` is where the line information says that the source is, or null for none. */
void *compile_cuda(const Nvrtc *nvrtc, const Kernel *kernel, const char *path, Output output,
                   size_t *size, Error *error);
