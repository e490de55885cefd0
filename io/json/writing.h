/* Writing JSON for people to edit: short numbers that read back exactly, and short lists and objects on one
 * line. jansson's own layout has neither. Header-only, so that the app can use it too. */
#ifndef FLINCH_JSON_WRITING_H
#define FLINCH_JSON_WRITING_H

#include "decimal.h"

#include <float.h>
#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PRETTY_LINE 80

static inline bool pretty_scalar(FILE *stream, const json_t *value) {
    int digits = DBL_DIG;
    for (; json_is_real(value) && digits < DBL_DECIMAL_DIG; digits++) {
        char text[32];
        (void)snprintf(text, sizeof text, "%.*g", digits, json_real_value(value));
        if (strtod(text, NULL) == json_real_value(value))
            break;
    }
    return json_dumpf(value, stream, JSON_ENCODE_ANY | JSON_REAL_PRECISION(digits)) == 0;
}

static inline bool pretty_key(FILE *stream, const char *key) {
    json_t *text = json_string(key);
    bool written = pretty_scalar(stream, text) && fputs(": ", stream) >= 0;
    json_decref(text);
    return written;
}

/* Writes `value`, which starts on a line indented `depth` times, with no newline after it. */
static inline bool pretty_write(FILE *stream, json_t *value, int depth) {
    bool is_object = json_is_object(value), written = true;
    if (!is_object && !json_is_array(value))
        return pretty_scalar(stream, value);
    size_t count = is_object ? json_object_size(value) : json_array_size(value);
    bool one_line =
        !count || (depth && json_dumpb(value, NULL, 0, JSON_REAL_PRECISION(DBL_DIG)) <= PRETTY_LINE);
    void *member = json_object_iter(value);
    (void)fputc(is_object ? '{' : '[', stream);
    for (size_t i = 0; written && i < count; i++, member = json_object_iter_next(value, member)) {
        (void)fprintf(stream, "%s%s%*s", i ? "," : "", one_line ? "" : "\n", one_line ? i > 0 : 2 * depth + 2,
                      "");
        written = (!is_object || pretty_key(stream, json_object_iter_key(member))) &&
                  pretty_write(stream, is_object ? json_object_iter_value(member) : json_array_get(value, i),
                               depth + 1);
    }
    (void)fprintf(stream, "%s%*s%c", one_line ? "" : "\n", one_line ? 0 : 2 * depth, "",
                  is_object ? '}' : ']');
    return written && !ferror(stream);
}

/* The document and a newline, for free(); NULL if memory runs out. */
static inline char *pretty_text(json_t *document) {
    char *text = NULL;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    bool written = stream && pretty_write(stream, document, 0) && fputc('\n', stream) != EOF;
    if (stream && fclose(stream) == 0 && written)
        return text;
    free(text);
    return NULL;
}

#endif
