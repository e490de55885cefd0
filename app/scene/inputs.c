#include "scene/inputs.h"

#include "flinch/profile_file.h"

#include <jansson.h>
#include <sys/stat.h>

/* A set of paths, not of inodes: an editor that saves a file gives it a new one. */
static json_t *paths;

void inputs_note(const char *path) {
    if (!paths)
        paths = json_object();
    json_object_set_new_nocheck(paths, path, json_true());
}

bool inputs_include(const char *path) {
    struct stat asked, known;
    if (stat(path, &asked) != 0)
        return false;
    for (void *at = json_object_iter(paths); at; at = json_object_iter_next(paths, at))
        if (stat(json_object_iter_key(at), &known) == 0 && known.st_dev == asked.st_dev &&
            known.st_ino == asked.st_ino)
            return true;
    return false;
}

flinch_status inputs_load_profile(const char *path, flinch_profile **profile, flinch_error *error) {
    inputs_note(path);
    return flinch_profile_load(&(flinch_file){.path = path}, NULL, profile, error);
}
