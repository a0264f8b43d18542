/* Running the command as a user does. */
#include "support/command.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/devices.h"

static void collect(FILE *file, char *text, size_t room)
{
    CHECK(fseek(file, 0, SEEK_SET) == 0);
    text[fread(text, 1, room - 1, file)] = '\0';
    fclose(file);
}

[[noreturn]] static void become_shell(const char *script, FILE *out, FILE *err)
{
    const char *command = getenv("MATPOW_COMMAND");
    setenv("M", command ? command : "./matpow_gpu", true);
    setenv("T", check_folder(), true);
    const char *data = getenv("MATPOW_DATA");
    setenv("D", data ? data : "", true);
    CHECK(freopen("/dev/null", "r", stdin));
    dup2(fileno(out), STDOUT_FILENO);
    dup2(fileno(err), STDERR_FILENO);
    execl("/bin/sh", "sh", "-c", script, nullptr);
    _exit(127);
}

const Printed *shell(const char *format, ...)
{
    static Printed printed;
    char script[4096];
    va_list arguments;
    va_start(arguments, format);
    CHECK(vsnprintf(script, sizeof script, format, arguments) < (int)sizeof script);
    va_end(arguments);
    FILE *out = tmpfile(), *err = tmpfile();
    CHECK(out && err);
    pid_t child = fork();
    CHECK(child >= 0);
    if (child == 0)
        become_shell(script, out, err);
    int status;
    CHECK(waitpid(child, &status, 0) == child);
    printed.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    collect(out, printed.out, sizeof printed.out);
    collect(err, printed.err, sizeof printed.err);
    return &printed;
}

const char *expect_success(const char *script)
{
    const Printed *printed = shell("%s", script);
    CHECK_THAT(printed->status == 0, "%s\nexited %d: %s", script, printed->status, printed->err);
    return printed->out;
}

void expect_output(const char *script, const char *output)
{
    const char *out = expect_success(script);
    CHECK_THAT(strcmp(out, output) == 0, "%s\nprinted:\n%s\nand not:\n%s", script, out, output);
}

void expect_mention(const char *script, const char *part)
{
    const char *out = expect_success(script);
    CHECK_THAT(strstr(out, part), "%s\nprinted:\n%s\nwithout: %s", script, out, part);
}

void expect_error(const char *script, int status, const char *part)
{
    const Printed *printed = shell("%s", script);
    const char *line_end = strchr(printed->err, '\n');
    CHECK_THAT(printed->status == status && line_end && !line_end[1] && !*printed->out &&
                   strstr(printed->err, part),
               "%s\nexited %d with: %s%s\nand not %d with: %s", script, printed->status,
               printed->out, printed->err, status, part);
}

double json_number(const char *json, const char *key)
{
    char quoted[64], *end;
    int length = snprintf(quoted, sizeof quoted, "\"%s\": ", key);
    const char *found = strstr(json, quoted);
    CHECK_THAT(found, "no %s in %s", key, json);
    double number = strtod(found + length, &end);
    CHECK_THAT(end > found + length, "%s is not a number in %s", key, json);
    return number;
}

void need_gpu()
{
    matpow_close(open_or_skip((matpow_options){"cuda"}));
}

void need_program(const char *name)
{
    if (shell("command -v %s", name)->status == 0)
        return;
    char reason[64];
    snprintf(reason, sizeof reason, "%s is not installed", name);
    check_skip(reason);
}

const char *need_data(const char *relative_path)
{
    static char path[PATH_MAX];
    const char *folder = getenv("MATPOW_DATA");
    if (!folder || access(folder, R_OK) != 0)
        check_skip("MATPOW_DATA does not name the folder of public data");
    snprintf(path, sizeof path, "%s/%s", folder, relative_path);
    return path;
}
