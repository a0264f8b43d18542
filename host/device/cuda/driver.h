/* The CUDA driver's functions, and what its errors mean to a user. */
#pragma once

#include <cuda.h>

#include "device/cuda/libraries.h"

/* The header's version dates from CUDA 12.8; the plain one has the same type and is in them all. */
#ifdef cuEventElapsedTime
#undef cuEventElapsedTime
CUresult cuEventElapsedTime(float *milliseconds, CUevent start, CUevent end);
#endif

/* clang-format off */
#define DRIVER_FUNCTIONS(F)                                                                        \
    F(cuGetErrorString) F(cuDeviceGetCount) F(cuDeviceGet) F(cuDeviceGetName)                      \
    F(cuDeviceGetAttribute) F(cuDevicePrimaryCtxRetain) F(cuDevicePrimaryCtxRelease)               \
    F(cuCtxPushCurrent) F(cuCtxPopCurrent)                                                         \
    F(cuMemGetInfo) F(cuMemAlloc) F(cuMemFree) F(cuMemsetD8Async) F(cuMemcpyHtoDAsync)             \
    F(cuMemcpyDtoHAsync) F(cuMemcpyDtoDAsync) F(cuPointerGetAttributes)                            \
    F(cuStreamCreate) F(cuStreamDestroy) F(cuStreamSynchronize) F(cuStreamBeginCapture)            \
    F(cuStreamEndCapture) F(cuGraphInstantiateWithFlags) F(cuGraphLaunch) F(cuGraphDestroy)        \
    F(cuGraphExecDestroy)                                                                          \
    F(cuEventCreate) F(cuEventRecord) F(cuEventElapsedTime) F(cuEventDestroy)                      \
    F(cuModuleLoadData) F(cuModuleUnload) F(cuModuleGetFunction) F(cuFuncGetAttribute)             \
    F(cuFuncSetAttribute) F(cuOccupancyMaxActiveBlocksPerMultiprocessor) F(cuLaunchKernelEx)
/* clang-format on */

typedef struct {
    DRIVER_FUNCTIONS(FUNCTION_POINTER)
    int version; /* 13000 for CUDA 13.0 */
} Driver;

bool open_driver(Driver *driver, Error *error);
bool driver_succeeded(const Driver *driver, CUresult result, const char *call, Error *error);

#define CALL(driver, error, function, ...)                                                         \
    driver_succeeded(driver, (driver)->function(__VA_ARGS__), #function, error)
