/* Global memory. A device address names an allocation and an offset, and is never a host pointer
 * or used twice, so a stray or stale one cannot land on valid data. */
#pragma once

#include <cuda.h>
#include <stdint.h>

typedef enum { READ = 1, WRITE = 2, UPDATE = READ | WRITE } Intent;

typedef struct {
    CUresult code;
    const char *text;
} Problem;

/* Returns 0 if the host cannot hold it. */
CUdeviceptr heap_allocate(size_t bytes);
void heap_free(CUdeviceptr address);
bool heap_contains(CUdeviceptr address, size_t bytes);

/* Checks and records an access by the present work. Returns its problem, or else sets `data`. */
const Problem *heap_access(CUdeviceptr address, size_t bytes, Intent intent, uint8_t **data);
