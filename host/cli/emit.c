/* emit, which prints the code that power would run. */
#include <stdlib.h>

#include "cli/power.h"
#include "io/output.h"

static bool put_text(FILE *file, const void *text, Error *)
{
    fputs(text, file);
    return true;
}

bool command_emit(Run *run, Error *error)
{
    const Request *request = run->request;
    if (!run_choose_numbers(run, error))
        return false;
    matpow_power_job job =
        power_job(request, request->size, request->modulus ? MATPOW_I64 : power_float_type(run));
    char *text = matpow_emit(&job, request->stage, request->arch, error);
    bool done =
        text && output_write(request->output ? request->output : "-", put_text, text, error);
    free(text);
    return done;
}
