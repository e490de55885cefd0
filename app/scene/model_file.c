#include "scene/model_file.h"

#include "base/error.h"
#include "base/memory.h"
#include "flinch/io.h"
#include "mannequin/mannequin.h"
#include "scene/inputs.h"

#include <signal.h>
#include <unistd.h>

static const int crashes[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};

/* A signal handler can be told nothing except through a global. */
static flinch_error last_words;

static void on_crash(int signal_number) {
    (void)signal_number;
    size_t length = strlen(last_words.message);
    last_words.message[length] = '\n';
    ssize_t written = write(STDERR_FILENO, last_words.message, length + 1);
    (void)written;
    _exit(1);
}

static flinch_status load_guarded(const flinch_load_def *def, flinch_model **model, flinch_error *error) {
    static char spare_stack[1 << 16]; /* the crash may be a stack overflow */
    error_write(&last_words, FLINCH_BAD_FILE, "flinch: %s%s: the file is damaged, and crashed its importer",
                def->file.path, def->clip_file_count ? " or one of its clip files" : "");
    stack_t stack = {.ss_sp = spare_stack, .ss_size = sizeof spare_stack}, old_stack;
    struct sigaction guard = {.sa_handler = on_crash, .sa_flags = SA_ONSTACK}, old[COUNT_OF(crashes)];
    sigaltstack(&stack, &old_stack);
    for (int i = 0; i < COUNT_OF(crashes); i++)
        sigaction(crashes[i], &guard, &old[i]);
    flinch_status status = flinch_model_load(def, model, error);
    for (int i = 0; i < COUNT_OF(crashes); i++)
        sigaction(crashes[i], &old[i], NULL);
    sigaltstack(&old_stack, NULL);
    return status;
}

static void note_input(void *user, const char *path) {
    (void)user;
    inputs_note(path);
}

flinch_status model_file_load(const char *path, const char *const *clip_paths, int32_t clip_path_count,
                              model_file *loaded, flinch_error *error) {
    return model_file_load_raised(path, clip_paths, clip_path_count, 0, loaded, error);
}

flinch_status model_file_load_raised(const char *path, const char *const *clip_paths, int32_t clip_path_count,
                                     float lift, model_file *loaded, flinch_error *error) {
    *loaded = (model_file){.built_in = !path};
    if (!path && clip_path_count > 0)
        return FAIL(error, FLINCH_BAD_ARGUMENT, "the mannequin takes no clip files; name a model too");
    if (!path)
        return flinch_mannequin_create(FLINCH_MANNEQUIN_FINE, &loaded->model, error);
    flinch_file *files = calloc((size_t)clip_path_count + 1, sizeof *files);
    if (!files)
        return FAIL(error, FLINCH_OUT_OF_MEMORY, "%s: out of memory", path);
    for (int32_t i = 0; i < clip_path_count; i++)
        files[i].path = clip_paths[i];
    flinch_load_def def = flinch_default_load_def(path);
    def.offset.y = lift;
    def.on_read = note_input;
    def.clip_files = files;
    def.clip_file_count = clip_path_count;
    flinch_status status = load_guarded(&def, &loaded->model, error);
    free(files);
    return status;
}

void model_file_free(model_file loaded) {
    if (loaded.built_in)
        flinch_mannequin_destroy(loaded.model);
    else
        flinch_model_destroy(loaded.model);
}
