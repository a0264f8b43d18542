/* plan.c on the caller's own GPU arrays and stream. Add CUDA's headers and -lcuda to its flags.
 * Arrays from cudaMalloc and a cudaStream_t serve as well. */
#include <cuda.h>
#include <matpow.h>
#include <stdio.h>

static bool run_chains(matpow_plan *plan, CUdeviceptr in, CUdeviceptr out, CUstream stream,
                       matpow_error *error)
{
    for (int tenths = 1; tenths <= 3; tenths++) {
        double p = tenths / 10.0, chain[] = {1 - p, p, 0.4, 0.6}, power[4];
        if (cuMemcpyHtoDAsync(in, chain, sizeof chain, stream) ||
            !matpow_run_power_on_device(plan, (void *)in, (void *)out, stream, error) ||
            cuMemcpyDtoHAsync(power, out, sizeof power, stream) || cuStreamSynchronize(stream))
            return false;
        printf("%.4f\n", power[0]);
    }
    return true;
}

int main(void)
{
    CUcontext primary;
    CUstream stream;
    CUdeviceptr arrays;
    if (cuInit(0) || cuDevicePrimaryCtxRetain(&primary, 0) || cuCtxPushCurrent(primary) ||
        cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING) || cuMemAlloc(&arrays, sizeof(double[8])))
        return fputs("there is no usable GPU\n", stderr), 1;

    matpow_error error = {0};
    matpow_context *context = matpow_open(&(matpow_options){.device = "cuda:0"}, &error);
    matpow_power_job job = {.size = 2, .exponents = (uint64_t[]){50}, .exponent_count = 1};
    matpow_plan *plan = context ? matpow_plan_power(context, &job, &error) : NULL;
    bool done = plan && run_chains(plan, arrays, arrays + sizeof(double[4]), stream, &error);
    if (!done)
        fprintf(stderr, "%s\n", error.status ? error.message : "a copy failed");
    matpow_free(plan);
    matpow_close(context);

    cuMemFree(arrays);
    cuStreamDestroy(stream);
    cuDevicePrimaryCtxRelease(0);
    return !done;
}
