/* Replacing a profile on disk, so that a crash or a full disk leaves the old one. */
#include "base/error.h"
#include "flinch/profile_file.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Returns 0, or the cause. */
static int replace(const char *target, const struct stat *old, const char *text) {
    char draft[PATH_MAX + 32];
    (void)snprintf(draft, sizeof draft, "%s.%ld.part", target, (long)getpid());
    FILE *stream = fopen(draft, "wbx");
    if (!stream)
        return errno;
    bool written = (!old || fchmod(fileno(stream), old->st_mode & 0777) == 0) && fputs(text, stream) >= 0 &&
                   fflush(stream) == 0 && fsync(fileno(stream)) == 0;
    int cause = written ? 0 : errno;
    if ((fclose(stream) != 0 || (written && rename(draft, target) != 0)) && written)
        cause = errno;
    if (cause)
        (void)remove(draft);
    return cause;
}

flinch_status flinch_profile_save(const flinch_profile *profile, flinch_profile_detail detail,
                                  const char *path, flinch_error *error) {
    if (!path || strlen(path) >= PATH_MAX)
        return FAIL(error, FLINCH_BAD_ARGUMENT, "a profile's path is missing or too long");
    char real[PATH_MAX], *text;
    const char *target = realpath(path, real) ? real : path; /* a link stays a link */
    struct stat old;
    bool exists = stat(target, &old) == 0;
    if (exists && !S_ISREG(old.st_mode))
        return FAIL(error, FLINCH_CANNOT_WRITE, "%s: cannot write: it is not an ordinary file", path);
    TRY(flinch_profile_text(profile, detail, &text, error));
    int cause = exists && access(target, W_OK) != 0 ? errno : replace(target, exists ? &old : NULL, text);
    flinch_profile_text_free(text);
    return cause ? FAIL(error, FLINCH_CANNOT_WRITE, "%s: cannot write: %s", path, strerror(cause))
                 : FLINCH_OK;
}
