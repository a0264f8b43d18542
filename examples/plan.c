/* Plans A^50 once, and runs it on three chains: cc plan.c $(pkg-config --cflags --libs matpow) */
#include <matpow.h>
#include <stdio.h>

int main(void)
{
    matpow_error error = {0};
    matpow_context *context = matpow_open(NULL, &error);
    matpow_power_job job = {.size = 2, .exponents = (uint64_t[]){50}, .exponent_count = 1};
    matpow_plan *plan = context ? matpow_plan_power(context, &job, &error) : NULL;
    for (int tenths = 1; plan && tenths <= 3; tenths++) {
        double p = tenths / 10.0, chain[] = {1 - p, p, 0.4, 0.6}, power[4];
        if (matpow_run_power(plan, chain, power, &error))
            printf("%.4f\n", power[0]);
    }
    if (error.status != MATPOW_OK)
        fprintf(stderr, "%s\n", error.message);
    matpow_free(plan);
    matpow_close(context);
    return (int)error.status;
}
