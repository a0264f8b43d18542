/* The command line, with a space between its arguments. */
#include <getopt.h>

#include "cli/request.h"
#include "fuzz/properties.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char line[1024] = "", *rest = line, *arguments[32] = {"matpow_gpu"};
    int count = 1;
    memcpy(line, data, smaller(size, sizeof line - 1));
    while (rest && count + 1 < LENGTH(arguments))
        arguments[count++] = strsep(&rest, " ");
    optind = 0;
    Request request;
    Error error = {};
    bool parsed = request_parse(count, arguments, &request, &error);
    REQUIRE(error.status == (parsed ? MATPOW_OK : MATPOW_USAGE));
    REQUIRE(request.exponent_count <= MATPOW_MOST_EXPONENTS);
    return 0;
}
