/* From a kernel's source to an open library, by way of the cache and the system's C compiler. */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "device/cpu.h"

#define FLAGS "-O2", "-march=native", "-ffp-contract=fast", "-fno-math-errno", "-fPIC", "-shared"

static bool try_compiler(Cpu *cpu, const char *folder, int length)
{
    Path path, resolved;
    struct stat status;
    snprintf(path.text, sizeof path.text, "%.*s/cc", length, folder);
    if (access(path.text, X_OK) != 0 || stat(path.text, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    cpu->cc = path;
    snprintf(cpu->release, sizeof cpu->release, "%lld %lld", (long long)status.st_size,
             (long long)status.st_mtime);
    snprintf(cpu->device.compiler, sizeof cpu->device.compiler, "%.255s",
             realpath(path.text, resolved.text) ? resolved.text : path.text);
    return true;
}

/* Relative folders are passed over: they would run whatever lies beside the user's data. */
void find_compiler(Cpu *cpu)
{
    const char *folders = secure_getenv("PATH");
    bool found = false;
    for (folders = folders ? folders : "/usr/bin:/bin"; *folders && !found;) {
        int length = (int)strcspn(folders, ":");
        found = *folders == '/' && try_compiler(cpu, folders, length);
        folders += length + (folders[length] == ':');
    }
    cpu->device.target.compiles = found;
}

/* A private folder for one compilation. */
typedef struct {
    char folder[PATH_MAX - 16];
    Path source, binary, log;
} Workshop;

static bool open_workshop(Workshop *workshop, const char *parent, const Kernel *kernel)
{
    snprintf(workshop->folder, sizeof workshop->folder, "%s/matpow-XXXXXX", parent);
    if (!*parent || !mkdtemp(workshop->folder))
        return false;
    snprintf(workshop->source.text, sizeof(Path), "%s/kernel.c", workshop->folder);
    snprintf(workshop->binary.text, sizeof(Path), "%s/kernel.so", workshop->folder);
    snprintf(workshop->log.text, sizeof(Path), "%s/log", workshop->folder);
    if (publish_text(&workshop->source, kernel->source))
        return true;
    rmdir(workshop->folder);
    return false;
}

static void close_workshop(const Workshop *workshop)
{
    unlink(workshop->source.text);
    unlink(workshop->binary.text);
    unlink(workshop->log.text);
    rmdir(workshop->folder);
}

/* Returns 0, or an errno. */
static int spawn_compiler(const Cpu *cpu, const Workshop *workshop, pid_t *child)
{
    const char *words[] = {cpu->cc.text,          FLAGS, "-o",   workshop->binary.text,
                           workshop->source.text, "-lm", nullptr};
    posix_spawn_file_actions_t actions;
    int cause = posix_spawn_file_actions_init(&actions);
    if (cause)
        return cause;
    cause = posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, workshop->log.text,
                                             O_WRONLY | O_CREAT, 0600);
    if (!cause)
        cause = posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    if (!cause)
        cause = posix_spawn(child, words[0], &actions, nullptr, (char *const *)words, environ);
    posix_spawn_file_actions_destroy(&actions);
    return cause;
}

static bool report_log(const Workshop *workshop, const Kernel *kernel, Error *error)
{
    size_t size;
    char *log = file_contents(workshop->log.text, &size);
    const char *cause = log && strstr(log, "error") ? strstr(log, "error") : log ? log : "";
    error_set(error, MATPOW_FAILED, "cc could not compile %s: %.*s", kernel->name,
              (int)strcspn(cause, "\n"), cause);
    free(log);
    return false;
}

/* A program that ignores SIGCHLD gets no status, so the binary's presence counts as well. */
static bool run_compiler(const Cpu *cpu, const Workshop *workshop, const Kernel *kernel,
                         Error *error)
{
    pid_t child;
    int cause = spawn_compiler(cpu, workshop, &child), status = 0;
    if (cause)
        return fail(error, cause == ENOMEM ? MATPOW_NO_RESOURCE : MATPOW_FAILED,
                    "cannot run %s: %s", cpu->cc.text, strerror(cause));
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    return (status == 0 && access(workshop->binary.text, R_OK) == 0) ||
           report_log(workshop, kernel, error);
}

static void *open_library(const Path *path)
{
    return dlopen(path->text, RTLD_NOW | RTLD_LOCAL);
}

/* A damaged library could crash the loader, so the checksum comes first. */
static void *open_entry(const Path *entry)
{
    size_t size;
    void *image = cache_read(entry, &size);
    bool whole = image;
    free(image);
    return whole ? open_library(entry) : nullptr;
}

static bool store_entry(const Path *entry, const Path *binary)
{
    size_t size;
    void *image = file_contents(binary->text, &size);
    bool stored = image && cache_write(entry, image, size);
    free(image);
    return stored;
}

/* Either the cache or the temporary folder may be full, read-only or barred from holding code. */
static void *build_library(const Cpu *cpu, const Kernel *kernel, const Path *entry, Error *error)
{
    const char *temporary = secure_getenv("TMPDIR");
    Workshop workshop;
    if (!open_workshop(&workshop, temporary ? temporary : "", kernel) &&
        !open_workshop(&workshop, "/tmp", kernel) &&
        !open_workshop(&workshop, cpu->device.cache.folder, kernel)) {
        error_set(error, MATPOW_FAILED, "there is no folder to compile in; set TMPDIR");
        return nullptr;
    }
    void *library = nullptr;
    if (run_compiler(cpu, &workshop, kernel, error)) {
        library = store_entry(entry, &workshop.binary) ? open_library(entry) : nullptr;
        library = library ? library : open_library(&workshop.binary);
        if (!library)
            error_set(error, MATPOW_FAILED, "cannot load %s: %s", kernel->name, dlerror());
    }
    close_workshop(&workshop);
    return library;
}

/* Code for an unknown processor is not kept: the cache may be shared with another machine. */
void *open_kernel(const Cpu *cpu, Module *module, Error *error)
{
    const Kernel *kernel = module->kernel;
    const char *folder = cpu->features[0] ? cpu->device.cache.folder : "";
    const char *keys[] = {kernel->source, cpu->device.compiler, cpu->release, cpu->features, FLAGS,
                          nullptr};
    Path entry = keyed_path(folder, kernel->name, "so", keys);
    void *library = open_entry(&entry);
    if (library)
        return library;
    module->compiled = true;
    Path source = keyed_path(folder, kernel->name, "c", keys);
    publish_text(&source, kernel->source);
    return build_library(cpu, kernel, &entry, error);
}
