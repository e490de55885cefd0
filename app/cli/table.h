/* A table whose columns are as wide as their cells. */
#ifndef FLINCH_APP_TABLE_H
#define FLINCH_APP_TABLE_H

#include "base/error.h"

#include <jansson.h>

#define TABLE_MAX_COLUMNS 8

typedef struct table {
    json_t *cells; /* row after row, the headings first */
    int column_count;
    bool right[TABLE_MAX_COLUMNS];
    int widths[TABLE_MAX_COLUMNS];
} table;

/* `headings` is like "Body|>Mass|Limit"; a > sets its column to the right. */
table table_start(const char *headings);
/* Adds the next cell. Control characters, from names in users' files, are kept from the terminal. */
PRINTF_LIKE(2, 3) void table_add(table *self, const char *format, ...);
/* Prints it after an empty line, unless it has no rows, and frees it. */
void table_print(table *self);

#endif
