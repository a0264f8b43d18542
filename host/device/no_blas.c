/* What a build without cuBLAS's header has in place of host/device/cuda/blas.c. */
#include "device/blas.h"

bool blas_is_installed(Device *)
{
    return false;
}

Blas *blas_open(Device *, Queue *, Error *error)
{
    error_set(error, MATPOW_NO_RESOURCE, "this build has no cuBLAS support");
    return nullptr;
}

void blas_close(Blas *)
{
}

const char *blas_mode(const Blas *)
{
    return nullptr;
}

bool blas_multiply(Blas *, Type, int, int, Address, Address, Address, Error *error)
{
    return !!blas_open(nullptr, nullptr, error);
}
