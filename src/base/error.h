/* Reporting a failure. Header-only, so that every target can use it. */
#ifndef FLINCH_BASE_ERROR_H
#define FLINCH_BASE_ERROR_H

#include "flinch/base.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>

#if defined(__GNUC__) && !defined(_WIN32)
#define PRINTF_LIKE(format_at, values_at) __attribute__((format(printf, format_at, values_at)))
#else
#define PRINTF_LIKE(format_at, values_at)
#endif

/* Names in a message come from users' files: control characters are blanked, so that it stays one line. */
PRINTF_LIKE(3, 4)
static inline void error_write(flinch_error *error, flinch_status status, const char *format, ...) {
    if (!error)
        return;
    flinch_error made = {status, {0}}; /* apart, so that the old message may be one of the values */
    va_list values;
    va_start(values, format);
    (void)vsnprintf(made.message, sizeof made.message, format, values);
    va_end(values);
    for (char *c = made.message; *c; c++)
        if ((unsigned char)*c < ' ' || *c == 0x7f)
            *c = ' ';
    *error = made;
}

/* `return FAIL(error, FLINCH_OUT_OF_RANGE, "...", ...)`. A macro, so that analysers see the status. */
#define FAIL(error, status, ...) (error_write(error, status, __VA_ARGS__), (status))

/* Returns from the calling function if `call` fails. */
#define TRY(call)                                                                                            \
    do {                                                                                                     \
        flinch_status tried = (call);                                                                        \
        if (tried != FLINCH_OK)                                                                              \
            return tried;                                                                                    \
    } while (0)

/* For a call that cannot fail here. Unlike `assert`, it always makes the call. */
#ifdef NDEBUG
#define assert_ok(call) ((void)(call))
#else
#define assert_ok(call) assert((call) == FLINCH_OK)
#endif

#endif
