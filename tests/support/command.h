/* Running the command as a user does, through sh. */
#pragma once

typedef struct {
    int status; /* the exit code, or 128 plus the signal */
    char out[1 << 16], err[1 << 12];
} Printed;

/* In the script, $M is the command, $T the test's folder and $D the public data. The result lasts
 * until the next call. */
[[gnu::format(printf, 1, 2)]] const Printed *shell(const char *format, ...);

/* These fail the test unless the script succeeds, and prints exactly this or has this in it. */
const char *expect_success(const char *script);
void expect_output(const char *script, const char *output);
void expect_mention(const char *script, const char *part);

/* The script exits with this status, and prints one line, on stderr, that has this in it. */
void expect_error(const char *script, int status, const char *part);

/* The number after "key": in JSON. */
double json_number(const char *json, const char *key);

/* These skip the test where what they name is missing. */
void need_gpu();
void need_program(const char *name);
const char *need_data(const char *relative_path); /* under $MATPOW_DATA; returns the whole path */
