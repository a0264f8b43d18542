/* A file that appears whole or not at all: it is drafted under another name in the same folder and
 * then renamed. A signal that ends the process removes the draft first. */
#include "io/output.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <time.h>
#include <unistd.h>

#include "base/integers.h"

static char draft[PATH_MAX + 64];
static volatile sig_atomic_t drafting;

static void remove_draft()
{
    if (drafting)
        unlink(draft);
    drafting = false;
}

static void end_by_signal(int number)
{
    remove_draft();
    signal(number, SIG_DFL);
    raise(number);
}

static void guard_draft()
{
    static const int signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGPIPE, SIGXCPU};
    for (int i = 0; i < LENGTH(signals); i++) {
        struct sigaction current;
        if (sigaction(signals[i], nullptr, &current) == 0 && current.sa_handler == SIG_DFL)
            signal(signals[i], end_by_signal);
    }
    signal(SIGXFSZ, SIG_IGN); /* the write fails instead, with a reason to report */
    atexit(remove_draft);     /* OpenMP exits when it cannot start a thread */
}

static bool fail_to_write(const char *path, Error *error)
{
    return fail(error, errno == ENOMEM ? MATPOW_NO_RESOURCE : MATPOW_FAILED, "cannot write %s: %s",
                strcmp(path, "-") == 0 ? "to stdout" : path, strerror(errno));
}

typedef struct {
    char path[PATH_MAX]; /* with links followed, so that a link stays one */
    char folder[PATH_MAX];
    bool exists;
    struct stat status;
} Target;

static bool find_target(const char *path, Target *target)
{
    target->exists = stat(path, &target->status) == 0;
    if (!target->exists && errno != ENOENT)
        return false;
    if (!target->exists || !realpath(path, target->path))
        snprintf(target->path, sizeof target->path, "%s", path);
    const char *folder = dirname(memcpy(target->folder, target->path, sizeof target->folder));
    memmove(target->folder, folder, strlen(folder) + 1);
    errno = EISDIR;
    return !target->exists || (!S_ISDIR(target->status.st_mode) && access(path, W_OK) == 0);
}

/* A pipe or a device cannot be replaced, only written to. */
static bool is_stream(const Target *target)
{
    return target->exists && !S_ISREG(target->status.st_mode);
}

bool output_check(const char *path, Error *error)
{
    Target target;
    return strcmp(path, "-") == 0 ||
           (find_target(path, &target) && (is_stream(&target) || !access(target.folder, W_OK))) ||
           fail_to_write(path, error);
}

bool output_check_room(const char *path, double bytes, Error *error)
{
    Target target;
    struct statvfs disk;
    if (!find_target(path, &target) || is_stream(&target) || statvfs(target.folder, &disk) != 0 ||
        !disk.f_blocks)
        return true;
    double room = (double)disk.f_bavail * (double)disk.f_frsize;
    return bytes <= room ||
           fail(error, MATPOW_FAILED, "cannot write %s: it takes %.3g GB, and its disk has %.3g GB",
                path, bytes / 1e9, room / 1e9);
}

static FILE *open_draft(const Target *target)
{
    guard_draft();
    snprintf(draft, sizeof draft, "%s/.matpow-%d-%lx", target->folder, getpid(), time(nullptr));
    drafting = true;
    FILE *file = fopen(draft, "wxe");
    if (!file && errno == EEXIST)
        drafting = false;
    if (file && target->exists)
        fchmod(fileno(file), target->status.st_mode & ACCESSPERMS);
    return file;
}

bool output_flush(FILE *file, const char *path, Error *error)
{
    return (fflush(file) == 0 && !ferror(file)) || fail_to_write(path, error);
}

bool output_write(const char *path, bool (*fill)(FILE *file, const void *what, Error *error),
                  const void *what, Error *error)
{
    if (strcmp(path, "-") == 0)
        return (fill(stdout, what, error) || fail_to_write(path, error)) &&
               output_flush(stdout, path, error);
    Target target;
    if (!find_target(path, &target))
        return fail_to_write(path, error);
    FILE *file = is_stream(&target) ? fopen(path, "we") : open_draft(&target);
    bool written = file && fill(file, what, error) && output_flush(file, path, error);
    if (!written)
        fail_to_write(path, error);
    if (file && (fclose(file) != 0 || (written && drafting && rename(draft, target.path) != 0)))
        written = fail_to_write(path, error);
    remove_draft();
    return written;
}
