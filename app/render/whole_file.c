#include "render/whole_file.h"

#include "base/error.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static flinch_status refuse(const char *path, int cause, flinch_error *error) {
    return FAIL(error, FLINCH_CANNOT_WRITE, "%s: cannot write: %s", path, strerror(cause ? cause : EIO));
}

static flinch_status open_draft(const char *path, char draft[PATH_MAX], FILE **stream, flinch_error *error) {
    struct stat old;
    if (stat(path, &old) == 0 && !S_ISREG(old.st_mode))
        return FAIL(error, FLINCH_CANNOT_WRITE, "%s: cannot write: it is not an ordinary file", path);
    if (snprintf(draft, PATH_MAX, "%s.%ld.part", path, (long)getpid()) >= PATH_MAX)
        return refuse(path, ENAMETOOLONG, error);
    *stream = fopen(draft, "wbx");
    return *stream ? FLINCH_OK : refuse(path, errno, error);
}

flinch_status whole_file_write(const char *path, bool (*fill)(FILE *stream, const void *contents),
                               const void *contents, flinch_error *error) {
    char draft[PATH_MAX];
    FILE *stream = NULL;
    TRY(open_draft(path, draft, &stream, error));
    errno = 0;
    bool filled = fill(stream, contents) && !ferror(stream);
    if (fclose(stream) == 0 && filled && rename(draft, path) == 0)
        return FLINCH_OK;
    int cause = errno;
    (void)remove(draft);
    return refuse(path, cause, error);
}

flinch_status whole_file_check(const char *path, flinch_error *error) {
    char draft[PATH_MAX];
    FILE *stream = NULL;
    TRY(open_draft(path, draft, &stream, error));
    (void)fclose(stream);
    (void)remove(draft);
    return FLINCH_OK;
}
