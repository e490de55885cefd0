/* The importer: reads one FBX file from the socket that is its standard input, and replies with a draft. */
#include "fbx/importer/importer.h"

#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

static void lower_limit(int resource, uint64_t most) {
    struct rlimit limit;
    if (getrlimit(resource, &limit) != 0)
        _exit(1);
    limit.rlim_cur = most < limit.rlim_max ? (rlim_t)most : limit.rlim_max;
    if (setrlimit(resource, &limit) != 0)
        _exit(1);
}

static void confine(size_t file_size) {
    /* If the machine runs out of memory first, this is the process to end. */
    FILE *score = fopen("/proc/self/oom_score_adj", "w");
    if (score) {
        (void)fputs("1000", score);
        (void)fclose(score);
    }
    /* The game's thread may have blocked or ignored the signals that end a runaway. */
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    (void)signal(SIGXCPU, SIG_DFL);
    (void)signal(SIGALRM, SIG_DFL);
    prctl(PR_SET_DUMPABLE, 0); /* no core file, and no crash report */
    lower_limit(RLIMIT_NOFILE, 0);
    lower_limit(RLIMIT_DATA, fbx_memory_allowance(file_size));
    lower_limit(RLIMIT_CPU, fbx_processor_seconds(file_size));
    alarm(fbx_clock_seconds(file_size));
}

int main(void) {
    flinch_load_def def = {0};
    loader load = {.def = &def};
    fbx_channel channel = {.load = &load, .socket = STDIN_FILENO};
    bytes content = {0};
    bool clips_only = false;
    if (!flinch_fbx_transfer_request(&channel, &content, &clips_only))
        return 1;
    confine(content.size);
    draft file = {0};
    fbx_import import = {.file = &file};
    flinch_fbx_import(&load, content, clips_only, &import);
    flinch_error refusal = load.error;
    load.error.status = FLINCH_OK;
    channel.sending = true;
    /* Nothing is freed: the heap may be corrupt, and the reply points into it. */
    _exit(!flinch_fbx_transfer_reply(&channel, &refusal, &import));
}
