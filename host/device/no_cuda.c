/* What a build without the CUDA toolkit has in place of host/device/cuda. */
#include "device/blas.h"

static bool refuse(Error *error)
{
    return fail(error, MATPOW_NO_RESOURCE,
                "this build has no CUDA support; install the CUDA toolkit, or run `make deps`, "
                "and build again");
}

Device *open_cuda(int, const char *, Error *error)
{
    refuse(error);
    return nullptr;
}

char *compile_to_ptx(const Kernel *, int, Error *error)
{
    refuse(error);
    return nullptr;
}

bool describe_nvrtc(char *text, size_t, Error *error)
{
    text[0] = '\0';
    return refuse(error);
}
