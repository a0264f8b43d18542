/* A GPU, as the files of this folder see it. */
#pragma once

#include "device/cuda/compiler.h"
#include "device/cuda/driver.h"

typedef struct {
    Device device;
    Driver driver;
    Nvrtc nvrtc;
    Output output;
    int ordinal;
    CUdevice handle;
    CUcontext context;
    char sources[PATH_MAX]; /* the folder where line information points */
} Gpu;

static inline const Driver *driver_of(const Device *device)
{
    return &((const Gpu *)device)->driver;
}

/* Each fills in its part of the device's functions. */
void add_module_functions(Device *device);
void add_queue_functions(Device *device);
