/* Text for a terminal. */
#ifndef FLINCH_APP_TEXT_H
#define FLINCH_APP_TEXT_H

#include "base/error.h"

typedef struct text_line {
    char text[sizeof((flinch_error *)0)->message];
} text_line;

/* Control characters, which names in users' files may hold, become spaces. */
PRINTF_LIKE(1, 0) text_line text_format(const char *format, va_list values);
/* The columns that UTF-8 text takes: a Korean letter takes two. */
int text_width(const char *text);

#endif
