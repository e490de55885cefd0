#include "scene/text.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#define LONGEST 512

text_line text_format(const char *format, va_list values) {
    text_line line;
    flinch_error cleaned;
    (void)vsnprintf(line.text, sizeof line.text, format, values);
    error_write(&cleaned, FLINCH_OK, "%s", line.text);
    memcpy(line.text, cleaned.message, sizeof line.text);
    return line;
}

int text_width(const char *text) {
    /* Names are UTF-8 whatever the user's locale is. */
    static locale_t utf8;
    if (!utf8)
        utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    locale_t before = uselocale(utf8);
    wchar_t wide[LONGEST];
    size_t count = mbstowcs(wide, text, LONGEST);
    int width = count == (size_t)-1 ? -1 : wcswidth(wide, count);
    uselocale(before);
    return width < 0 ? (int)strlen(text) : width;
}
