/* Starts the importer, and waits for its reply. The program is carried inside this library, so a game has
 * nothing more to ship. posix_spawn, unlike fork, is safe whatever other threads are doing. */
#include "fbx/fbx.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#ifndef MFD_EXEC
#define MFD_EXEC 0x10u
#endif

extern const unsigned char embedded_flinch_fbx_importer[];
extern const size_t embedded_flinch_fbx_importer_size;

/* A file that is only in memory, so that no disk need be writable. -1 on failure. */
static int open_program(void) {
    int made = memfd_create("flinch-fbx", MFD_CLOEXEC | MFD_EXEC);
    if (made < 0) /* the flag is from Linux 6.3 */
        made = memfd_create("flinch-fbx", MFD_CLOEXEC);
    if (made < 0)
        return -1;
    /* A game may have closed its standard streams, and the importer's are about to be replaced. */
    int file = fcntl(made, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    close(made);
    size_t size = embedded_flinch_fbx_importer_size;
    if (file < 0 || write(file, embedded_flinch_fbx_importer, size) == (ssize_t)size)
        return file;
    close(file);
    return -1;
}

static void add_folder(char *variable, size_t size, const char *folder) {
    size_t used = strlen(variable);
    if (*folder && strlen(folder) + 2 <= size - used)
        (void)snprintf(variable + used, size - used, "%s%s", variable[used - 1] == '=' ? "" : ":", folder);
}

/* Where the module that holds this code looks for libraries, with its run path: the game may ship Assimp
 * beside itself. */
static void add_own_folders(char *variable, size_t size) {
#ifdef __GLIBC__
    union {
        Dl_serinfo list;
        char room[2 * PATH_MAX];
    } folders;
    Dl_info found;
    void *module;
    if (!dladdr1(&embedded_flinch_fbx_importer_size, &found, &module, RTLD_DL_LINKMAP) ||
        dlinfo(module, RTLD_DI_SERINFOSIZE, &folders.list) != 0 || folders.list.dls_size > sizeof folders ||
        dlinfo(module, RTLD_DI_SERINFO, &folders.list) != 0)
        return;
    const Dl_serpath *paths = folders.list.dls_serpath;
    for (unsigned i = 0; i < folders.list.dls_cnt; i++)
        add_folder(variable, size, paths[i].dls_name);
#else
    (void)variable;
    (void)size;
#endif
}

/* The importer's whole environment. */
static void name_libraries(char *variable, size_t size) {
    const char *others = getenv("LD_LIBRARY_PATH");
    (void)snprintf(variable, size, "LD_LIBRARY_PATH=");
    add_folder(variable, size, others ? others : "");
    add_own_folders(variable, size);
}

/* Gives an errno. The socket is the importer's standard input, and what it prints is dropped. */
static int spawn(int program, int socket, pid_t *child) {
    char path[32], libraries[2 * PATH_MAX];
    (void)snprintf(path, sizeof path, "/proc/self/fd/%d", program);
    name_libraries(libraries, sizeof libraries);
    posix_spawn_file_actions_t files;
    int fault = posix_spawn_file_actions_init(&files);
    if (fault)
        return fault;
    fault = posix_spawn_file_actions_adddup2(&files, socket, STDIN_FILENO);
    for (int stream = STDOUT_FILENO; stream <= STDERR_FILENO && !fault; stream++)
        fault = posix_spawn_file_actions_addopen(&files, stream, "/dev/null", O_WRONLY, 0);
    if (!fault)
        fault = posix_spawn(child, path, &files, NULL, (char *[]){"flinch-fbx", NULL},
                            (char *[]){libraries, NULL});
    posix_spawn_file_actions_destroy(&files);
    return fault;
}

static bool start(loader *load, pid_t *child, int *socket) {
    int ends[2] = {-1, -1}, program = open_program();
    int fault = program < 0 || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0
                    ? errno
                    : spawn(program, ends[1], child);
    int spent[] = {program, ends[1], *child ? -1 : ends[0]};
    for (int32_t i = 0; i < COUNT_OF(spent); i++)
        if (spent[i] >= 0)
            close(spent[i]);
    *socket = ends[0];
    char cause[128];
    return *child ||
           REFUSE(load, FLINCH_UNSUPPORTED,
                  "FBX is read in a child process, which cannot be started (%s): convert it to glTF",
                  strerror_r(fault, cause, sizeof cause));
}

/* 0 if the game ignores SIGCHLD or reaps every child itself, so only a message may depend on this. */
static int wait_for(pid_t child) {
    int ending = 0;
    while (waitpid(child, &ending, 0) < 0 && errno == EINTR)
        continue;
    return ending;
}

static bool explain_ending(loader *load, int ending, size_t size) {
    int signal_number = WIFSIGNALED(ending) ? WTERMSIG(ending) : 0;
    if (signal_number == SIGXCPU || signal_number == SIGALRM)
        return REFUSE(load, FLINCH_OVER_LIMIT,
                      "the FBX is damaged or too intricate: its import took over the limit of %u s",
                      signal_number == SIGXCPU ? fbx_processor_seconds(size) : fbx_clock_seconds(size));
    if (WIFEXITED(ending) && WEXITSTATUS(ending) == 127)
        return REFUSE(load, FLINCH_UNSUPPORTED,
                      "FBX is read in a child process, which cannot load Assimp: install it, or convert the "
                      "file to glTF");
    return DAMAGED(load, "the FBX is damaged, and crashed its importer");
}

bool flinch_fbx_run_importer(loader *load, bytes content, bool clips_only, fbx_import *import) {
    fbx_channel channel = {.load = load, .sending = true};
    pid_t child = 0;
    if (!start(load, &child, &channel.socket))
        return false;
    /* If another thread forked just now, its child holds the far end open after the importer has died. */
    struct timeval patience = {.tv_sec = fbx_clock_seconds(content.size) + 1};
    (void)setsockopt(channel.socket, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    (void)setsockopt(channel.socket, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
    flinch_error refusal = {0};
    flinch_fbx_transfer_request(&channel, &content, &clips_only);
    channel.sending = false;
    flinch_fbx_transfer_reply(&channel, &refusal, import);
    (void)shutdown(channel.socket, SHUT_RDWR);
    close(channel.socket);
    int ending = wait_for(child);
    if (channel.broken)
        return explain_ending(load, ending, content.size);
    return refusal.status == FLINCH_OK ? !failed(load) : REFUSE(load, refusal.status, "%s", refusal.message);
}
