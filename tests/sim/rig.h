/* What the simulator's own tests share: a context, a stream, and small kernels compiled by NVRTC.
 * What the rig makes, it frees when the test ends. */
#pragma once

#include "sim/control.h"
#include "support/check.h"

#include <cuda.h>

#define OK(call) CHECK_CODE(call, 0)
#define CHECK_CODE(call, code) check_code(__FILE__, __LINE__, #call, call, code)

/* The call gives this code, after exactly one new fault whose line contains the words. */
#define CHECK_FAULT(call, code, words) (mute(), check_fault(__FILE__, __LINE__, call, code, words))

typedef struct {
    CUdeviceptr in, out;
    int n;
} Arguments;

typedef struct {
    unsigned threads, blocks, grid_height; /* the last two default to 1 */
    unsigned shared_bytes;
    bool starts_early;
    CUstream stream; /* defaults to the rig's */
} Shape;

extern CUstream stream;

void check_code(const char *file, int line, const char *call, int actual, int expected);
void check_fault(const char *file, int line, int actual, int expected, const char *words);
/* Sends stderr to a file until the next check_fault. */
void mute();

/* The functions below call this themselves. It reads the environment. */
void open_rig();

/* For the posed card if the architecture is 0. The cubin lasts until the next call. */
const void *compile(const char *source, int architecture);
CUfunction load(const char *source);
/* In a kernel's body t is threadIdx.x, `in` and `out` point at T, `n` is an int, and `dynamic` is
 * the dynamic shared memory. */
const char *kernel_source(const char *type, const char *body);
CUfunction kernel_of(const char *type, const char *body);

/* Unwritten if `data` is null. */
CUdeviceptr upload(const void *data, size_t bytes);
CUdeviceptr zeros(size_t bytes);
void download(void *data, CUdeviceptr address, size_t bytes);

CUresult launch(CUfunction kernel, Shape shape, Arguments arguments);
/* Launches and waits. */
CUresult run(CUfunction kernel, Shape shape, Arguments arguments);
