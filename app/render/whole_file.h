/* Writing a file so that it appears whole or not at all. */
#ifndef FLINCH_APP_WHOLE_FILE_H
#define FLINCH_APP_WHOLE_FILE_H

#include "flinch/base.h"

#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

/* `fill` writes the contents, and says whether it could. */
flinch_status whole_file_write(const char *path, bool (*fill)(FILE *stream, const void *contents),
                               const void *contents, flinch_error *error);
/* Whether the file could be written, to be asked before long work. */
flinch_status whole_file_check(const char *path, flinch_error *error);

#ifdef __cplusplus
}
#endif
#endif
