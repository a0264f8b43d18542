/* A decimal reads as strtod reads it, and any double prints so that strtod gets it back. */
#include <math.h>

#include "fuzz/properties.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char text[LONGEST_NUMBER] = "", *end;
    if (size >= sizeof text)
        return -1;
    Bytes bytes = copy_bytes(data, size);
    Number number;
    bool parsed = number_parse(bytes_span(&bytes), &number);
    bytes_free(&bytes);
    double value = strtod(memcpy(text, data, size), &end);
    if (size > 0 && strspn(text, "0123456789+-.eE") == size)
        REQUIRE(parsed == (end == text + size && isfinite(value)) &&
                (!parsed || number.value == value));
    memcpy(&value, text, sizeof value);
    *print_double(text, value) = '\0';
    REQUIRE(isnan(value) || strtod(text, nullptr) == value);
    return 0;
}
